import { findUnboundPlaceholders } from "#checks/parity/placeholders";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

export default createRule({
  name: "no-unbound-placeholder",
  meta: {
    type: "problem",
    docs: { description: "Disallow template tokens in a deployment backend's files" },
    schema: [],
    messages: {
      unbound:
        "The template placeholder {{placeholder}} was never filled in, so {{backends}} would deploy it as plain text. Give it a value where this file is generated, or remove it.",
    },
  },
  create: (context) => reportFindings(context, findUnboundPlaceholders),
});
