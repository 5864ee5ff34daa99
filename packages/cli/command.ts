import type { Registry } from "#model/registry";
import type { Project } from "#model/registry/project";
import type { Colours } from "./output/colours.js";

/** 0: holds. 1: a finding. 2: something could not be checked, which outranks 1. */
export type ExitStatus = 0 | 1 | 2;

export function exitStatus(unchecked: readonly unknown[], fails = false): ExitStatus {
  if (unchecked.length > 0) return 2;
  return fails ? 1 : 0;
}

export interface Option {
  type: "string" | "boolean";
  multiple?: boolean;
  /** The value's name in the help text. */
  value?: string;
  /** Lets a string option stand with no value; it then has this one. */
  bare?: string;
  help: string;
}

export interface Invocation {
  /** Absolute, with links resolved. */
  root: string;
  positionals: readonly string[];
  /** One of the command's formats. */
  format: string;
  flag(name: string): boolean;
  string(name: string): string | undefined;
  strings(name: string): readonly string[];
  /** The value of an option that must be a whole number of at least `minimum`. */
  integer(name: string, minimum: number): number | undefined;
  /** The path of an existing file or folder that the user named; an `InputError` otherwise. */
  existingPath(given: string): string;
  /** The positionals as paths from the root, which is `""`. */
  paths(): string[];
  /** The positionals as a test on project paths. With none, all pass. */
  pathFilter(): (file: string) => boolean;
  project: Project;
  /** Scans the project, honouring `--no-cache` and showing progress. */
  registry(): Promise<Registry>;
  /** Writes a line to stdout. */
  print(text: string): void;
  /** Writes a line to stderr. */
  warn(text: string): void;
  colours: Colours;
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
