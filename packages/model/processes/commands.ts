// Asks a command's tool what it starts, and makes processes of the answer.
import type { ShellWord } from "#formats/shell/commands";
import { programOf } from "#formats/shell/launch";
import { modeOfInterpreter } from "#formats/shell/modes";
import type { Place } from "#sources/facts";
import { baseName, folderOf } from "#support/paths";
import { launchesOf, launchOfOutput } from "#tools/all";
import {
  CLOSED,
  type Environment,
  isGiven,
  opened,
  withMentions,
  withOverrides,
} from "#tools/environment";
import {
  type Launch,
  type Likelihood,
  likelihoodOfTests,
  type ProgramCall,
  speaksOfTests,
} from "#tools/launch";
import { type Package, packageOf } from "#tools/npm/packages";
import { runsHooks, scriptMode } from "#tools/npm/script-shell";
import { scriptsOf } from "#tools/npm/workspaces";
import { isFolder } from "../folders.js";
import { childrenStartedBy } from "../keys/scripts.js";
import { sourceOf } from "../modules/resolver.js";
import {
  childEnvironment,
  importsRunner,
  isShellFile,
  isStandaloneTest,
  standaloneRun,
} from "./entries.js";
import { codeOfImage } from "./images.js";
import { noteCheck } from "./results.js";
import {
  fileScript,
  innerScript,
  packageScript,
  resolvePath,
  SCRIPT_FOLDER,
  scriptIn,
} from "./script.js";
import { enter, type LaunchOf, startApp, startProgram, startTests, startUnknown } from "./start.js";
import { defer, rootOf } from "./tree.js";
import type { Code, Muffle, Script, Shell } from "./types.js";
import { noteExports } from "./writes.js";

export function followCommand(
  shell: Shell,
  script: Script,
  words: readonly ShellWord[],
  place: Place,
): void {
  const [first, ...args] = words;
  if (!first) return;
  const { registry, cwd, environment } = shell;
  // A package's own entry file stands for its program.
  const installed = /node_modules\/(\w[\w-]*)\/(?:.*\/)?(?:cli|bin|index)\.[cm]?js$/.exec(
    first.value,
  )?.[1];
  const program = (installed ?? programOf(first)).replace(/@[^@]*$|\.(?:[cm]?js|cmd)$/, "");
  const resolve = (written: string): string | undefined => resolvePath(shell, written);
  const isOwnFile =
    first.value.includes("/") &&
    !/node_modules\/|^@|env\/(?:bin|Scripts)\//.test(first.value) &&
    (!first.value.startsWith("/") || resolve(first.value) !== undefined);
  const launches: Launch[] = isOwnFile
    ? first.value.endsWith(".py")
      ? launchesOf(callIn(shell, "python", words, place))
      : [{ kind: "file", path: first.value, args }]
    : launchesOf(callIn(shell, program, args, place));

  const isHere = cwd === undefined || isFolder(registry, cwd);
  const elsewhere = isHere ? undefined : "it is run in a folder that is not among the project's";
  for (const launch of launches) {
    const inner = {
      ...shell,
      cwd: "cwd" in launch ? launch.cwd : cwd,
      environment: launch.environment ?? environment,
      doubt: shell.doubt ?? launch.doubt ?? elsewhere,
      // A computed word may pick any of the scripts.
      ...(launch.kind === "script" && args.some(({ fixed }) => !fixed) && { isConditional: true }),
    };
    // An option that is not understood may set what it names.
    const named = (): Shell => ({
      ...inner,
      environment: withMentions(
        inner.environment,
        () => args.map(({ value }) => value).join(" "),
        place,
      ),
    });
    switch (launch.kind) {
      case "command":
        followCommand(inner, script, launch.words, place);
        break;
      case "shell":
        ({ ...inner, mode: launch.mode }).run(innerScript(script, launch.script));
        break;
      case "script":
        if (environment !== shell.job.byHand || launch.args.length > 0)
          followPackageScript(inner, {
            ...launch,
            args: launch.args.map((word) => ({ from: place, ...word })),
          });
        break;
      case "task":
        followTask(inner, launch);
        break;
      case "check":
        noteCheck(shell, launch.name, place);
        break;
      case "nothing":
        noteCheck(inner, program, place, launch.why);
        break;
      case "leftOut":
        (shell.process.leftOut ??= []).push(launch.owner);
        break;
      case "file":
        followFile(inner, launch, place);
        break;
      case "container":
        followContainer(shell, script, launch, place);
        break;
      case "tests":
        startTests(named(), program, place, launch);
        break;
      case "unknown":
        for (const file of args.map(({ value }) => resolve(value) ?? ""))
          if (registry.has(file)) noteExports(shell, file, place);
        if (launch.app) startApp(inner, program, place, launch);
        else startUnknown(named(), program, place, launch.reason, launch.mayTest, launch.isPython);
    }
  }
}

export function scriptName({ name, folder }: Package, script: string, kind = "script"): string {
  return folder === "" ? `${kind} ${script}` : `${kind} ${script} of ${name ?? folder}`;
}

function followPackageScript(
  shell: Shell,
  { owner, name, args, isTask, isSpare }: LaunchOf<"script">,
): void {
  const kind = isTask ? "task" : "script";
  const mode = scriptMode(shell.registry);
  for (const each of runsHooks(shell.registry) ? [`pre${name}`, name, `post${name}`] : [name]) {
    const text = scriptsOf(owner).get(each);
    if (text === undefined) continue;
    const { script, place } = packageScript(shell.registry, owner, each, text);
    const inner = enter(shell, { kind, name: scriptName(owner, each, kind), place, isSpare });
    if (!inner) continue;
    const follow = (job = shell.job): void => {
      ({ ...inner, job, mode, cwd: owner.folder, args: [] }).run(script, each === name ? args : []);
    };
    // Building and linting are most of what CI does, and following them would be most of our work.
    if (likelihoodOfTests(each) || speaksOfTests(text) || /env\b/i.test(text)) follow();
    else
      defer(inner.process, () => {
        follow({ ...shell.job });
      });
  }
}

function followTask(shell: Shell, { name, place, lines }: LaunchOf<"task">): void {
  const inner = enter(shell, { kind: "task", name, place });
  for (const { file, text, mode, isOptional, ...span } of lines) {
    const script = scriptIn(shell.registry, file, span, text);
    const muffle = (): Muffle | undefined =>
      isOptional ? { kind: "ignored", place: script.placeAt(0, "") } : undefined;
    if (inner) ({ ...inner, mode, muffle, args: [] }).run(script);
  }
}

function followFile(shell: Shell, launch: LaunchOf<"file">, place: Place): void {
  const { registry } = shell;
  const { path, args, mode, file: written = resolvePath(shell, path) } = launch;
  const file = written === undefined ? undefined : sourceOf(registry, written);
  if (file === undefined) {
    followOutput(shell, path, written, place);
    return;
  }
  const code: Code = { kind: "file", file };
  if (isShellFile(registry, file)) {
    const inner = enter(shell, { kind: "script", name: `script ${file}`, place, code });
    const mounts = [...shell.mounts, { target: SCRIPT_FOLDER, source: folderOf(file) }];
    const script = fileScript(registry, file);
    // A shell that is named reads no shebang.
    const own = mode ?? modeOfInterpreter(/^#!(.*)/.exec(script.text)?.[1] ?? "sh");
    if (inner) ({ ...inner, mounts, args, mode: own }).run(script);
    return;
  }
  noteExports(shell, file, place);
  if (isStandaloneTest(registry, file)) {
    startTests(shell, file, place, standaloneRun(registry, file, shell.cwd, place));
    return;
  }
  const inner = enter(shell, { kind: "program", name: file, place, code });
  if (inner) followChildren(inner, file, args);
}

/** A file that is not committed was most likely built from the package that holds it. */
function followOutput(shell: Shell, path: string, file: string | undefined, place: Place): void {
  const { registry, environment, mounts } = shell;
  const origins = [file ?? "", ...mounts.map(({ source }) => source)];
  const launch = launchOfOutput(callIn(shell, path, [], place), origins);
  if (launch?.kind === "unknown") {
    const inner = { ...shell, cwd: launch.cwd, environment: launch.environment ?? environment };
    startApp(inner, path, place, launch);
    return;
  }
  const mayTest = likelihoodOfTests(
    baseName(path),
    /\.(?:[cm]?js|py)$/.test(path) ? "possibly" : "opaque",
  );
  const isDeployed = file !== undefined && rootOf(shell.process).kind === "service";
  const cwd = (isDeployed && packageOf(registry, file)?.folder) || shell.cwd;
  startUnknown({ ...shell, cwd }, path, place, `${path} is not among the project's files`, mayTest);
}

function callIn(
  shell: Shell,
  program: string,
  args: readonly ShellWord[],
  place: Place,
): ProgramCall {
  const { registry: repository, cwd, environment, mode, mayHold } = shell;
  const resolve = (written: string): string | undefined => resolvePath(shell, written);
  return { repository, program, args, place, cwd, environment, mode, resolve, mayHold };
}

/** What a program of the project's starts in its turn. */
function followChildren(shell: Shell, file: string, args: readonly ShellWord[]): void {
  const { registry, process } = shell;
  const given = args.map(({ value }) => value);
  const name = [baseName(file), ...given.filter((word) => !word.startsWith("-"))].join(" ");
  const unseen = (mayTest: Likelihood | undefined): void => {
    const environment = withMentions(
      shell.environment,
      () => [registry.text(file), ...given].join(" "),
      process.place,
    );
    const reason = `livegate does not follow what ${file} starts`;
    if (mayTest)
      startUnknown({ ...shell, environment }, `a child of ${file}`, process.place, reason, mayTest);
  };
  if (!registry.hasMark(file, "script") || importsRunner(registry, file))
    unseen(likelihoodOfTests(name, registry.hasMark(file, "script") ? "likely" : "possibly"));
  for (const child of childrenStartedBy(registry, file)) {
    const location = { ...shell, mounts: [{ target: "/", source: "" }] };
    const cwd = resolvePath(location, child.cwd ?? ".");
    const inner = {
      ...location,
      cwd,
      isConditional: true,
      mode: { dialect: "unknown" } as const,
      environment: childEnvironment(registry, shell.environment, child),
    };
    const script: Script = {
      text: child.words.join(" ").replaceAll("*", "$_"),
      placeAt: () => child,
    };
    const words = child.words.map((value) => ({
      value: value.replaceAll("*", "${_}"),
      fixed: !value.includes("*"),
      start: 0,
      end: 0,
    }));
    if (script.text.startsWith("$")) unseen(likelihoodOfTests(name));
    else if (child.isShell) inner.run(script);
    else followCommand(inner, script, words, child);
  }
}

/** A container has its own environment, and none of the shell's. */
function followContainer(
  shell: Shell,
  script: Script,
  launch: LaunchOf<"container">,
  place: Place,
): void {
  const { files, service, image, words, mayTest, environment: added = CLOSED } = launch;
  const known =
    service === undefined
      ? undefined
      : shell.job.service?.(files.length > 0 ? files : (shell.cwd ?? ""), service);
  const reason = "livegate does not know this container's environment";
  const own = withOverrides(known?.process.environment ?? opened(CLOSED, reason, place), added);
  const environment: Environment = (key) => {
    const given = shell.environment(key).find(isGiven);
    const isLeftOut = known && given && own(key).every(({ state }) => state === "unset");
    return isLeftOut
      ? [{ state: "removed", by: "the container", place: known.process.place, given }]
      : own(key);
  };
  const { cwd, mounts = [], mayHold } = known ?? {};
  const inner = { ...shell, cwd, mounts, mayHold, environment };
  const code = image === undefined ? undefined : codeOfImage(shell.registry, image);
  if (words.length > 0) followCommand(inner, script, words, place);
  else if (code?.kind === "foreign") startProgram(inner, code.name, place, code);
  else startUnknown(inner, "a container", place, reason, mayTest);
}
