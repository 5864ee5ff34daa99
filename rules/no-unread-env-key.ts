import { findUnreadKeys } from "#checks/keys/unread";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

export default createRule({
  name: "no-unread-env-key",
  meta: {
    type: "problem",
    docs: { description: "Disallow setting an env key that nothing reads" },
    schema: [],
    messages: {
      unread:
        "{{key}} is set here, but no code reads it, so the setting has no effect. Remove it, or list it under keys.external if a dependency or another program reads it.",
      unusedField:
        "{{key}} is in this schema, but no code uses its value, so whoever sets it changes nothing. Remove the field, or list it under keys.external if a dependency reads it.",
    },
  },
  create: (context) => reportFindings(context, findUnreadKeys),
});
