// Follows package scripts, as a package manager or Turborepo runs them.
import type { ShellWord } from "#formats/shell/commands";
import type { Place } from "#sources/facts";
import { nameMatcher } from "#support/globs";
import { lazy } from "#support/lazy";
import { Lines } from "#support/lines";
import { fileIn } from "#support/paths";
import { type Invocation, isChore, type Selection, speaksOfTests } from "#tools/invocations";
import { allPackages, type Package } from "#tools/npm/packages";
import type { Registry } from "../registry.js";
import { followCommand, giveUp } from "./commands.js";
import { followFile } from "./programs.js";
import { followScript, MAX_NESTING, type Shell } from "./shell.js";
import { Turbo } from "./turbo.js";
import { joinPath, scriptsOf, selectPackages } from "./workspace.js";

type Of<Kind> = Extract<Invocation, { kind: Kind }>;

export function followPackageScript(
  shell: Shell,
  owner: Package,
  name: string,
  extra: readonly ShellWord[] = [],
): void {
  for (const each of [`pre${name}`, name, `post${name}`]) {
    const text = scriptsOf(owner).get(each);
    const id = `${owner.folder}#${each}`;
    if (text === undefined || shell.trail.includes(id) || isOnlyChore(each, text)) continue;
    const inner = { ...shell, cwd: owner.folder, trail: [...shell.trail, id] };
    const spotAt = lazy(() => scriptSpot(shell.job.registry, owner, each));
    if (inner.trail.length > MAX_NESTING) giveUp(inner, true);
    else followScript(inner, { text, spotAt }, each === name ? extra : []);
  }
}

/** Building and linting are most of what CI does, and following them would be most of our work. */
function isOnlyChore(name: string, text: string): boolean {
  return isChore(name) && !speaksOfTests(text) && !/\.env\b/.test(text);
}

function scriptSpot(registry: Registry, { folder }: Package, name: string): Place {
  const file = fileIn(folder, "package.json");
  const text = registry.saved.text(file) ?? "";
  const quoted = JSON.stringify(name);
  const start = Math.max(0, text.indexOf(`${quoted}:`, text.indexOf('"scripts"')));
  return { file, ...new Lines(text.slice(0, start)).span(start, start + quoted.length) };
}

export function foldersFor(shell: Shell, selection: Selection = {}): (string | undefined)[] {
  const cwd = joinPath(shell.cwd, selection.folder ?? ".");
  if (!selection.filters) return [selection.atRoot ? "" : cwd];
  return selectPackages(shell.job.registry, cwd ?? "", selection).map(({ folder }) => folder);
}

export function followScripts(shell: Shell, invocation: Of<"scripts">, at: () => Place): void {
  const { names, selection, extra, otherwise } = invocation;
  const { registry } = shell.job;
  const cwd = joinPath(shell.cwd, selection.folder ?? ".");
  const packages =
    cwd === undefined ? allPackages(registry) : selectPackages(registry, cwd, selection);
  const isWanted = nameMatcher(names);
  let followed = false;
  for (const owner of packages) {
    for (const name of [...scriptsOf(owner).keys()].filter(isWanted)) {
      followPackageScript(shell, owner, name, extra);
      followed = true;
    }
  }
  if (followed || names.every(isChore)) return;
  const file = names.find((name) => /\.[cm]?[jt]sx?$/.test(name));
  if (file !== undefined) followFile(shell, { kind: "file", path: file, words: extra }, at);
  else if (otherwise && !names.some((name) => /^test|:/.test(name))) {
    for (const folder of foldersFor(shell, selection)) {
      followCommand({ ...shell, cwd: folder }, otherwise, at);
    }
  } else giveUp(shell, names.some(speaksOfTests));
}

export function followTurbo(shell: Shell, { names, selection, extra, envMode }: Of<"turbo">): void {
  const { registry } = shell.job;
  const cwd = joinPath(shell.cwd, selection.folder ?? ".") ?? "";
  const turbo = Turbo.around(registry, cwd);
  const all = allPackages(registry);
  const seen = new Set<string>();
  const run = (task: string, packages: readonly Package[], passed: readonly ShellWord[]): void => {
    const [, only, pattern = ""] = /^\^?(?:(.*)#)?(.*)$/.exec(task) ?? [];
    const isWanted = nameMatcher([pattern]);
    const owners =
      only === undefined
        ? packages
        : all.filter((each) => (each.folder === "" ? "//" : each.name) === only);
    for (const owner of owners) {
      const scripts = [...scriptsOf(owner).keys()].filter(isWanted);
      for (const name of scripts.length > 0 ? scripts : [pattern]) {
        if (isOnlyChore(name, scriptsOf(owner).get(name) ?? "")) continue;
        if (seen.has(`${owner.folder}#${name}`)) continue;
        seen.add(`${owner.folder}#${name}`);
        for (const needed of turbo?.dependenciesOf(name, owner) ?? []) {
          if (!isChore(needed.replace(/^\^|.*#/, "")))
            run(needed, needed.startsWith("^") ? members : [owner], []);
        }
        if (scripts.length === 0) continue;
        const environment = turbo?.filter(shell.environment, name, owner, envMode);

        followPackageScript(
          { ...shell, environment: environment ?? shell.environment },
          owner,
          name,
          passed,
        );
      }
    }
  };
  const members = all.length === 1 ? all : all.filter(({ folder }) => folder !== "");
  const isFiltered = selection.filters !== undefined && selection.filters.length > 0;
  const selected = isFiltered ? selectPackages(registry, cwd, selection) : members;
  for (const name of names) {
    run(name, selected, extra);
    if (turbo?.hasRootTask(name)) run(`//#${name}`, [], extra);
  }
}
