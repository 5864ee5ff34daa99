// Nx's projects, and what each of their targets does.
import { PLAIN_SH } from "#formats/shell/modes";
import {
  ABSENT,
  type ConfigValue,
  fieldOf,
  isAbsent,
  itemsIn,
  orElse,
  overlaid,
  plainText,
  truthOfValue,
} from "#languages/facts/config-values";
import { type Place, startOfFile } from "#sources/facts";
import { baseName, fileIn, folderOf, isWithin } from "#support/paths";
import { configAt, configFileIn } from "../config-files.js";
import { type Launch, likelihoodOfTests } from "../launch.js";
import { workspaceAround } from "../npm/members.js";
import { allPackages, type Package } from "../npm/packages.js";
import { scriptsOf } from "../npm/workspaces.js";
import type { Repository } from "../repository.js";
import { pathIn } from "../selection/stages.js";

export interface NxProject {
  name: string;
  folder: string;
  /** The folder of `nx.json`. */
  root: string;
  tags: string[];
  owner?: Package;
  /** Its `project.json`, over the `nx` field of its `package.json`. */
  settings: ConfigValue;
}

/** What a plugin runs in a project that has the tool's configuration: its option for the target's name, and that name by default. */
const PLUGINS: [
  plugin: RegExp,
  option: string,
  target: string,
  configs: string[],
  command: string,
][] = [
  [/^@nx\/jest/, "targetName", "test", ["jest.config"], "jest"],
  [
    /^@nx\/vite(?:st)?(?:\/|$)/,
    "testTargetName",
    "test",
    ["vitest.config", "vite.config"],
    "vitest",
  ],
  [/^@nx\/playwright/, "targetName", "e2e", ["playwright.config"], "playwright test"],
  [/^@nx\/cypress/, "targetName", "e2e", ["cypress.config"], "cypress run"],
];

export function nxProjects(repository: Repository, root: string): readonly NxProject[] {
  const members = workspaceAround(repository, root)?.members ?? allPackages(repository);
  const described = repository.files
    .filter((file) => baseName(file) === "project.json")
    .map(folderOf);
  const own = allPackages(repository).filter((each) => each.folder === root && each.manifest.nx);
  const folders = new Set([...described, ...[...members, ...own].map(({ folder }) => folder)]);
  return [...folders]
    .filter((folder) => isWithin(root, folder))
    .map((folder) => {
      const owner = allPackages(repository).find((each) => each.folder === folder);
      const packaged = owner?.manifest.nx
        ? fieldOf(configAt(repository, fileIn(folder, "package.json")), "nx")
        : ABSENT;
      const settings = overlaid(
        packaged,
        described.includes(folder) ? configAt(repository, fileIn(folder, "project.json")) : ABSENT,
      );
      const name = plainText(fieldOf(settings, "name")) ?? owner?.name ?? baseName(folder);
      const tags = itemsIn(fieldOf(settings, "tags")).flatMap((tag) => plainText(tag) ?? []);
      return { name, folder, root, tags, owner, settings };
    });
}

/** A target's own settings over the workspace's defaults for it. */
export function targetSettings(
  repository: Repository,
  project: NxProject,
  target: string,
): ConfigValue {
  const own = fieldOf(project.settings, "targets", target);
  const all = fieldOf(workspaceSettings(repository, project), "targetDefaults");
  const defaults = orElse(
    fieldOf(all, plainText(fieldOf(own, "executor")) ?? ""),
    fieldOf(all, target),
  );
  return overlaid(defaults, own, (base, over) =>
    over.kind === "table" ? overlaid(base, over) : over,
  );
}

/** Empty if the project has no such target. */
export function targetLaunches(
  repository: Repository,
  project: NxProject,
  target: string,
  at: Place,
): Launch[] {
  const { folder, root, owner } = project;
  const settings = targetSettings(repository, project, target);
  const option = (name: string): ConfigValue => fieldOf(settings, "options", name);
  const filled = (value: ConfigValue): string =>
    (plainText(value) ?? "$_")
      .replace(/\{workspaceRoot\}/g, ".")
      .replace(/\{projectRoot\}/g, folder.slice(root.length).replace(/^\//, "") || ".")
      .replace(/\{projectName\}/g, project.name)
      .replace(/\{args[^}]*\}/g, "");
  const task = (cwd: string | undefined, lines: [text: string, from: ConfigValue][]): Launch[] => {
    const placeOf = (from?: ConfigValue): Place =>
      (from?.kind === "text" ? from.place : undefined) ?? at;
    const mode = PLAIN_SH;
    const name = `target ${target} of ${project.name}`;
    return [
      {
        kind: "task",
        name,
        cwd,
        place: placeOf(lines[0]?.[1]),
        lines: lines.map(([text, from]) => ({ ...placeOf(from), text, mode })),
      },
    ];
  };
  const script = (name: string): Launch[] =>
    owner && scriptsOf(owner).has(name) ? [{ kind: "script", owner, name, args: [] }] : [];

  const isDeclared = !isAbsent(fieldOf(project.settings, "targets", target));
  const executor = isDeclared ? fieldOf(settings, "executor") : ABSENT;
  const commands = isDeclared
    ? [fieldOf(settings, "command"), option("command"), option("commands")].flatMap(itemsIn)
    : [];
  if (commands.length > 0) {
    const lines = commands.map((each) => (each.kind === "table" ? fieldOf(each, "command") : each));
    return task(
      pathIn(root, isAbsent(option("cwd")) ? "." : filled(option("cwd"))),
      lines.map((each) => [filled(each), each]),
    );
  }
  const name = plainText(executor)?.replace(/^@(?:nx|nrwl)\//, "");
  const withConfig = (command: string, config: ConfigValue): Launch[] =>
    task(folder, [
      [
        isAbsent(config)
          ? command
          : `${command} "${"../".repeat(folder.slice(root.length).split("/").filter(Boolean).length)}${filled(config)}"`,
        executor,
      ],
    ]);
  const runner = (command: string, flag: string, config: ConfigValue): Launch[] =>
    withConfig(isAbsent(config) ? command : `${command} ${flag}`, config);
  switch (name) {
    case undefined: {
      const own = script(target);
      const inferred = own.length > 0 ? undefined : inferredBy(repository, project, target);
      if (inferred) return task(folder, [inferred]);
      return own.length > 0 || !mayBeInferred(repository, project)
        ? own
        : unknownTarget(project, target, "a plugin");
    }
    case "nx:run-script":
      return script(filled(option("script")));
    case "nx:noop":
      return [];
    case "jest:jest":
      return runner(
        truthOfValue(option("passWithNoTests")) ? "jest --passWithNoTests" : "jest",
        "--config",
        option("jestConfig"),
      );
    case "vite:test":
    case "vitest:test":
      return runner("vitest", "--config", orElse(option("configFile"), option("config")));
    case "playwright:playwright":
      return runner("playwright test", "--config", option("config"));
    case "cypress:cypress":
      return runner("cypress run", "--config-file", option("cypressConfig"));
    case "eslint:lint":
    case "linter:eslint":
      return task(folder, [["eslint", executor]]);
    default:
      return unknownTarget(project, target, name);
  }
}

function unknownTarget({ folder }: NxProject, target: string, maker: string): Launch[] {
  const reason = `livegate does not know what ${maker} makes of the target ${target}`;
  return [{ kind: "unknown", cwd: folder, reason, mayTest: likelihoodOfTests(target) }];
}

function workspaceSettings(repository: Repository, { root }: NxProject): ConfigValue {
  const file = fileIn(root, "nx.json");
  return repository.has(file) ? configAt(repository, file) : ABSENT;
}

function pluginsOf(
  repository: Repository,
  project: NxProject,
): { name: ConfigValue; options: ConfigValue }[] {
  return itemsIn(fieldOf(workspaceSettings(repository, project), "plugins")).map((each) =>
    each.kind === "table"
      ? { name: fieldOf(each, "plugin"), options: fieldOf(each, "options") }
      : { name: each, options: ABSENT },
  );
}

/** Nx's other plugins add targets that build or lint. Anyone else's may add any. */
function mayBeInferred(repository: Repository, project: NxProject): boolean {
  return pluginsOf(repository, project).some(({ name }) => !plainText(name)?.startsWith("@nx/"));
}

function inferredBy(
  repository: Repository,
  project: NxProject,
  target: string,
): [string, ConfigValue] | undefined {
  for (const { name, options } of pluginsOf(repository, project)) {
    for (const [plugin, option, usual, configs, command] of PLUGINS) {
      const names = [
        plainText(fieldOf(options, option)) ?? usual,
        plainText(fieldOf(options, "ciTargetName")) ?? `${usual}-ci`,
      ];
      const file = configFileIn(repository, project.folder, configs);
      if (plugin.test(plainText(name) ?? "") && names.includes(target) && file !== undefined)
        return [command, { kind: "text", text: "", place: startOfFile(file) }];
    }
  }
  return undefined;
}
