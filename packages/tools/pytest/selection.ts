// The files that a pytest run collects.
import path from "node:path";
import { parseShell, type ShellWord } from "#formats/shell/commands";
import {
  ABSENT,
  type ConfigValue,
  fieldOf,
  isAbsent,
  itemsIn,
  listValue,
  orElse,
  plainText,
} from "#languages/facts/config-values";
import { startOfFile } from "#sources/facts";
import { firstOf } from "#support/collections";
import { isGlob, nameMatcher } from "#support/globs";
import { baseName, fileIn, folderOf, foldersUpFrom, isWithin } from "#support/paths";
import { configAt, ConfigReader } from "../config-files.js";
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
import { allOf, SELECTED, type Selected, type Selector, undecided } from "../selection/verdicts.js";
import { satisfies } from "./marks.js";

export const PYTEST_GRAMMAR: Grammar = {
  valued:
    /^(?:[ckmnoprW]|rootdir|configfile|confcutdir|basetemp|ignore|ignoreglob|deselect|overrideini|junit\w+|tb|color|capture|durations\w*|maxfail|timeout\w*|reruns\w*|onlyrerun|cov|cov(?:report|config|failunder|context)|dist|numprocesses|maxprocesses|importmode|log\w*(?:level|file|format)|ds|dc|splits|group|splittingalgorithm|shard\w+|numshards|html|browser|baseurl|asynciomode|recordmode|showcapture|pythonwarnings|count|randomlyseed|reportlog|alluredir|tracing|screenshot|video|output)$/,
};

/** In the order in which pytest looks for them, each with the way to its settings. */
const CONFIGS: [name: string, ...paths: string[][]][] = [
  ["pytest.toml", ["pytest"]],
  ["pytest.ini", ["pytest"], []],
  [".pytest.ini", ["pytest"], []],
  ["pyproject.toml", ["tool", "pytest", "ini_options"], ["tool", "pytest"]],
  ["tox.ini", ["pytest"]],
  ["setup.cfg", ["tool:pytest"]],
];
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
const CHANGES_COLLECTION = /collect_ignore|pytest_ignore_collect/;
const ADDS_MARKS = /add_marker|pytest_collection_modifyitems/;

/** The settings that a file has for pytest, if it has any. */
function pytestSettingsIn(repository: Repository, file: string): ConfigValue {
  const [, ...paths] = CONFIGS.find(([name]) => name === baseName(file)) ?? [
    "",
    ["pytest"],
    ["tool", "pytest", "ini_options"],
  ];
  if (
    !repository.has(file) ||
    (!baseName(file).includes("pytest") && !repository.text(file)?.includes("pytest"))
  )
    return ABSENT;
  return paths.map((each) => fieldOf(configAt(repository, file), ...each)).reduce(orElse, ABSENT);
}

/** The configuration that governs the tests in a folder. */
export function pytestConfigFor(repository: Repository, folder: string): string | undefined {
  const files = foldersUpFrom(folder).flatMap((each) =>
    CONFIGS.map(([name]) => fileIn(each, name)),
  );
  return files.find((file) => !isAbsent(pytestSettingsIn(repository, file)));
}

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
  const setting = (name: string): ConfigValue => {
    const override = given
      .words("o", "overrideini")
      .findLast(({ value }) => value.startsWith(`${name}=`));
    const items: readonly ConfigValue[] = override
      ? [
          {
            kind: "text",
            text: override.value.slice(name.length + 1),
            place: context.place,
          } as const,
        ]
      : itemsIn(fieldOf(settings, name));
    const words = items.flatMap((item): ConfigValue | ConfigValue[] =>
      item.kind === "text"
        ? (item.text.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => ({
            ...item,
            text: word.replace(/^(["'])(.*)\1$/, "$2"),
          }))
        : item,
    );
    return words.length > 0 ? listValue(words) : ABSENT;
  };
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

function addedWords(addopts: ConfigValue): ShellWord[] {
  const text = textsOf(addopts);
  const isList = text.length > 1 && text.some((each) => /^-\w$/.test(each));
  if (isList) return text.map((value) => ({ value, fixed: true, start: 0, end: 0 }));
  return (
    parseShell(`pytest ${text.join(" ").replace(/\s+/g, " ")}`).commands[0]?.words.slice(1) ?? []
  );
}

/** Unknown if a `conftest.py` above the file leaves files out, and names the file or a folder on the way. */
function unlessIgnored(repository: Repository, file: string): Selected {
  const conftest = foldersUpFrom(folderOf(file))
    .map((folder) => fileIn(folder, "conftest.py"))
    .find((each) => {
      const text = repository.saved.memo(textOfFile, each);
      const names = relativePath(folderOf(each), file).split("/");
      return (
        CHANGES_COLLECTION.test(text) &&
        (text.includes("collect_ignore_glob") || names.some((name) => text.includes(name)))
      );
    });
  return conftest === undefined
    ? SELECTED
    : { is: "unknown", reason: `${conftest} may leave it out` };
}

function textOfFile(repository: Repository, file: string): string {
  return repository.text(file) ?? "";
}

/** A file is taken if any of its tests is. */
function byMarks(
  { repository, place }: RunContext,
  { value, fixed }: ShellWord,
  file: string,
): Selected {
  if (!fixed) return { is: "unknown", reason: "its -m is computed" };
  const added = foldersUpFrom(folderOf(file))
    .map((folder) => repository.saved.memo(textOfFile, fileIn(folder, "conftest.py")))
    .filter((text) => ADDS_MARKS.test(text))
    .join();
  const { marks = [] } = repository.facts(file).script?.gates ?? {};
  // A mark that only may be there is taken to be absent where that keeps the test in.
  const answers = (marks.length > 0 ? marks : [["*"]]).map((own) => {
    const isDoubtful = (mark: string): boolean => own.includes("*") || added.includes(mark);
    const plain = satisfies(
      value,
      (mark) => own.includes(mark) || (added.includes(mark) ? undefined : false),
    );
    return plain === false
      ? satisfies(value, (mark) => own.includes(mark) || (isDoubtful(mark) ? undefined : false))
      : plain;
  });
  if (answers.includes(true)) return SELECTED;
  return answers.includes(undefined)
    ? { is: "unknown", reason: `its marks are not all written out, and it is given -m "${value}"` }
    : { is: "excluded", by: { text: `its tests by -m "${value}"`, place } };
}
