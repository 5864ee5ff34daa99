import { FAULT_MESSAGES } from "#checks/guards/messages";
import { findGuardFaults } from "#checks/guards/shape";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

export default createRule({
  name: "guard-decorator-shape",
  meta: {
    type: "problem",
    docs: { description: "Disallow guard declarations that cannot be checked" },
    schema: [],
    messages: FAULT_MESSAGES,
  },
  create: (context) => reportFindings(context, findGuardFaults),
});
