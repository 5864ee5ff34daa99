// The files that a Jest run takes.
import {
  ABSENT,
  type ConfigValue,
  fieldOf,
  forEachOption,
  isAbsent,
  itemsIn,
  listValue,
  NOT_KNOWN,
  orElse,
  overlaid,
  plainText,
  tableValue,
} from "#languages/facts/config-values";
import { firstOf } from "#support/collections";
import { escapeRegExp, globMatcher, regExpOf } from "#support/globs";
import { baseName, fileIn, folderOf, foldersUpFrom, isWithin } from "#support/paths";
import { configFileIn } from "../config-files.js";
import type { Repository } from "../repository.js";
import { afterShell, type RunContext, type RunnerLine } from "../selection/command-line.js";
import {
  absolutePath,
  computed,
  eachCase,
  excluding,
  globsFrom,
  inFolderOf,
  matching,
  matchingGlobs,
  onlyIn,
  pathIn,
  type PatternReader,
  relativePath,
} from "../selection/stages.js";
import { allOf, anyOf, type Selector, undecided } from "../selection/verdicts.js";

interface JestConfig {
  settings: ConfigValue;
  /** The file that they are in. */
  source: string;
}

const ENDINGS = ["js", "ts", "mjs", "mts", "cjs", "cts", "json"];
const TEST_MATCH = ["**/__tests__/**/*.?([mc])[jt]s?(x)", "**/?(*.)+(spec|test).?([mc])[jt]s?(x)"];
/** These presets transform files or set an environment up, and leave the choice of tests alone. */
const PLAIN_PRESET =
  /^(?:ts-jest|jest-expo|react-native|@react-native\/|@testing-library\/|jest-preset-angular|@shelf\/|jest-puppeteer|@vue\/vue\d-jest)/;
const NX_PRESET = tableValue({ testMatch: listValue(["**/+(*.)+(spec|test).+(ts|js)?(x)"]) });

/** `defaults` are those of a program that wraps Jest. */
export function jestSelection(
  line: RunnerLine,
  context: RunContext,
  defaults = tableValue(),
): Selector {
  const { cwd, place } = context;
  const named = line.words("config", "c").at(-1);
  const path = named && context.resolve(named.value);
  const found = named
    ? path === undefined
      ? undefined
      : configOf(context, path)
    : firstOf(foldersUpFrom(cwd), (folder) => configOf(context, folder));
  if (!found)
    return allOf(onlyIn(cwd), undecided("its configuration is not among the project's files"));
  const top = { ...found, settings: overlaid(defaults, found.settings) };
  const given = line.list(place, "projects");
  const rootDir = orElse(line.path(context, "rootdir"), fieldOf(top.settings, "rootDir"));
  const what = `projects in ${top.source}`;
  return inFolderOf(rootDir, folderOf(top.source), `rootDir in ${top.source}`, (root) =>
    eachCase(orElse(given, fieldOf(top.settings, "projects")), what, (entries) => {
      if (isAbsent(entries)) return ofProject(line, context, top, root);
      const ofConfig = (config: JestConfig, base: string): Selector =>
        inFolderOf(
          fieldOf(config.settings, "rootDir"),
          base,
          `rootDir in ${config.source}`,
          (own) => ofProject(line, context, config, own),
        );
      const ofEntry = (entry: ConfigValue): Selector => {
        if (entry.kind === "table")
          return ofConfig({ ...top, settings: withRoot(entry, root) }, root);
        if (entry.kind !== "text") return allOf(onlyIn(root), undecided(computed(what)));
        const configs = projectsAt(context, isAbsent(given) ? root : cwd, entry.text);
        return anyOf(configs.map((config) => ofConfig(config, folderOf(config.source))));
      };
      return anyOf(itemsIn(entries).map((entry) => eachCase(entry, what, ofEntry)));
    }),
  );
}

/** The configuration in a file, or in a folder. */
function configOf(context: RunContext, path: string): JestConfig | undefined {
  const { repository } = context;
  const manifest = fileIn(path, "package.json");
  const source = repository.has(path)
    ? path
    : (configFileIn(repository, path, ["jest.config"], ENDINGS) ?? manifest);
  if (!repository.has(source)) return undefined;
  const whole = context.configs.at(source);
  const settings =
    baseName(source) === "package.json" ? orElse(fieldOf(whole, "jest"), tableValue()) : whole;
  return { settings, source };
}

function projectsAt(context: RunContext, root: string, written: string): JestConfig[] {
  const { repository } = context;
  const text = written.replace("<rootDir>", ".");
  const [matches, named] = [globsFrom(root)({ kind: "text", text }), pathIn(root, text)];
  return repository
    .memo(possibleProjects)
    .filter((path) => path === named || matches?.(path))
    .flatMap((path) => configOf(context, path) ?? []);
}

function possibleProjects({ files }: Repository): string[] {
  const configs = files.filter((file) => /(?:^|\/)(?:package\.json|[^/]*jest[^/]*)$/.test(file));
  return [...configs, ...new Set(configs.map(folderOf))];
}

/** An inline project's `rootDir` may start from that of the configuration around it. */
function withRoot(entry: ConfigValue, root: string): ConfigValue {
  const rootDir = forEachOption(fieldOf(entry, "rootDir"), (own) =>
    own.kind === "text" ? { ...own, text: own.text.replace("<rootDir>", absolutePath(root)) } : own,
  );
  return overlaid(entry, tableValue({ rootDir }));
}

function presetOf(
  context: RunContext,
  { settings, source }: JestConfig,
  root: string,
): ConfigValue {
  const { repository } = context;
  return forEachOption(fieldOf(settings, "preset"), (preset) => {
    const name = plainText(preset)?.replace("<rootDir>", ".");
    if (isAbsent(preset) || PLAIN_PRESET.test(name ?? "")) return ABSENT;
    if (name === undefined) return NOT_KNOWN;
    const from = name.startsWith(".") ? fileIn(root, "-") : source;
    const file = firstOf([`${name}/jest-preset`, `${name}/jest-preset.json`, name], (each) =>
      repository.resolve(from, each),
    );
    if (file === undefined) return NOT_KNOWN;
    const isNx = /["']@(?:nx|nrwl)\/jest\/preset/.test(repository.text(file) ?? "");
    const own = context.configs.at(file);
    // Nx's preset is all that such a file takes from outside.
    return isNx && own.kind === "table" ? overlaid(NX_PRESET, { ...own, isOpen: false }) : own;
  });
}

function ofProject(
  line: RunnerLine,
  context: RunContext,
  config: JestConfig,
  root: string,
): Selector {
  const { source } = config;
  const preset = presetOf(context, config, root);
  const own = (name: string): ConfigValue =>
    orElse(line.list(context.place, name.toLowerCase()), fieldOf(config.settings, name));
  const setting = (name: string): ConfigValue => orElse(own(name), fieldOf(preset, name));
  const what = (name: string): string => `${name} in ${source}`;
  const asRegExp: PatternReader = (pattern) => {
    const written = pattern.kind === "text" ? pattern.text : pattern.source;
    const expression = regExpOf(written.replaceAll("<rootDir>", escapeRegExp(absolutePath(root))));
    return expression && ((file) => expression.test(absolutePath(file)));
  };
  const asGlob: PatternReader = (pattern) => {
    const text = plainText(pattern) ?? "";
    if (/^(?:<rootDir>|\/)/.test(text))
      return globsFrom(root)({ kind: "text", text: text.replace("<rootDir>", "./") });
    const matches = globMatcher(text);
    return (file) => matches(absolutePath(file));
  };
  const asFolder: PatternReader = (pattern) => {
    const folder = pathIn(root, (plainText(pattern) ?? "").replace("<rootDir>", "./"));
    return folder === undefined ? undefined : (file) => isWithin(folder, file);
  };
  const asEnding: PatternReader = (pattern) => (file) =>
    file.endsWith(`.${plainText(pattern) ?? ""}`);
  const endings = setting("moduleFileExtensions");
  const regex = isAbsent(own("testMatch")) ? setting("testRegex") : ABSENT;
  return allOf(
    eachCase(setting("roots"), what("roots"), (roots) =>
      isAbsent(roots) || roots.kind === "unknown"
        ? onlyIn(root)
        : matching(roots, asFolder, what("roots"), "folder"),
    ),
    excluding(setting("testPathIgnorePatterns"), asRegExp, what("testPathIgnorePatterns")),
    excluding(setting("modulePathIgnorePatterns"), asRegExp, what("modulePathIgnorePatterns")),
    eachCase(regex, what("testRegex"), (each) =>
      isAbsent(each)
        ? matchingGlobs(
            orElse(setting("testMatch"), listValue(TEST_MATCH)),
            asGlob,
            what("testMatch"),
          )
        : matching(each, asRegExp, what("testRegex")),
    ),
    endings.kind === "list" && endings.items.every(({ kind }) => kind === "text")
      ? withoutCriterion(matching(endings, asEnding, what("moduleFileExtensions")))
      : undefined,
    byName(line, context, config),
    byOperands(line, context, root),
  );
}

/** That a file has a listed ending does not make the list a pattern for tests. */
function withoutCriterion(select: Selector): Selector {
  return (file) => (select(file).is === "selected" ? { is: "selected" } : select(file));
}

function byName(
  line: RunnerLine,
  { place }: RunContext,
  { settings, source }: JestConfig,
): Selector | undefined {
  const [wanted, unwanted] = [line.words("selectprojects"), line.words("ignoreprojects")];
  if (wanted.length + unwanted.length === 0) return undefined;
  const written = fieldOf(settings, "displayName");
  const name = isAbsent(written) ? "" : (plainText(written) ?? plainText(fieldOf(written, "name")));
  if (name === undefined || [...wanted, ...unwanted].some(({ fixed }) => !fixed))
    return undecided(computed(`the project's name in ${source} or on the command line`));
  const isNamed = ({ value }: { value: string }): boolean => value === name;
  if (unwanted.some(isNamed))
    return () => ({ is: "excluded", by: { text: `--ignoreProjects ${name}`, place } });
  const by = { text: `--selectProjects ${wanted.map(({ value }) => value).join(" ")}`, place };
  return wanted.length === 0 || wanted.some(isNamed)
    ? undefined
    : () => ({ is: "missed", cause: "arguments", by });
}

/** Each is a regular expression. */
function byOperands(line: RunnerLine, context: RunContext, root: string): Selector | undefined {
  const words = [...line.operands, ...line.words("testpathpattern", "testpathpatterns")];
  // With this option they are source files, and any test may import one.
  if (words.length === 0 || line.has("findrelatedtests")) return undefined;
  const read: PatternReader = (pattern) => {
    const text = plainText(pattern) ?? "";
    const expression = regExpOf(text.replace(/^\.\//, ""), "i");
    const named = pathIn(context.cwd, text);
    // Jest runs everything if it is given what is no expression.
    if (!expression) return undefined;
    return (file) =>
      file === named ||
      [relativePath(root, file), absolutePath(file)].some((path) => expression.test(path));
  };
  return afterShell(context, words, (operands) =>
    matching(operands, read, "one of its arguments", "arguments"),
  );
}
