// Follows one command, through package scripts and launchers, to the test runners that it starts.
import { invocationOf, isChore, speaksOfTests } from "#facts/ci-jobs/invocations";
import type { Invocation, Selection } from "#facts/ci-jobs/invocations";
import { patternOf, readOptions } from "#facts/ci-jobs/options";
import { isScript } from "#facts/script/parse";
import type { ShellWord } from "#facts/shell/commands";
import { allPackages, type Package } from "#registry/imports/packages";
import type { Registry } from "#registry/types";
import { lazy } from "#support/lazy";
import { nameMatcher } from "#support/globs";
import { Lines } from "#support/lines";
import { ANYTHING, envFile, UNSET, withDefaults, withMentions } from "../environment.js";
import type { Environment, Spot } from "../environment.js";
import { withOtherLaunchers } from "./other-launchers.js";
import { fileScript, followScript, isDoingChore, type Shell } from "./shell.js";
import { Turbo } from "./turbo.js";
import {
  fileIn,
  isWithin,
  joinPath,
  packageAround,
  scriptsOf,
  selectPackages,
} from "./workspace.js";

type Of<Kind> = Extract<Invocation, { kind: Kind }>;

const MAX_NESTING = 16;
const ROOT_OPTIONS = ["--root", "--rootDir", "--dir", "--config", "-c", "--project", "--projects"];
const SWITCHES =
  /^--(?:run|ci|coverage|test|runInBand|passWithNoTests|silent|verbose|exit|no-.*)$|=/;
const STARTS_PROCESSES =
  /child_process|\bexeca\b|\bzx\b|tinyexec|vitest\/node|node:test|runCLI|Mocha/;

/** `at` gives where the command is written. */
export function followCommand(outer: Shell, words: readonly ShellWord[], at: () => Spot): void {
  const invocation = invocationOf(words);
  const shell = "envFiles" in invocation ? withEnvFiles(outer, invocation.envFiles ?? []) : outer;
  const named = (): Shell => ({
    ...shell,
    environment: withMentions(shell.environment, () => words.map(({ value }) => value).join(" ")),
  });
  switch (invocation.kind) {
    case "nothing":
      break;
    case "runner":
      addRunner(named(), invocation);
      break;
    case "scripts":
      followScripts(shell, invocation, at);
      break;
    case "turbo":
      followTurbo(shell, invocation);
      break;
    case "exec":
      for (const cwd of foldersFor(shell, invocation.selection)) {
        followCommand({ ...shell, cwd }, invocation.words, at);
      }
      break;
    case "secrets":
      followCommand({ ...shell, environment: ANYTHING }, invocation.words, at);
      break;
    case "shell":
      for (const { value } of invocation.scripts) followInline(shell, value, at);
      break;
    case "file":
      followFile(shell, invocation, at);
      break;
    case "container": {
      const { environment } = named();
      giveUp({ ...shell, environment: (key) => [...environment(key), ...UNSET] }, true);
      break;
    }
    case "unknown":
      giveUp(named(), invocation.likely);
  }
}

/** Records a command that cannot be followed. It may run any test, and set more on the way. */
export function giveUp(shell: Shell, likely: boolean): void {
  if (isDoingChore(shell)) return;
  const { job, step, cwd = "", trail } = shell;
  const folder = packageAround(job.registry, cwd)?.folder ?? "";
  const environment = withOtherLaunchers(job.registry, shell.environment);
  const isLikely = likely || /#.*test/.test(trail.at(-1) ?? "");
  job.runs.push({ folder, environment, at: step, ...(!isLikely && { doubtful: true }) });
}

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

function scriptSpot(registry: Registry, { folder }: Package, name: string): Spot {
  const file = fileIn(folder, "package.json");
  const text = registry.saved.text(file) ?? "";
  const quoted = JSON.stringify(name);
  const start = Math.max(0, text.indexOf(`${quoted}:`, text.indexOf('"scripts"')));
  return { file, ...new Lines(text.slice(0, start)).span(start, start + quoted.length) };
}

function withEnvFiles(shell: Shell, paths: readonly string[]): Shell {
  const { registry } = shell.job;
  const environment = paths.reduce((base: Environment, written) => {
    const file = joinPath(shell.cwd, written);
    if (file === undefined) return ANYTHING;
    return registry.has(file) ? withDefaults(base, envFile(registry, file)) : base;
  }, shell.environment);
  return { ...shell, environment };
}

function addRunner({ job, cwd, environment, step }: Shell, { runner, words }: Of<"runner">): void {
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

function foldersFor(shell: Shell, selection: Selection = {}): (string | undefined)[] {
  const cwd = joinPath(shell.cwd, selection.folder ?? ".");
  if (!selection.filters) return [selection.atRoot ? "" : cwd];
  return selectPackages(shell.job.registry, cwd ?? "", selection).map(({ folder }) => folder);
}

function followScripts(shell: Shell, invocation: Of<"scripts">, at: () => Spot): void {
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

function followTurbo(shell: Shell, { names, selection, extra, envMode }: Of<"turbo">): void {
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

/** An argument of `sh -c`, `concurrently` and their like. */
function followInline(shell: Shell, text: string, at: () => Spot): void {
  const name = text.replace(/^(?:npm|pnpm|yarn|bun):/, "");
  const owner = packageAround(shell.job.registry, shell.cwd ?? "");
  if (name !== text || (owner && scriptsOf(owner).has(name))) {
    followScripts(shell, { kind: "scripts", names: [name], selection: {}, extra: [] }, at);
  } else followScript({ ...shell }, { text, spotAt: at });
}

function followFile(shell: Shell, { path, words }: Of<"file">, at: () => Spot): void {
  const { registry } = shell.job;
  const file = joinPath(shell.cwd, path) ?? "";
  const inner = { ...shell, trail: [...shell.trail, path.replace("#", "")] };
  if (/\.[cm]?[jt]s$/.test(path) && (isDoingChore(shell) || isDoingChore(inner))) return;
  const text = registry.has(file) ? registry.text(file) : undefined;
  if (text === undefined) {
    if (!isDoingChore(shell)) giveUp(inner, !/\.[cm]?js$/.test(path) || speaksOfTests(path));
  } else if (/\.(?:ba|z)?sh$/.test(file) || /^#!.*\b(?:ba|z)?sh\b/.test(text)) {
    if (shell.trail.includes(file) || shell.trail.length > MAX_NESTING) return;
    const script = { ...shell, trail: [...shell.trail, file] };
    followScript(script, fileScript(registry, file));
    // A script that ends by running its arguments.
    if (/^\s*(?:exec\s+)?"?\$(?:@|\{@\})/m.test(text))
      followCommand({ ...script, cwd: shell.cwd }, words, at);
  } else if (
    /[._-](?:test|spec)\.[^/]+$|(?:^|\/)test\.[^/]+$/.test(file) &&
    !STARTS_PROCESSES.test(text.replaceAll("node:test", ""))
  ) {
    shell.job.runs.push({
      folder: "",
      paths: [file],
      environment: shell.environment,
      at: shell.step,
    });
  } else if (!isDoingChore(shell) && (STARTS_PROCESSES.test(text) || !isScript(file, text))) {
    const given = words.map(({ value }) => value).join(" ");
    const environment = withMentions(shell.environment, () => `${text} ${given}`);
    const startsRunner =
      /["'`\s](?:vitest|jest|mocha|playwright|cypress|--test|(?:npm|pnpm|yarn)(?: run)? test)\b/;
    giveUp({ ...inner, environment }, speaksOfTests(`${file} ${given}`) || startsRunner.test(text));
  }
}
