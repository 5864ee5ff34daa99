import type { ShellWord } from "#formats/shell/commands";
import type { Loss } from "#formats/shell/failures";
import type { ShellMode } from "#formats/shell/modes";
import type { Place } from "#sources/facts";
import type { Environment } from "#tools/environment";
import type { App, Emptiness, Likelihood, MayHold, TestRun } from "#tools/launch";
import type { Package } from "#tools/npm/packages";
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
  /** What keeps its failure from failing its owner, if something is known to. */
  muffle?: Muffle;
  /** The test runners, type checkers and linters that its own commands start. */
  checks?: CheckRun[];
  /** The packages that its commands leave out by name. */
  leftOut?: Package[];
  /** Why it may not be started at all, such as a script's name that is computed. */
  doubt?: string;
  /** A script starts it only in some cases. */
  isConditional?: boolean;
  /** A task that is run only ahead of one that its package does not have. */
  isSpare?: boolean;
  /** Where its code finds its files. */
  location?: Location;
}

/** `place` is the `continue-on-error` step, or the command. */
export type Muffle = { kind: "ignored"; place: Place } | LostFailure;

export interface LostFailure {
  kind: "lost";
  cause: Loss["cause"];
  place: Place;
  /** The `|`, `;`, `&&` or `&` at fault, where there is one. */
  operator?: Place;
  /** Whose shell it is, and in what mode. */
  process: Process;
  mode: ShellMode;
  /** The files that the command's output goes to. */
  reports: string[];
  /** A later command reads one of those, and may fail for what it finds. */
  isJudged?: true;
}

export interface CheckRun {
  /** `vitest`, `tsc`, `cargo test`. */
  name: string;
  place: Place;
  muffle?: Muffle;
  isConditional?: boolean;
  /** Why it passes without checking anything, if it does. */
  emptiness?: Emptiness;
}

export type Code =
  /** It certainly runs this file, and what that imports. */
  | { kind: "file"; file: string }
  | TestRun
  /** It possibly runs anything in this folder's unit, and in the units that that uses. */
  | {
      kind: "unknown";
      folder: string;
      reason: string;
      mayTest?: Likelihood;
      app?: App;
      isPython?: true;
    }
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
  /** The failures that were lost so far, whose reports a later command may still judge. */
  losses: LostFailure[];
}

/** Each value that a shell's own variable may have. */
export type Variables = ReadonlyMap<string, readonly string[]>;

/** The state of one shell. A copy is a subshell. */
export interface Shell extends Location {
  registry: Registry;
  job: Job;
  /** It owns what the shell starts. */
  process: Process;
  environment: Environment;
  isConditional?: boolean;
  doubt?: string;
  mode: ShellMode;
  variables: Variables;
  /** What becomes of the failure of the command that is being followed. */
  muffle?: () => Muffle | undefined;
  /** What `"$@"` stands for. */
  args: readonly ShellWord[];
  /** Changes this shell as the script would. `extra` is added to its last command. */
  run(script: Script, extra?: readonly ShellWord[]): void;
}
