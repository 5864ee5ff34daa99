// Walks a shell script, keeping track of its folder and its environment.
import { functionsIn } from "#formats/ci/idle";
import {
  asAssignment,
  parseShell,
  type ShellAssignment,
  type ShellCommand,
  type ShellWord,
} from "#formats/shell/commands";
import { launchOf } from "#formats/shell/launch";
import { unlessUnreadable } from "#formats/unreadable";
import { type Place, startOfFile } from "#sources/facts";
import { memoizeByText } from "#support/memoize";
import { baseName } from "#support/paths";
import { isChore } from "#tools/invocations";
import type { Registry } from "../registry.js";
import { textOf } from "../texts.js";
import { followCommand, giveUp } from "./commands.js";
import {
  ANYTHING,
  type Environment,
  type Setting,
  supplyOf,
  withMentions,
  withSettings,
} from "./environment.js";
import type { Run } from "./runs.js";
import { joinPath } from "./workspace.js";
import { followWrites } from "./writes.js";

/** How deeply scripts may call one another. */
export const MAX_NESTING = 16;

/** What the commands of one job share. */
export interface Job {
  registry: Registry;
  runs: Run[];
  /** What the next step starts with. */
  environment: Environment;
  /** How many more scripts may be followed. */
  allowance: number;
}

/** The state of one shell. */
export interface Shell {
  job: Job;
  /** Undefined once it is lost track of. */
  cwd: string | undefined;
  environment: Environment;
  /** The CI step that it belongs to. */
  step: Place;
  /** The scripts that are being followed, outermost first: a path, or `folder#name`. */
  trail: readonly string[];
}

export interface Script {
  text: string;
  /** The place in the repository of an offset into `text`. */
  spotAt(offset: number): Place;
}

const commandsOf = memoizeByText((text) => unlessUnreadable(() => parseShell(text).commands));

export function newJob(registry: Registry, environment: Environment): Job {
  return { registry, runs: [], environment, allowance: 5000 };
}

/** A script whose lines are those of a file, from `at` on. */
export function scriptAt(at: Place, source: string): Script {
  const text = source.replaceAll("\r\n", "\n");
  const spotAt = (offset: number): Place => {
    const below = text.slice(0, offset).split("\n").length - 1;
    return { ...at, line: at.line + below };
  };
  return { text, spotAt };
}

/** Changes `shell` as the script would. `extra` is added to its last command. */
export function followScript(shell: Shell, script: Script, extra: readonly ShellWord[] = []): void {
  const { text } = script;
  const commands = shell.job.allowance-- > 0 ? commandsOf(text) : undefined;
  // PowerShell and cmd set variables in ways that the parser takes for commands.
  if (!commands || /\$env:|^\s*set\s+"?\w+=/im.test(text)) {
    shell.environment = withMentions(shell.environment, () => text);
  }
  if (!commands) giveUp(shell, true);
  const functions = functionsIn(text);
  let subshell: { end: number; cwd: string | undefined } | undefined;
  for (const command of commands ?? []) {
    const { assignments, words } = launchOf(command, text);
    const [first] = words;
    const start = first?.start ?? assignments[0]?.start ?? 0;
    if (subshell && start >= subshell.end) [shell.cwd, subshell] = [subshell.cwd, undefined];
    if (/\(\s*$/.test(text.slice(Math.max(0, start - 40), start))) {
      subshell ??= { end: closingBracket(text, start), cwd: shell.cwd };
    }
    const settings = assignments.map((assignment) => settingOf(script, assignment));
    // A variable of the shell's own reaches a program only if it is exported, now or later.
    if (!first) shell.environment = withSettings(shell.environment, settings, true);
    else if (!changesShell(shell, script, command, words) && !functions.has(first.value)) {
      const environment = withSettings(shell.environment, settings);
      const all = command === commands?.at(-1) ? [...words, ...extra] : words;
      followCommand({ ...shell, environment }, all, () => script.spotAt(start));
    }
    followWrites(shell, script, command);
  }
}

/** Whether the script is, or was started by, one that is named for a chore such as building. */
export function isDoingChore({ trail }: Shell): boolean {
  const name = trail.at(-1) ?? "";
  return isChore(name.includes("#") ? name.slice(name.indexOf("#") + 1) : baseName(name));
}

export function fileScript(registry: Registry, file: string): Script {
  return scriptAt(startOfFile(file), textOf(registry, file));
}

export function settingOf(
  script: Script,
  { name, value, fixed, nameStart }: ShellAssignment,
): Setting {
  return { key: name, supply: supplyOf(fixed ? value : undefined, script.spotAt(nameStart)) };
}

function closingBracket(text: string, start: number): number {
  let depth = 1;
  for (const { 0: bracket, index } of text.slice(start).matchAll(/[()]/g)) {
    depth += bracket === "(" ? 1 : -1;
    if (depth === 0) return start + index;
  }
  return text.length;
}

/** Carries out the commands that act on the shell itself. */
function changesShell(
  shell: Shell,
  script: Script,
  { conditional }: ShellCommand,
  words: readonly ShellWord[],
): boolean {
  const operands = words.slice(1).filter(({ value }) => !/^-./.test(value));
  switch (words[0]?.value) {
    case "cd":
    case "pushd":
      shell.cwd =
        operands[0]?.value === "-" ? undefined : joinPath(shell.cwd, operands[0]?.value ?? "~");
      return true;
    case "popd":
      shell.cwd = undefined;
      return true;
    case "export":
    case "declare": {
      const assigned = operands.flatMap((word) => asAssignment(word, script.text) ?? []);
      const settings = assigned.map((assignment) => settingOf(script, assignment));
      const isComputed = operands.some((word) => !word.fixed && !asAssignment(word, script.text));
      shell.environment = isComputed
        ? ANYTHING
        : withSettings(shell.environment, settings, conditional);
      return true;
    }
    case "unset": {
      const settings = operands.map(({ value }): Setting => ({
        key: value,
        supply: { state: "unset" },
      }));
      shell.environment = withSettings(shell.environment, settings, conditional);
      return true;
    }
    case "eval":
      shell.environment = ANYTHING;
      giveUp(shell, false);
      return true;
    case "source":
    case ".":
      source(shell, operands[0]?.value ?? "");
      return true;
    default:
      return false;
  }
}

function source(shell: Shell, written: string): void {
  const { registry } = shell.job;
  const file = joinPath(shell.cwd, written);
  if (file === undefined || !registry.has(file)) {
    const isToolchain = /(?:nvm\.sh|activate|\.cargo\/env|\.bashrc|os-release)$/.test(written);
    if (!isToolchain) shell.environment = ANYTHING;
  } else if (!shell.trail.includes(file)) {
    const inner = { ...shell, trail: [...shell.trail, file] };
    followScript(inner, fileScript(registry, file));
    shell.environment = inner.environment;
  }
}
