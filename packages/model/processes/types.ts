import type { ShellWord } from "#formats/shell/commands";
import type { Place } from "#sources/facts";
import type { Environment } from "#tools/environment";
import type { App, Likelihood, MayHold, TestRun } from "#tools/launch";
import type { Registry } from "../registry.js";

/** Anything that a committed file starts. */
export interface Process {
  kind: "job" | "step" | "script" | "task" | "service" | "stage" | "program";
  /** For people: `job test`, `script build of api`, `service worker`, `vitest`. */
  name: string;
  /** The line that starts it. */
  place: Place;
  /** The process that started it. */
  owner?: Process;
  children: Process[];
  /** It builds, lints or the like, and its children are worked out only when they are asked for. */
  isDeferred?: true;
  /** What it runs itself. One with no code only starts its children. */
  code?: Code;
  environment: Environment;
  /** For a CI step: what it has set by the time that it ends, in its shell or for later steps. */
  exports?: Environment;
  /** Its failure is known not to fail its owner. */
  ignored?: true;
  /** A script starts it only in some cases. */
  isConditional?: boolean;
  /** Where its code finds its files. */
  location?: Location;
}

export type Code =
  /** It certainly runs this file, and what that imports. */
  | { kind: "file"; file: string }
  | TestRun
  /** It possibly runs anything in this folder's unit, and in the units that that uses. */
  | { kind: "unknown"; folder: string; reason: string; mayTest?: Likelihood; app?: App }
  /** An image or an action from elsewhere, which runs nothing of this repository. */
  | { kind: "foreign"; name: string };

export interface Script {
  /** With `\n` line ends. */
  text: string;
  /** Where a name that stands at this offset of `text` is written. */
  placeAt(offset: number, name: string): Place;
}

/** A path that commands may write, and the project's file or folder that it is. */
export interface Mount {
  /** Absolute in a container, or a variable such as `$GITHUB_WORKSPACE`. */
  target: string;
  source: string;
}

export interface Location {
  /** Undefined once it is lost track of. */
  cwd: string | undefined;
  /** The later wins. */
  mounts: readonly Mount[];
  /** Absent where there is only a checkout, as in CI. */
  mayHold?: MayHold;
}

/** What the shells of one job share. */
export interface Job {
  /** What the next step starts with. */
  environment: Environment;
  /** How many more scripts may be followed. */
  allowance: number;
  /** A Compose service of these files, or of the usual ones in a folder. */
  service?(files: string[] | string, name: string): (Location & { process: Process }) | undefined;
  /** What a package script is started with if it is followed by itself, and so need not be again. */
  byHand?: Environment;
}

/** The state of one shell. A copy is a subshell. */
export interface Shell extends Location {
  registry: Registry;
  job: Job;
  /** It owns what the shell starts. */
  process: Process;
  environment: Environment;
  isConditional?: boolean;
  /** What `"$@"` stands for. */
  args: readonly ShellWord[];
  /** Changes this shell as the script would. `extra` is added to its last command. */
  run(script: Script, extra?: readonly ShellWord[]): void;
}
