import { findStaleExceptions } from "#checks/exceptions/stale";
import { suggestDeletion } from "#fixes/config/exceptions";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

const because = (cause: string): string =>
  `{{name}} in {{table}} is not needed: ${cause}. Left there, it could hide a real finding later. Delete the entry.`;

export default createRule({
  name: "no-stale-exception",
  meta: {
    type: "problem",
    docs: { description: "Disallow an exception that is not needed" },
    hasSuggestions: true,
    schema: [],
    messages: {
      external: because("no key of that name would be reported without it"),
      optIn: because("no test is skipped or run by that key"),
      manual: because("it matches no test file that CI leaves out"),
      notRead: because("no file under the group's payload setting reads it"),
      notMatched: because("the group's match setting leaves it out"),
      suppliedByAll: because("every backend supplies it"),
      suppliedByNone: because("no backend supplies it"),
      serviceInAll: because("every backend runs that service"),
      serviceInNone: because("no backend runs that service"),
      comment:
        "This comment turns off {{rules}}, which reports nothing here, so it would hide the next finding. Delete it.",
      delete: "Delete {{name}} from {{table}}.",
    },
  },
  create: (context) => reportFindings(context, findStaleExceptions, { suggest: suggestDeletion }),
});
