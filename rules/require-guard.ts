import { findUnguardedRefusals } from "#checks/guards/required";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

export default createRule({
  name: "require-guard",
  meta: {
    type: "problem",
    docs: { description: "Require a test that promises a refusal to declare what it guards" },
    schema: [],
    messages: {
      undeclared:
        'This title promises a refusal ("{{word}}"), but nothing shows that the test fails without it. Wrap its body in guards(target, body).',
    },
  },
  create: (context) => reportFindings(context, findUnguardedRefusals),
});
