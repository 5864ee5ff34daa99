import { findUnboundPlaceholders } from "#checks/parity/placeholders";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

export default createRule({
  name: "no-unbound-placeholder",
  meta: {
    type: "problem",
    docs: { description: "" },
    schema: [],
    messages: { found: "" },
  },
  create: (context) => reportFindings(context, findUnboundPlaceholders),
});
