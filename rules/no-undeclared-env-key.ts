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
        "{{key}} is read here, but nothing sets it and no schema or example env file lists it, so nobody can know to set it. Add it to one, or list it under keys.external if it is set outside the repository.",
    },
  },
  create: (context) => reportFindings(context, findUndeclaredKeys),
});
