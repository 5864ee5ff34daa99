// What a reader of a SARIF report is told of a rule. It is all in the report, since the manual
// ships in the package and has no address that a browser could open.
import fs from "node:fs";
import { packageFile } from "#support/product";

export interface RuleHelp {
  summary: string;
  description: string;
  /** Markdown. */
  help: string;
}

/** The findings of `guards`, `refusals` and `skips`, which have no rule's page. */
const WITHOUT_PAGE: Partial<Record<string, RuleHelp>> = {
  guards: {
    summary: "Require a guard test to fail when its defect is put in.",
    description:
      "A test declares the defect that it guards against. It passed with that defect in the code, or could not be run, so it does not show that the refusal works.",
    help: "Give the test an input that reaches the refusal, and an assertion that only the refusal can meet. `livegate guards --test NAME` shows the edit, or the runner's log.",
  },
  refusals: {
    summary: "Require a test to fail when a refusal is switched off.",
    description:
      "A refusal is an if that throws, or answers with a 4xx status. The tests that take this one pass without it too, or none takes it, so it could be deleted unnoticed.",
    help: "Give a test an input that only this refusal turns down, and assert its message, type or status. If it is meant to have no test, put `livegate-disable-next-line refusals -- REASON` in a comment above it.",
  },
  "unallowed-skip": {
    summary: "Disallow a test that is skipped for a reason that is not listed.",
    description:
      "A skipped test leaves the build green and proves nothing, so each reason for skipping has to be listed under skips.allow.",
    help: "Give the job what the test needs, or add a text from the reason to `skips.allow` in `livegate.config.jsonc`, with why it is acceptable.",
  },
  "never-ran": {
    summary: "Disallow a test that is skipped in every job.",
    description: "Every report that lists this test shows it as skipped, so no job ever runs it.",
    help: "Give one job what the test needs and pass that job's report too, or delete the test.",
  },
};

/** A rule's page starts with a title, then what the rule disallows, then why. */
export function helpFor(id: string): RuleHelp {
  const known = WITHOUT_PAGE[id];
  if (known) return known;
  const page = fs.readFileSync(packageFile(`docs/rules/${id}.md`), "utf8");
  const help = page.replaceAll("\r", "").replace(/\[([^\]\n]+)\]\([^)\n]+\)/g, "$1");
  const [, what = "", why = ""] = help.replaceAll("`", "").split("\n\n");
  const summary = what.replace(/(?<=\.) .*/s, "");
  return { summary, description: why.startsWith("#") ? what : `${summary} ${why}`, help };
}
