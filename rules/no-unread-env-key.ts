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
        "{{key}} is set, and nothing reads it. Remove it, or list it under keys.external if something else reads it.",
    },
  },
  create: (context) => reportFindings(context, findUnreadKeys),
});
