// Follows one command, through package scripts and launchers, to the test runners that it starts.
import type { ShellWord } from "#formats/shell/commands";
import type { Place } from "#sources/facts";
import { invocationOf } from "#tools/invocations";
import {
  ANYTHING,
  envFile,
  type Environment,
  UNSET,
  withDefaults,
  withMentions,
} from "./environment.js";
import { withOtherLaunchers } from "./other-launchers.js";
import { followFile } from "./programs.js";
import { addRunner } from "./runners.js";
import { followScript, isDoingChore, type Shell } from "./shell.js";
import { foldersFor, followScripts, followTurbo } from "./tasks.js";
import { joinPath, packageAround, scriptsOf } from "./workspace.js";

/** `at` gives where the command is written. */
export function followCommand(outer: Shell, words: readonly ShellWord[], at: () => Place): void {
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

function withEnvFiles(shell: Shell, paths: readonly string[]): Shell {
  const { registry } = shell.job;
  const environment = paths.reduce((base: Environment, written) => {
    const file = joinPath(shell.cwd, written);
    if (file === undefined) return ANYTHING;
    return registry.has(file) ? withDefaults(base, envFile(registry, file)) : base;
  }, shell.environment);
  return { ...shell, environment };
}

/** An argument of `sh -c`, `concurrently` and their like. */
function followInline(shell: Shell, text: string, at: () => Place): void {
  const name = text.replace(/^(?:npm|pnpm|yarn|bun):/, "");
  const owner = packageAround(shell.job.registry, shell.cwd ?? "");
  if (name !== text || (owner && scriptsOf(owner).has(name))) {
    followScripts(shell, { kind: "scripts", names: [name], selection: {}, extra: [] }, at);
  } else followScript({ ...shell }, { text, spotAt: at });
}
