import { findParityGaps } from "#checks/parity/gaps";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

export default createRule({
  name: "backend-parity",
  meta: {
    type: "problem",
    docs: { description: "" },
    schema: [],
    messages: { found: "" },
  },
  create: (context) => reportFindings(context, findParityGaps),
});
