import { findUndeclaredKeys } from "#checks/keys/undeclared";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

export default createRule({
  name: "no-undeclared-env-key",
  meta: {
    type: "problem",
    docs: { description: "Disallow reading an env key that nothing sets or declares" },
    schema: [],
    messages: {
      undeclared:
        "{{key}} is read, and no schema, example, turbo.json or setter has it. Declare it, or list it under keys.external if something else sets it.",
    },
  },
  create: (context) => reportFindings(context, findUndeclaredKeys),
});
