import { findLeftoverKeys } from "#checks/keys/leftover";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

export default createRule({
  name: "no-leftover-env-key",
  meta: {
    type: "problem",
    docs: { description: "Disallow leaving an env key behind when its last reader is removed" },
    schema: [],
    messages: {
      removed:
        "{{key}} is still {{verb}} here, but setting it does nothing now: this change removed its last read, from {{reader}}. Delete it, or list it under keys.external if something else reads it.",
      replaced:
        "{{key}} is still {{verb}} here, but setting it does nothing now: this change removed its last read, from {{reader}}, and {{read}} reads {{successor}} instead. Rename it, or delete it.",
    },
  },
  create: (context) => reportFindings(context, findLeftoverKeys),
});
