// The files that `node --test` takes.
import { listValue, plainText } from "#languages/facts/config-values";
import { isGlob } from "#support/globs";
import { afterShell, type RunContext, type RunnerLine } from "../selection/command-line.js";
import { globsFrom, matching, onlyIn, pathIn, type PatternReader } from "../selection/stages.js";
import { allOf, type Selector } from "../selection/verdicts.js";

const USUAL = ["**/*[._-]test", "**/test-*", "**/test", "**/test/**/*"].map(
  (stem) => `${stem}.?(c|m)[jt]s`,
);

export function nodeSelection({ operands }: RunnerLine, context: RunContext): Selector {
  const { repository, cwd } = context;
  const usualIn = (folder: string): Selector =>
    allOf(onlyIn(folder), matching(listValue(USUAL), globsFrom(cwd), "its patterns"));
  const read: PatternReader = (pattern) => {
    const text = plainText(pattern) ?? "";
    const path = pathIn(cwd, text);
    if (path === undefined) return undefined;
    if (repository.has(path) || isGlob(text)) return globsFrom(cwd)(pattern);
    // Node 20 searches a folder as it does the working folder. Later versions fail on one.
    const select = usualIn(path);
    return (file) => select(file).is === "selected";
  };
  return operands.length === 0
    ? usualIn(cwd)
    : afterShell(context, operands, (words) =>
        matching(words, read, "one of its arguments", "arguments"),
      );
}
