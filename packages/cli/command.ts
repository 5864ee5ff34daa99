import type { Option } from "./arguments.js";
import type { Invocation } from "./invocation.js";

export type { Invocation, Option };

/** 0: holds. 1: a finding. 2: something could not be checked, which outranks 1. */
export type ExitStatus = 0 | 1 | 2;

export function exitStatus(unchecked: readonly unknown[], fails = false): ExitStatus {
  if (unchecked.length > 0) return 2;
  return fails ? 1 : 0;
}

/** The default export of each file in `commands/`. `--root`, `--format` and `--no-cache` are given. */
export interface Command {
  /** What follows the command's name in its usage line. */
  usage: string;
  /** The first is the default. */
  formats: readonly string[];
  options: Record<string, Option>;
  run(invocation: Invocation): Promise<ExitStatus>;
}
