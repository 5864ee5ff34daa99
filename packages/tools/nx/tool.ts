import type { ShellWord } from "#formats/shell/commands";
import { fieldOf, isAbsent, itemsIn, plainText } from "#languages/facts/config-values";
import { nameMatcher } from "#support/globs";
import { fileIn, foldersUpFrom, isWithin } from "#support/paths";
import { withDefaults } from "../environment.js";
import { envFilesOf, type Launch, type ProgramCall } from "../launch.js";
import { isSpelt, patternOf } from "../options.js";
import { RunnerLine } from "../selection/command-line.js";
import type { Tool } from "../types.js";
import { type NxProject, nxProjects, targetLaunches, targetSettings } from "./projects.js";

const GRAMMAR = {
  valued: /^(?:c|configuration|base|head|outputstyle|parallel|maxparallel|runner|files)$/,
  greedy: /^(?:[tp]|targets?|projects?|exclude)$/,
};
const OWN_COMMANDS =
  /^(?:add|connect|daemon|format.*|g|generate|graph|init|list|migrate|release|report|reset|show|sync.*|start-ci-run|fix-ci|watch)$/;

export const nx: Tool = {
  name: "Nx",
  keys: { reads: "NX_*" },
  programs: { nx: readNx },
};

function readNx(call: ProgramCall): Launch[] | undefined {
  const { repository, cwd = "" } = call;
  const line = new RunnerLine(call.args, { ...GRAMMAR, stopsAtDashes: true });
  const [first, second] = line.operands;
  // With `--target`, a computed verb can only be one of those for many projects.
  const verb =
    first && !isSpelt(first) && line.has("t", "target", "targets")
      ? { ...first, value: "run-many" }
      : first;
  const dashes = call.args.findIndex(({ value }) => value === "--");
  if (!verb || OWN_COMMANDS.test(verb.value)) return [];
  if (/^(?:exec|record)$/.test(verb.value))
    return dashes < 0 ? undefined : [{ kind: "command", words: call.args.slice(dashes + 1) }];

  const root = foldersUpFrom(cwd).find((folder) => repository.has(fileIn(folder, "nx.json"))) ?? "";
  const all = repository.memo(nxProjects, root);
  const lists = (words: ShellWord[]): string[] =>
    words.flatMap((word) => patternOf(word).split(/[, ]/));
  const [projectWords, targetWords] = [
    line.words("p", "project", "projects"),
    line.words("t", "target", "targets"),
  ];
  let [names, targets] = [lists(projectWords), lists(targetWords)];
  if (verb.value === "run") {
    const [name = "", ...parts] = patternOf(second ?? verb).split(":");
    // A target's name may hold colons, and so may be followed by a configuration's.
    targets =
      parts.length > 0 ? parts.map((_, index) => parts.slice(0, index + 1).join(":")) : [name];
    if (parts.length > 0) names = [name];
  } else if (verb.value.startsWith("affected:")) targets = [verb.value.slice("affected:".length)];
  else if (!/^(?:run-many|affected)$/.test(verb.value)) {
    targets = [patternOf(verb)];
    if (second) names = [patternOf(second)];
  }
  const isMany = /^(?:run-many|affected)/.test(verb.value);
  const here = all
    .filter(({ folder }) => isWithin(folder, cwd))
    .sort((a, b) => b.folder.length - a.folder.length);
  const excluded = lists(line.words("exclude").filter(isSpelt));
  const unwanted = all.filter((each) => excluded.length > 0 && isNamed(each, excluded));
  const picked = (
    names.length > 0
      ? all.filter((each) => isNamed(each, names))
      : isMany || !here[0]
        ? all
        : [here[0]]
  ).filter((each) => !unwanted.includes(each));
  if (picked.length === 0) return undefined;

  const isComputed = ![
    ...projectWords,
    ...targetWords,
    verb,
    ...(isMany || !second ? [] : [second]),
  ].every(isSpelt);
  const doubt = isComputed ? "its project or target is computed" : undefined;
  const environment = withDefaults(call.environment, envFilesOf(call, [".env", ".env.test"]), true);
  const seen = new Set<string>();
  const run = (project: NxProject, target: string): Launch[] => {
    if (seen.has(`${project.folder}:${target}`)) return [];
    seen.add(`${project.folder}:${target}`);
    const own = targetLaunches(repository, project, target, call.place);
    const exists = own.length > 0 || !isAbsent(fieldOf(project.settings, "targets", target));
    const needed = itemsIn(fieldOf(targetSettings(repository, project, target), "dependsOn"))
      .flatMap((each) => plainText(each) ?? [])
      .filter((name) => exists && !name.startsWith("^"));
    return [...needed.flatMap((name) => run(project, name)), ...own];
  };
  const launches = picked.flatMap((project) =>
    targets
      .flatMap((target) => targetsLike(project, target))
      .flatMap((target) => run(project, target)),
  );
  return [
    ...launches.map((launch) => ({ ...launch, environment, doubt })),
    ...unwanted.flatMap(({ owner }): Launch[] => (owner ? [{ kind: "leftOut", owner }] : [])),
  ];
}

function targetsLike({ settings, owner }: NxProject, pattern: string): string[] {
  if (!pattern.includes("*")) return [pattern];
  const own = fieldOf(settings, "targets");
  const names = [
    ...(own.kind === "table" ? own.fields.keys() : []),
    ...Object.keys(owner?.manifest.scripts ?? {}),
  ];
  return [...names, "test", "e2e"].filter(nameMatcher([pattern]));
}

/** Later patterns win, and one with `!` takes a project out. */
function isNamed({ name, folder, tags }: NxProject, patterns: readonly string[]): boolean {
  const labels = [name, name.replace(/^@.*\//, ""), folder, ...tags.map((tag) => `tag:${tag}`)];
  const last = patterns.findLast((pattern) =>
    labels.some(nameMatcher([pattern.replace(/^!/, "")])),
  );
  return last === undefined ? patterns[0]?.startsWith("!") === true : !last.startsWith("!");
}
