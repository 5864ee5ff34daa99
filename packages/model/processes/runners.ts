// Which tests a runner's command line may reach.
import type { ShellWord } from "#formats/shell/commands";
import { isWithin } from "#support/paths";
import { type Invocation, speaksOfTests } from "#tools/invocations";
import { patternOf, readOptions } from "#tools/options";
import type { Shell } from "./shell.js";
import { joinPath, packageAround } from "./workspace.js";

const ROOT_OPTIONS = ["--root", "--rootDir", "--dir", "--config", "-c", "--project", "--projects"];
const SWITCHES =
  /^--(?:run|ci|coverage|test|runInBand|passWithNoTests|silent|verbose|exit|no-.*)$|=/;

export function addRunner(
  { job, cwd, environment, step }: Shell,
  { runner, words }: Extract<Invocation, { kind: "runner" }>,
): void {
  // A runner may look upwards for its configuration, as far as its package.
  const home = cwd === undefined ? "" : (packageAround(job.registry, cwd)?.folder ?? "");
  const named = [
    ...readOptions(words, ROOT_OPTIONS).values(...ROOT_OPTIONS),
    ...words.map(patternOf),
  ];
  const leaves = named.some(
    (each) => each.startsWith("..") && !isWithin(home, joinPath(cwd, each) ?? ""),
  );
  const paths = cwd === undefined || leaves ? undefined : pathFilters(words);
  const isSpecial = words.some(({ value }) => /^(?:-c|--config|--project)(?:=|$)/.test(value));
  job.runs.push({ runner, folder: leaves ? "" : home, paths, environment, at: step, isSpecial });
}

/** The files or folders that a runner is limited to, if its arguments leave no doubt. */
function pathFilters(words: readonly ShellWord[]): string[] | undefined {
  const paths: string[] = [];
  for (const [index, { value, fixed }] of words.entries()) {
    const before = words[index - 1]?.value ?? "";
    if (value.startsWith("-")) continue;
    if (before.startsWith("-") && before !== "--" && !SWITCHES.test(before)) {
      // It is probably the option's value, but if it is a test's path it widens the run.
      const isOwnValue = /^(?:-c|-r|--config|--require|--import|--loader)$/.test(before);
      if (!isOwnValue && speaksOfTests(value) && value.includes("/")) return undefined;
    } else if (!fixed || !/^[\w@./*{},-]+$/.test(value) || !/[./]\w/.test(value)) return undefined;
    else paths.push(value.replace(/^\.\//, ""));
  }
  // Compiled tests are run under other names than their sources have.
  const areCompiled = paths.some((each) => /^(?:dist|build|lib|out)\b|\.\./.test(each));
  return paths.length > 0 && !areCompiled ? paths : undefined;
}
