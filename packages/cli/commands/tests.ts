import { type ListedTest, listedTest, listTests } from "#checks/ci/listing";
import { ciProcesses } from "#model/processes/processes";
import { isTestOfItsOwn } from "#model/tests/files";
import { uncheckedFiles } from "#model/unchecked";
import { InputError } from "#support/errors";
import { forTerminal } from "#support/plain-text";
import { type Command, exitStatus } from "../command.js";
import { describeProblems } from "../output/problems.js";
import { printReport } from "../output/report.js";
import { chainAsText } from "../tests/chain.js";
import { overviewAsMarkdown, overviewAsText } from "../tests/overview.js";

export default {
  usage: "[paths]",
  formats: ["text", "json", "markdown"],
  options: {},

  async run(invocation) {
    const { colours, format } = invocation;
    const registry = await invocation.registry();
    const [only, another] = invocation.paths();
    const file =
      another === undefined && only !== undefined && registry.has(only) ? only : undefined;
    const unchecked = uncheckedFiles(registry);
    if (
      file !== undefined &&
      !isTestOfItsOwn(registry, file) &&
      !unchecked.some((each) => each.file === file)
    )
      throw new InputError(forTerminal(`${file}: livegate finds no tests of its own in it.`));
    const tests =
      file === undefined
        ? listTests(registry, invocation.pathFilter())
        : [listedTest(registry, file)];
    const overview = { tests, hasCi: ciProcesses(registry).length > 0, isWhole: !only };
    printReport(invocation, {
      json: () => ({ tests: tests.map(testAsJson), unchecked }),
      text() {
        if (format === "markdown") return overviewAsMarkdown(overview, unchecked);
        const own =
          tests[0] && file !== undefined
            ? chainAsText(tests[0], colours)
            : overviewAsText(overview, colours);
        const problems = describeProblems(registry, [], unchecked, colours);
        return [own, ...(problems.length > 0 ? ["", ...problems] : [])].join("\n");
      },
    });
    return exitStatus(unchecked);
  },
} satisfies Command;

function testAsJson({ file, status, cause, jobs, gates }: ListedTest): object {
  return {
    file,
    status,
    cause,
    jobs: jobs.map(({ name, place }) => ({
      file: place.file,
      line: place.line,
      name: name.replace(/^job /, ""),
    })),
    gates,
  };
}
