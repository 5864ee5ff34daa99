import { findIgnoredFailures } from "#checks/ci/ignored";
import { suggestForIgnoredFailure } from "#fixes/ci/suggest";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

const lost = (why: string): string => `A failure of {{check}} does not fail {{owner}}: ${why}.`;

export default createRule({
  name: "no-ignored-failure",
  meta: {
    type: "problem",
    docs: { description: "Disallow a check whose failure is lost by accident" },
    hasSuggestions: true,
    schema: [],
    messages: {
      pipe: lost(
        "its output is piped, and without pipefail only the pipe's last command counts. {{pipeCure}}",
      ),
      sequence: lost(
        "the shell goes on to the next command, and only the last one counts. {{sequenceCure}}",
      ),
      loop: lost(
        "the loop goes on, and only its last round counts. Add || exit 1 after the command",
      ),
      andList: lost(
        "-e does not stop the shell for a command that is followed by &&, and a later command gives the status. Put each command on a line of its own",
      ),
      background: lost(
        "it is sent to the background, and nothing asks for its status. Save its $! and wait for that, since a bare wait always succeeds",
      ),
      powershell: lost(
        "on Windows it runs in PowerShell, where only the last command counts. Give the step shell: bash, or split it",
      ),
      skippedSummary:
        "The job {{name}} is skipped when {{needs}} fails, and GitHub counts a skipped required check as passed. Give it if: always(), and a step that fails when contains(needs.*.result, 'failure').",
      passingSummary:
        "The job {{name}} passes when {{needs}} fails: it runs whatever happens, and no step fails for that result. Add a step that fails when contains(needs.*.result, 'failure').",
      useBash: "Give the step shell: bash, which turns pipefail on.",
      setOption: "Add {{option}} to the script.",
      join: "Join the commands with && (the second then runs only if the first passes).",
    },
  },
  create: (context) =>
    reportFindings(context, findIgnoredFailures, { suggest: suggestForIgnoredFailure }),
});
