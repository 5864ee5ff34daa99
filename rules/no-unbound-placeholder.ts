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
        "{{placeholder}} was never bound, so {{backends}} would ship it as it is. Bind it or remove it.",
    },
  },
  create: (context) => reportFindings(context, findUnboundPlaceholders),
});
