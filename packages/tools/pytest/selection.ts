// The files that a pytest run collects.
import path from "node:path";
import type { ShellWord } from "#formats/shell/commands";
import {
  ABSENT,
  type ConfigValue,
  fieldOf,
  isAbsent,
  listValue,
  orElse,
  plainText,
} from "#languages/facts/config-values";
import { startOfFile } from "#sources/facts";
import { firstOf } from "#support/collections";
import { isGlob, nameMatcher } from "#support/globs";
import { baseName, fileIn, folderOf, foldersUpFrom, isWithin } from "#support/paths";
import { ConfigReader } from "../config-files.js";
import { isSpelt } from "../options.js";
import { textsOf } from "../python/projects.js";
import type { Repository } from "../repository.js";
import {
  afterShell,
  type Grammar,
  type RunContext,
  RunnerLine,
} from "../selection/command-line.js";
import {
  excluding,
  globsFrom,
  matching,
  onlyIn,
  pathIn,
  type PatternReader,
  relativePath,
} from "../selection/stages.js";
import { allOf, SELECTED, type Selector, undecided } from "../selection/verdicts.js";
import { byMarks, unlessIgnored } from "./conftest.js";
import { addedWords, pytestConfigFor, pytestSettingsIn, wordsOfSetting } from "./settings.js";

export const PYTEST_GRAMMAR: Grammar = {
  valued:
    /^(?:[ckmnoprW]|rootdir|configfile|confcutdir|basetemp|ignore|ignoreglob|deselect|overrideini|junit\w+|tb|color|capture|durations\w*|maxfail|timeout\w*|reruns\w*|onlyrerun|cov|cov(?:report|config|failunder|context)|dist|numprocesses|maxprocesses|importmode|log\w*(?:level|file|format)|ds|dc|splits|group|splittingalgorithm|shard\w+|numshards|html|browser|baseurl|asynciomode|recordmode|showcapture|pythonwarnings|count|randomlyseed|reportlog|alluredir|tracing|screenshot|video|output)$/,
};

const NOT_SEARCHED = [
  "*.egg",
  ".*",
  "_darcs",
  "build",
  "CVS",
  "dist",
  "node_modules",
  "venv",
  "{arch}",
];

/** Whether a plain `pytest` in this folder may collect a file. */
export function collectedByDefault(repository: Repository, cwd: string): (file: string) => boolean {
  const select = pytestSelection(new RunnerLine([], PYTEST_GRAMMAR), {
    ...{ repository, cwd, configs: new ConfigReader(repository, {}) },
    place: startOfFile(cwd),
    resolve: (written) => pathIn(cwd, written),
  });
  return (file) => ["selected", "unknown"].includes(select(file).is);
}

export function pytestSelection(given: RunnerLine, context: RunContext): Selector {
  const { repository, cwd } = context;
  if (given.has("pyargs"))
    return allOf(onlyIn(cwd), undecided("it is given the names of packages"));
  // A word that is no path is the value of an option of some plugin's.
  const pathOf = ({ value }: ShellWord): string | undefined =>
    pathIn(cwd, value.replace(/::.*/, ""));
  const exists = (word: ShellWord): boolean =>
    isGlob(word.value) ||
    !isSpelt(word) ||
    word.value.includes("/") ||
    repository.files.some((file) => isWithin(pathOf(word) ?? "-", file));
  const named = given.words("c", "configfile").at(-1);
  const starts = given.operands.filter(exists).flatMap((word) => pathOf(word) ?? []);
  const common =
    foldersUpFrom(starts[0] ?? cwd).find((folder) =>
      starts.every((each) => isWithin(folder, each)),
    ) ?? "";
  const file = named
    ? context.resolve(named.value)
    : (pytestConfigFor(repository, common) ??
      firstOf(starts, (each) => pytestConfigFor(repository, each)));
  const settings = file === undefined ? ABSENT : pytestSettingsIn(repository, file);
  const setting = (name: string): ConfigValue => wordsOfSetting(settings, name, given, context);
  const isReset = given.words("o", "overrideini").some(({ value }) => value.startsWith("addopts="));
  const added = new RunnerLine(
    isReset ? [] : addedWords(fieldOf(settings, "addopts")),
    PYTEST_GRAMMAR,
  );
  const words = (...names: string[]): ShellWord[] => [
    ...added.words(...names),
    ...given.words(...names),
  ];
  const operands = [...added.operands, ...given.operands].filter(exists);
  const place = file === undefined ? context.place : startOfFile(file);
  const texts = (list: readonly ShellWord[]): ConfigValue =>
    listValue(
      list.map(({ value: text }) => ({
        kind: "text",
        text,
        place: given.words("ignore", "ignoreglob", "deselect").some(({ value }) => value === text)
          ? context.place
          : place,
      })),
    );

  const home = folderOf(file ?? fileIn(cwd, "-"));
  const testpaths = home === cwd ? setting("testpaths") : ABSENT;
  const asPlace: PatternReader = (pattern) =>
    globsFrom(
      cwd,
      true,
    )({
      kind: "text",
      text: (plainText(pattern) ?? "").replace(/::.*/, "").replace(/^\.\/?$/, "**"),
    });
  const inTestpaths = matching(testpaths, asPlace, "testpaths", "folder");
  const hasTestpaths =
    !isAbsent(testpaths) && repository.files.some((each) => inTestpaths(each).is === "selected");
  let searched = hasTestpaths ? inTestpaths : onlyIn(cwd);
  if (operands.length > 0)
    searched = afterShell(context, operands, (list) =>
      matching(list, asPlace, "one of its arguments", "arguments"),
    );
  const bases =
    operands.length > 0
      ? operands.flatMap((word) => pathOf(word) ?? [])
      : hasTestpaths
        ? textsOf(testpaths).flatMap((each) => pathIn(cwd, each) ?? [])
        : [cwd];

  const asName: PatternReader = (pattern) => {
    const text = plainText(pattern) ?? "";
    const matches = nameMatcher([text.includes("/") ? `*/${text}` : text]);
    return /[?[]/.test(text)
      ? undefined
      : (each) => matches(text.includes("/") ? `/${each}` : baseName(each));
  };
  // Only the folders below where it starts can keep it out.
  const asFolder: PatternReader = (pattern) => {
    const matches = asName(pattern);
    return (
      matches &&
      ((each) =>
        foldersUpFrom(folderOf(each)).some(
          (folder) => !bases.some((base) => isWithin(folder, base)) && matches(folder),
        ))
    );
  };
  const asGlob: PatternReader = (pattern) => {
    const matches = nameMatcher([path.posix.normalize(plainText(pattern) ?? "")]);
    return (each) =>
      foldersUpFrom(relativePath(cwd, each)).some((part) => matches(part) || matches(`/${part}`));
  };
  const byName = allOf(
    excluding(orElse(setting("norecursedirs"), listValue(NOT_SEARCHED)), asFolder, "norecursedirs"),
    excluding(
      texts([
        ...words("ignore"),
        ...words("deselect").filter(({ value }) => !value.includes("::")),
      ]),
      asPlace,
      "its --ignore",
    ),
    excluding(texts(words("ignoreglob")), asGlob, "its --ignore-glob"),
    matching(
      orElse(setting("python_files"), listValue(["test_*.py", "*_test.py"])),
      asName,
      "python_files",
    ),
    (each) => unlessIgnored(repository, each),
  );
  const isGiven = (each: string): boolean =>
    bases.includes(each) || operands.some((word) => word.value.endsWith(".py") && word.isGlob);
  const marks = words("m").at(-1);
  const select = allOf(
    searched,
    (each) => (isGiven(each) ? SELECTED : byName(each)),
    marks && ((each) => byMarks(context, marks, each)),
  );
  return (each) =>
    each.endsWith(".py") ? select(each) : { is: "missed", cause: "folder", by: { text: "" } };
}
