// The files that a Mocha run takes.
import {
  ABSENT,
  type ConfigValue,
  fieldOf,
  itemsIn,
  listValue,
  NOT_KNOWN,
  plainText,
  truthOfValue,
} from "#languages/facts/config-values";
import { firstOf } from "#support/collections";
import { isGlob } from "#support/globs";
import { fileIn, folderOf, foldersUpFrom, isWithin } from "#support/paths";
import { configFileIn } from "../config-files.js";
import { packageAround } from "../npm/workspaces.js";
import { afterShell, type RunContext, type RunnerLine } from "../selection/command-line.js";
import {
  excluding,
  globsFrom,
  matching,
  onlyIn,
  pathIn,
  type PatternReader,
} from "../selection/stages.js";
import { allOf, anyOf, type Selector, undecided } from "../selection/verdicts.js";

const ENDINGS = ["cjs", "js", "yaml", "yml", "jsonc", "json"];

export function mochaSelection(line: RunnerLine, context: RunContext): Selector {
  const { repository, cwd, place } = context;
  if (line.has("opts") || repository.has(fileIn(cwd, "test/mocha.opts")))
    return allOf(onlyIn(cwd), undecided("livegate does not read mocha.opts"));
  const sources = settingsOf(line, context);
  // Lists from the command line and from each configuration are joined.
  const joined = (...names: string[]): ConfigValue[] => [
    ...itemsIn(line.list(place, ...names)),
    ...sources.flatMap((source) => names.flatMap((name) => itemsIn(fieldOf(source, name)))),
  ];
  const isRecursive =
    line.has("recursive") ||
    sources.some((each) => truthOfValue(fieldOf(each, "recursive")) !== false);
  const written = joined("extension").flatMap((each) => (plainText(each) ?? "").split(","));
  const endings = (written.length > 0 ? written : ["js", "cjs", "mjs"]).map((each) =>
    each.replace(/^\.?(?=.)/, "."),
  );
  const read: PatternReader = (pattern) => {
    const text = plainText(pattern) ?? "";
    const path = pathIn(cwd, text);
    if (path === undefined) return undefined;
    if (repository.has(path)) return (file) => file === path;
    const isListed = (file: string): boolean => endings.some((ending) => file.endsWith(ending));
    const matches = isGlob(text) ? globsFrom(cwd)(pattern) : undefined;
    return (file) =>
      matches?.(file) ??
      (isListed(file) &&
        (file.replace(/\.\w+$/, "") === path ||
          (isRecursive ? isWithin(path, file) : folderOf(file) === path)));
  };
  const specs = joined("spec");
  const usual = specs.length + line.operands.length === 0 ? ["test"] : [];
  const what = "Mocha's spec";
  return allOf(
    excluding(listValue(joined("ignore", "exclude")), globsFrom(cwd), "Mocha's ignore"),
    anyOf([
      matching(listValue([...specs, ...usual, ...joined("file")]), read, what),
      ...(line.operands.length > 0
        ? [
            afterShell(context, line.operands, (operands) =>
              matching(operands, read, what, "arguments"),
            ),
          ]
        : []),
    ]),
  );
}

function settingsOf(line: RunnerLine, context: RunContext): ConfigValue[] {
  const { repository, cwd, resolve } = context;
  const named = line.words("config").at(-1);
  const file = named
    ? (resolve(named.value) ?? "")
    : firstOf(foldersUpFrom(cwd), (folder) =>
        configFileIn(repository, folder, [".mocharc"], ENDINGS),
      );
  const own = file === undefined || line.has("noconfig") ? ABSENT : context.configs.at(file);
  const owner = line.has("nopackage") ? undefined : packageAround(repository, cwd);
  const packaged = owner?.manifest.mocha
    ? context.configs.at(fileIn(owner.folder, "package.json"))
    : ABSENT;
  const inherits = fieldOf(own, "extends").kind === "text";
  return [own, fieldOf(packaged, "mocha"), inherits ? NOT_KNOWN : ABSENT];
}
