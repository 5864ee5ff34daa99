import { findUnrunTests } from "#checks/ci/unrun";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

const unrun = (cure: string): string =>
  `Nothing runs these tests: {{why}}. ${cure}, or list the file under tests.manual if it is run by hand.`;

export default createRule({
  name: "no-unrun-test",
  meta: {
    type: "problem",
    docs: { description: "Disallow a test file that nothing runs" },
    schema: [],
    messages: {
      folder: unrun("Move the file or widen that setting"),
      pattern: unrun("Rename the file or widen the pattern"),
      arguments: unrun("Add the file to that command"),
      shellGlob: unrun("Put the pattern in quotes"),
      noScript: unrun("Add a test script"),
      package:
        "No CI job runs the tests of {{name}} ({{files}}), though the {{job}} runs those of {{sibling}}. Run this script in CI, or list its files under tests.manual if they are run by hand.",
    },
  },
  create: (context) => reportFindings(context, findUnrunTests),
});
