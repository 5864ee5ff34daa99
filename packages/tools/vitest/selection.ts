// The files that a Vitest run takes.
import {
  ABSENT,
  type ConfigValue,
  fieldOf,
  isAbsent,
  itemsIn,
  listValue,
  NOT_KNOWN,
  orElse,
  plainText,
  tableValue,
  truthOfValue,
} from "#languages/facts/config-values";
import { firstOf } from "#support/collections";
import { isNegation, nameMatcher } from "#support/globs";
import { baseName, fileIn, folderOf, foldersUpFrom } from "#support/paths";
import { configFileIn, SCRIPT_ENDINGS } from "../config-files.js";
import { mergedAsVite, VITEST_EXCLUDE, VITEST_INCLUDE } from "../config-helpers.js";
import { jsonAt } from "../json-files.js";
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
  relativePath,
} from "../selection/stages.js";
import { allOf, anyOf, type Selector, undecided } from "../selection/verdicts.js";
import { declaredMajor } from "../setup.js";

interface Project {
  config: ConfigValue;
  /** For messages. */
  source: string;
  /** Where it is, unless its configuration says otherwise. */
  folder: string;
  isInline?: boolean;
}

const CONFIG_NAMES = ["vitest.config", "vite.config"];

export function vitestSelection(line: RunnerLine, context: RunContext): Selector {
  const { repository, cwd } = context;
  const root = line.path(context, "root", "r");
  return inFolderOf(root, cwd, "its --root", (start) => {
    const named = line.words("config", "c").at(-1);
    const file = named
      ? isAbsent(root)
        ? context.resolve(named.value)
        : pathIn(start, named.value)
      : usualConfig(context, start);
    if (named && !repository.has(file ?? ""))
      return allOf(onlyIn(start), undecided("its configuration is not among the project's files"));
    const config = file === undefined ? tableValue() : context.configs.at(file);
    const source = file ?? "Vitest's defaults";
    const folder = orElse(fieldOf(config, "test", "root"), orElse(root, fieldOf(config, "root")));
    return inFolderOf(folder, start, `root in ${source}`, (top) =>
      ofWorkspace(line, context, { config, source, folder: top }, file),
    );
  });
}

/** Until version 5 it looks in the folders above, too. */
function usualConfig(context: RunContext, folder: string): string | undefined {
  const { repository } = context;
  const own = configFileIn(repository, folder, CONFIG_NAMES);
  if (own !== undefined || (declaredMajor(repository, folder, "vitest") ?? 0) >= 5) return own;
  const above = firstOf(foldersUpFrom(folder), (each) =>
    configFileIn(repository, each, CONFIG_NAMES),
  );
  // Its projects are not found from here, so a command that works does not use them.
  const hasProjects = above !== undefined && !isAbsent(projectsIn(context.configs.at(above)));
  return hasProjects ? undefined : above;
}

function projectsIn(config: ConfigValue): ConfigValue {
  return orElse(fieldOf(config, "test", "projects"), fieldOf(config, "test", "workspace"));
}

function ofWorkspace(line: RunnerLine, context: RunContext, top: Project, file?: string): Selector {
  const { repository } = context;
  const home = file === undefined ? top.folder : folderOf(file);
  const own = orElse(line.path(context, "workspace"), projectsIn(top.config));
  // Version 4 no longer reads a file of projects.
  const isRead = isAbsent(own) && (declaredMajor(repository, home, "vitest") ?? 0) < 4;
  const listFile = isRead
    ? configFileIn(
        repository,
        home,
        ["vitest.workspace", "vitest.projects"],
        [...SCRIPT_ENDINGS, "json"],
      )
    : own.kind === "text"
      ? pathIn(top.folder, own.text)
      : undefined;
  const what = `projects in ${listFile ?? top.source}`;
  return eachCase(listFile === undefined ? own : context.configs.at(listFile), what, (entries) => {
    if (isAbsent(entries)) return ofProject(line, context, top);
    const items = itemsIn(entries);
    const patterns = items.flatMap((item) => plainText(item) ?? []);
    const inline = (item: ConfigValue): Selector =>
      eachCase(context.configs.called(item), what, (entry) => {
        if (entry.kind === "constant") return anyOf([]);
        if (entry.kind === "text") return ofProjects(projectsAt(context, top.folder, [entry.text]));
        if (entry.kind !== "table") return allOf(onlyIn(top.folder), undecided(computed(what)));
        const source = listFile ?? top.source;
        return ofProjects([{ ...inlineProject(context, top, entry), source }]);
      });
    const ofProjects = (projects: Project[]): Selector =>
      anyOf(
        projects.map(({ config, ...project }) => {
          const root = orElse(
            fieldOf(config, "test", "root"),
            project.isInline ? fieldOf(config, "root") : ABSENT,
          );
          return inFolderOf(root, project.folder, `root in ${project.source}`, (folder) =>
            ofProject(line, context, { ...project, config, folder }),
          );
        }),
      );
    return anyOf([
      ofProjects(projectsAt(context, top.folder, patterns)),
      ...items.filter(({ kind }) => kind !== "text").map(inline),
    ]);
  });
}

function inlineProject(context: RunContext, top: Project, entry: ConfigValue): Project {
  const { repository } = context;
  const named = fieldOf(entry, "extends");
  const inheritsByDefault = (declaredMajor(repository, top.folder, "vitest") ?? 0) >= 5;
  const inherits = isAbsent(named) ? inheritsByDefault : truthOfValue(named);
  let base = inherits === undefined ? NOT_KNOWN : inherits ? top.config : tableValue();
  if (named.kind === "text") base = context.configs.at(pathIn(top.folder, named.text) ?? "");
  return { ...top, config: mergedAsVite(base, entry), isInline: true };
}

/** The configuration files and folders that globs name. */
function projectsAt(context: RunContext, top: string, patterns: readonly string[]): Project[] {
  const { repository } = context;
  const testOf = (text: string): ((path: string) => boolean) =>
    globsFrom(top)({ kind: "text", text }) ?? (() => false);
  const wanted = patterns.filter((each) => !isNegation(each));
  const unwanted = patterns.filter(isNegation).map((each) => testOf(each.slice(1)));
  const [tests, named] = [wanted.map(testOf), wanted.map((each) => pathIn(top, each))];
  const paths = wanted.length > 0 ? repository.memo(possibleProjects) : [];
  return paths
    .filter((path) => named.includes(path) || tests.some((test) => test(path)))
    .filter((path) => !unwanted.some((test) => test(path)))
    .map((path) => {
      const file = repository.has(path) ? path : configFileIn(repository, path, CONFIG_NAMES);
      return file === undefined
        ? { config: tableValue(), source: "Vitest's defaults", folder: path }
        : { config: context.configs.at(file), source: file, folder: folderOf(file) };
    });
}

function possibleProjects({ files }: Repository): string[] {
  return [
    ...new Set([...new Set(files.map(folderOf))].flatMap(foldersUpFrom)),
    ...files.filter((file) => /(?:^|\/)vite[^/]*\.[cm]?[jt]s$/.test(file)),
  ];
}

function ofProject(line: RunnerLine, context: RunContext, project: Project): Selector {
  const { config, source, folder } = project;
  const setting = (name: string): ConfigValue => fieldOf(config, "test", name);
  const dir = orElse(line.path(context, "dir"), setting("dir"));
  return inFolderOf(dir, folder, `dir in ${source}`, (base, by) => {
    const include = orElse(setting("include"), listValue(VITEST_INCLUDE));
    const leaves = itemsIn(include).some((each) => /^\.\.|^\//.test(plainText(each) ?? ""));
    return allOf(
      leaves ? undefined : onlyIn(base, by),
      excluding(
        orElse(setting("exclude"), listValue(VITEST_EXCLUDE)),
        globsFrom(base, true),
        `exclude in ${source}`,
      ),
      matchingGlobs(include, globsFrom(base), `include in ${source}`),
      excluding(line.list(context.place, "exclude"), globsFrom(base, true), "its --exclude"),
      byName(line, context, project),
      byOperands(line, context, base),
    );
  });
}

function byName(line: RunnerLine, context: RunContext, project: Project): Selector | undefined {
  const wanted = line.words("project");
  if (wanted.length === 0) return undefined;
  const { config, folder, source, isInline } = project;
  const written = fieldOf(config, "test", "name");
  const packaged = jsonAt(context.repository, fileIn(folder, "package.json"))?.name;
  const usual = isInline ? "" : typeof packaged === "string" ? packaged : baseName(folder);
  const name = isAbsent(written)
    ? usual
    : (plainText(written) ?? plainText(fieldOf(written, "label")));
  if (name === undefined || wanted.some(({ fixed }) => !fixed))
    return undecided(computed(`the project's name in ${source} or on the command line`));
  // A project that runs in browsers is known by those too.
  const instances = itemsIn(fieldOf(config, "test", "browser", "instances")).flatMap((each) => {
    const browser = plainText(fieldOf(each, "browser")) ?? "";
    return [plainText(fieldOf(each, "name")) ?? (name === "" ? browser : `${name} (${browser})`)];
  });
  const isPicked = wanted.some(({ value }) => {
    const matches = nameMatcher([value.replace(/^!/, "").toLowerCase()]);
    return (
      [name, ...instances].some((each) => matches(each.toLowerCase())) !== value.startsWith("!")
    );
  });
  const by = {
    text: wanted.map(({ value }) => `--project ${value}`).join(" "),
    place: context.place,
  };
  return isPicked ? undefined : () => ({ is: "missed", cause: "arguments", by });
}

/** Each is a part of a path. */
function byOperands(line: RunnerLine, context: RunContext, base: string): Selector | undefined {
  if (line.operands.length === 0) return undefined;
  return afterShell(context, line.operands, (operands) =>
    matching(
      operands,
      (pattern) => {
        const text = (plainText(pattern) ?? "").replace(/:\d+$/, "");
        const whole = pathIn(context.cwd, text);
        const end = text.endsWith("/") ? "/" : "";
        const parts = [text, ...(whole === undefined ? [] : [relativePath(base, whole) + end])];
        return (file) =>
          absolutePath(file).startsWith(text) ||
          parts.some((part) => relativePath(base, file).toLowerCase().includes(part.toLowerCase()));
      },
      "one of its arguments",
      "arguments",
    ),
  );
}
