import { findUnsuppliedKeys } from "#checks/supply/unsupplied";
import { suggestForUnsuppliedKeys } from "#fixes/supply/suggest";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

export default createRule({
  name: "no-unsupplied-env-key",
  meta: {
    type: "problem",
    docs: { description: "Disallow an env key that never reaches the process that reads it" },
    hasSuggestions: true,
    schema: [],
    messages: {
      required:
        "This {{process}} cannot start: it is not given {{keys}}, and {{read}} stops without {{key}}. Set {{them}} here, or list {{them}} under keys.external if something else does.{{also}}",
      documented:
        "Setting {{keys}} has no effect on this {{process}}: {{offer}} offers {{key}} and {{read}} reads it, but Compose does not pass it on. Add {{them}} to the service's environment.{{also}}",
      stripped:
        "Turborepo keeps {{keys}} from {{process}}: {{offer}} sets {{key}} and {{read}} reads it, but strict mode passes on only what is listed. Add {{them}} to this task's env.",
      tooLate:
        "This {{process}} gets {{keys}} too late: {{offer}} sets {{key}} for the running container, but its value is written into {{read}} when {{build}} builds the bundle. Pass {{them}} to that build, with an ARG in its stage.{{also}}",
      passOn: "Pass {{keys}} on to the service.",
      list: "List {{keys}} in the task's env.",
    },
  },
  create: (context) =>
    reportFindings(context, findUnsuppliedKeys, { suggest: suggestForUnsuppliedKeys }),
});
