import { baseName } from "#support/paths";
import {
  asAssignment,
  type ShellAssignment,
  type ShellCommand,
  type ShellWord,
} from "./commands.js";

/** Programs that run the rest of their arguments, each with its options that take a value. */
const WRAPPERS = new Map<string, readonly string[]>([
  ["env", ["-u", "--unset", "-C", "--chdir"]],
  ["cross-env", []],
  ["cross-env-shell", []],
  ["sudo", ["-u", "-g", "--user"]],
  ["exec", ["-a"]],
  ["command", []],
  ["nohup", []],
  ["time", []],
]);
const ENV_SETTERS = new Set(["env", "cross-env", "cross-env-shell"]);

export interface BareCommand {
  /** What the program's environment gains. */
  assignments: ShellAssignment[];
  /** The names that `env -u` takes out of it. */
  unset: string[];
  /** The program and its arguments. */
  words: ShellWord[];
}

export function programOf(word: ShellWord | undefined): string {
  return baseName(word?.value ?? "");
}

/**
 * Sees through `A=1 env B=2 cross-env C=3 program`, also behind a runner such as `npx` or
 * `dotenv --`, whose own words are kept. `text` is the script that holds the command.
 */
export function withoutWrappers(command: ShellCommand, text: string): BareCommand {
  const assignments = [...command.assignments];
  const words: ShellWord[] = [];
  const unset: string[] = [];
  let options: readonly string[] | undefined;
  let skip = false;
  // `command -v` only asks where a program is.
  const isQuestion =
    command.words[0]?.value === "command" && /^-[vV]$/.test(command.words[1]?.value ?? "");
  for (const [index, word] of isQuestion ? [] : command.words.entries()) {
    const assignment = options && asAssignment(word, text);
    const next = command.words[index + 1];
    const program = programOf(word);
    if (options === WRAPPERS.get("env") && next && /^(?:-u|--unset)$/.test(word.value))
      unset.push(next.value);
    if (skip) skip = false;
    else if (assignment) assignments.push(assignment);
    else if (options && word.value.startsWith("-")) skip = options.includes(word.value);
    else if (
      words.length === 0
        ? WRAPPERS.has(program)
        : ENV_SETTERS.has(program) && next && asAssignment(next, text)
    ) {
      options = WRAPPERS.get(program);
    } else {
      options = undefined;
      words.push(word);
    }
  }
  return { assignments, unset, words };
}
