import { findEmptyChecks } from "#checks/ci/empty";
import { suggestForEmptyCheck } from "#fixes/ci/suggest";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

export default createRule({
  name: "no-empty-check",
  meta: {
    type: "problem",
    docs: { description: "Disallow a check that passes because it selects nothing" },
    hasSuggestions: true,
    schema: [],
    messages: {
      onlyReferences:
        "{{task}} checks no file here: {{config}} lists none and only refers to other projects, which are checked only with --build. Add --build, or name a project with -p.",
      noPackage:
        "The filter {{filter}} matches no package, so {{program}} runs no {{task}} for it, and passes. Correct the filter or remove it.{{hint}}",
      noScript:
        "No package has a {{task}} script, so with --if-present this passes without doing anything. Add the script or remove the command.",
      noTests:
        "{{program}} runs no test here: {{filter}} matches none of the package's test files, and --passWithNoTests makes that a pass. Correct the filter, and drop the option.",
      build: "Add --build.",
      rename: "Write {{name}}.",
    },
  },
  create: (context) => reportFindings(context, findEmptyChecks, { suggest: suggestForEmptyCheck }),
});
