import { findAmbiguousExceptions } from "#checks/exceptions/ambiguous";
import { suggestKeepingOne } from "#fixes/config/exceptions";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

export default createRule({
  name: "no-ambiguous-exception",
  meta: {
    type: "problem",
    docs: { description: "Disallow an exception in two tables, or twice in one" },
    hasSuggestions: true,
    schema: [],
    messages: {
      twoTables:
        "{{name}} is in {{table}} and also in {{otherTable}} ({{other}}). They say different things, and deleting one leaves the other hiding findings. Keep it in one.",
      repeated:
        "{{name}} is in {{table}} more than once (also at {{other}}). Deleting one entry leaves the other hiding findings. Keep one.",
      keep: "Keep {{name}} only in {{table}}, on line {{line}}.",
    },
  },
  create: (context) =>
    reportFindings(context, findAmbiguousExceptions, { suggest: suggestKeepingOne }),
});
