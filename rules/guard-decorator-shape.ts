import { findGuardFaults } from "#checks/guards/shape";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

export default createRule({
  name: "guard-decorator-shape",
  meta: {
    type: "problem",
    docs: { description: "" },
    schema: [],
    messages: { found: "" },
  },
  create: (context) => reportFindings(context, findGuardFaults),
});
