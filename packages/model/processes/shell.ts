// Walks a shell script, keeping track of its folder and its environment.
import { asAssignment, type ShellCommand, type ShellWord } from "#formats/shell/commands";
import { withoutWrappers } from "#formats/shell/launch";
import { modeAfter, PLAIN_SH } from "#formats/shell/modes";
import type { Place } from "#sources/facts";
import { lazy } from "#support/lazy";
import { memoizeByText } from "#support/memoize";
import { opened, type Setting, withMentions, withSettings } from "#tools/environment";
import type { Registry } from "../registry.js";
import { followCommand } from "./commands.js";
import { muffleOf, noteJudging } from "./results.js";
import { commandsOf, fileScript, resolvePath, settingOf } from "./script.js";
import { giveUp } from "./start.js";
import type { Job, Location, Process, Script, Shell } from "./types.js";
import { withAssignments, withVariables } from "./variables.js";
import { followWrites } from "./writes.js";

const FUNCTION_NAME = /(?<![\w-])[\w-]+(?=\s*\(\)\s*[{(])|(?<=\bfunction\s)[\w-]+/g;
const LOOP_VARIABLE = /\b(?:for|select|read(?: -\w+)*|mapfile(?: -t)?) +([A-Za-z_]\w*)/g;
const ALL_ARGUMENTS = /^\$(?:@|\{@\})$/;
/** PowerShell and cmd set variables in ways that the parser takes for commands. */
const OTHER_DIALECT = /\$env:|^\s*set\s+"?\w+=/im;
const TOOLCHAIN = /(?:nvm\.sh|activate|\.cargo\/env|\.bashrc|os-release)$/;

const namesIn = memoizeByText((text) => ({
  counters: Array.from(text.matchAll(LOOP_VARIABLE), ([, name = ""]) => name),
  functions: new Set(
    text.includes("()") || text.includes("function ") ? text.match(FUNCTION_NAME) : [],
  ),
}));

export function newJob({ environment }: Process, more: Partial<Job> = {}): Job {
  return { environment, allowance: 5000, losses: [], ...more };
}

/** The shell of a process, as it starts. */
export function shellOf(
  registry: Registry,
  process: Process,
  location: Location,
  job = newJob(process),
): Shell {
  const { cwd, mounts, mayHold } = location;
  const { environment } = process;
  return {
    registry,
    job,
    process,
    cwd,
    mounts,
    mayHold,
    environment,
    mode: PLAIN_SH,
    variables: new Map(),
    args: [],
    run,
  };
}

/** Adds to a process the children that a script starts. */
export function runScript(
  registry: Registry,
  process: Process,
  script: Script,
  location: Location,
): void {
  shellOf(registry, process, location).run(script);
}

function run(this: Shell, script: Script, extra: readonly ShellWord[] = []): void {
  const { text } = script;
  const commands = commandsOf(text);
  const { counters, functions } = namesIn(text);
  if (!commands || this.job.allowance-- <= 0) {
    giveUp(this, script.placeAt(0, ""), "its script is too large or too deep to follow");
    return;
  }
  if (OTHER_DIALECT.test(text))
    this.environment = withMentions(this.environment, () => text, script.placeAt(0, ""));
  noteJudging(this.job, text);
  if (counters.length > 0) {
    const place = script.placeAt(0, "");
    this.environment = withMentions(this.environment, () => counters.join(" "), place);
    this.variables = new Map([
      ...this.variables,
      ...counters.map((name) => [name, ["$_"]] as const),
    ]);
  }
  let subshell: { end: number; cwd: string | undefined } | undefined;
  for (const command of commands) {
    const { assignments, unset, words: written } = withoutWrappers(command, text);
    const start = written[0]?.start ?? assignments[0]?.start ?? 0;
    if (subshell && start >= subshell.end) [this.cwd, subshell] = [subshell.cwd, undefined];
    if (/\(\s*$/.test(text.slice(Math.max(0, start - 40), start)))
      subshell ??= { end: closingBracket(text, start), cwd: this.cwd };

    const settings = [
      ...unset.map(unsetting),
      ...assignments.map((each) => settingOf(script, each)),
    ];
    const place = script.placeAt(start, /^[\w./-]*/.exec(text.slice(start, start + 80))?.[0] ?? "");
    const words = written.flatMap((word) =>
      ALL_ARGUMENTS.test(word.value) && command.inFunction === undefined
        ? this.args
        : withVariables(this.variables, word, text),
    );
    // A variable of the shell's own reaches a program only if it is exported, now or later.
    if (written.length === 0) {
      this.environment = withSettings(this.environment, settings, true);
      this.variables = withAssignments(this.variables, assignments, command.conditional);
    } else if (!changesShell(this, script, command, words, place)) {
      // A function's body is among the commands already, but it may run its arguments, unless
      // they start with a sentence.
      const own = functions.has(words[0]?.value ?? "")
        ? words.slice(text.includes('"$@"') && !/\s/.test(words[1]?.value ?? "") ? 1 : Infinity)
        : words;
      const environment = withSettings(this.environment, settings);
      const now = {
        ...this,
        environment,
        isConditional: this.isConditional === true || command.conditional,
      };
      followCommand(
        { ...now, muffle: lazy(() => muffleOf(now, script, command, place)) },
        script,
        command === commands.at(-1) ? [...own, ...extra] : own,
        place,
      );
    }
    followWrites(this, script, command, place);
    this.mode = modeAfter(
      this.mode,
      written.map(({ value }) => value),
    );
  }
}

function unsetting(key: string): Setting {
  return { key, supply: { state: "unset" } };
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
  place: Place,
): boolean {
  const operands = words.slice(1).filter(({ value }) => !/^-./.test(value));
  const first = operands[0]?.value ?? "~";
  switch (words[0]?.value) {
    case "cd":
    case "pushd":
    case "popd":
      shell.cwd = first === "-" ? undefined : resolvePath(shell, first);
      return true;
    case "local":
    case "readonly":
      shell.variables = withAssignments(
        shell.variables,
        operands.map(
          (word) =>
            asAssignment(word, script.text) ?? {
              ...word,
              name: word.value,
              nameStart: 0,
              value: "$_",
            },
        ),
        conditional,
      );
      return true;
    case "export":
    case "declare": {
      const assignments = operands.flatMap((word) => asAssignment(word, script.text) ?? []);
      const settings = assignments.map((each) => settingOf(script, each));
      shell.variables = withAssignments(shell.variables, assignments, conditional);
      const isComputed = operands.some((word) => !word.fixed && !asAssignment(word, script.text));
      const environment = withSettings(shell.environment, settings, conditional);
      shell.environment = isComputed
        ? opened(environment, "a script exports computed names", place)
        : environment;
      return true;
    }
    case "unset": {
      const settings = operands.map(({ value }) => unsetting(value));
      shell.environment = withSettings(shell.environment, settings, conditional);
      return true;
    }
    case "eval":
      shell.environment = opened(shell.environment, "a script evaluates computed text", place);
      followCommand(shell, script, words, place);
      return true;
    case "source":
    case ".":
      source(shell, first, place);
      return true;
    default:
      return false;
  }
}

const sourcing = new Set<string>();

function source(shell: Shell, written: string, place: Place): void {
  const file = resolvePath(shell, written);
  if (file === undefined || !shell.registry.has(file)) {
    if (TOOLCHAIN.test(written)) return;
    const reason = "a script sources a file that is not committed";
    shell.environment = opened(shell.environment, reason, place);
    // A script may set the shell's options. An env file does not.
    if (!/env\b/.test(written)) shell.mode = { ...shell.mode, dialect: "unknown" };
  } else if (!sourcing.has(file)) {
    sourcing.add(file);
    try {
      shell.run(fileScript(shell.registry, file));
    } finally {
      sourcing.delete(file);
    }
  }
}
