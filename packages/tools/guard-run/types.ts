import type { ChildProcess } from "node:child_process";
import type { JournalEntry, Plan } from "./protocol.js";
import type { GuardRunner } from "./runners.js";

/** One way in which a project starts a runner. */
export interface Setup {
  runner: GuardRunner;
  /** The interpreter, if that is not Node. */
  program?: string;
  /** The working folder; absolute. */
  folder: string;
  /** What its package script sets before the command; for an adapter, the whole environment. */
  env: Record<string, string>;
  /** The words after the command. */
  args: string[];
}

export interface RunnerCommand {
  /** Node, unless another is given. */
  program?: string;
  args: readonly string[];
  folder: string;
  /** The whole environment. */
  env: Readonly<Record<string, string>>;
  ipc?: true;
}

export interface Exit {
  /** "exited with status 3" or "was killed by SIGKILL"; undefined after status 0. */
  fault: string | undefined;
  signalled: boolean;
}

/** A process that leads its own group. */
export interface Supervised {
  process: ChildProcess;
  /** Settles once the whole group is gone. */
  exited: Promise<Exit>;
  kill(): Promise<Exit>;
  /** The output since the last call. */
  takeLog(): string;
}

/** Owns the processes and temporary files of the runs. */
export interface Launcher {
  start(launch: RunnerCommand): Supervised;
  /** A new, empty folder. */
  folder(): string;
  /** The path for a new journal. */
  journal(): string;
  /** Takes a journal's entries, and kills the processes that it shows to be left. */
  settle(journal: string): JournalEntry[];
}

export interface Ending {
  /** Undefined if the process is still there for the next run, or was stopped for being late. */
  exit?: Exit;
  late: boolean;
  /** Without the start of a runner that stays warm. */
  milliseconds: number;
  log: string;
}

export interface Limits {
  /** For the run itself. */
  milliseconds: number;
  /** When the whole command must end, on the clock of `performance.now()`. */
  deadline: number;
  /** Settles if the run has stopped making headway, which makes it late. */
  stalled?: Promise<"late">;
}

/** Makes one run at a time. */
export interface RunnerSession {
  /** Loads the runner while the copy is still being filled. The paths are in the original. */
  warmUp?(folder: string, testFile: string): void;
  run(plan: Plan, limits: Limits): Promise<Ending>;
  /** Says what went wrong, if a runner that stayed warm did not end well. */
  close(deadline: number): Promise<{ fault: string; log: string } | undefined>;
}

/** How a guard runs under one test runner. */
export interface GuardAdapter {
  open: (setup: Setup, launcher: Launcher) => RunnerSession;
  /** What keeps test files apart: a run takes only one, or each gets fresh modules, or nothing. */
  isolation: "process" | "modules" | "none";
  /** What it says of a test or hook that met its time-out. */
  timeoutMessage: RegExp;
  /** The variables that tell a process that it is one of this runner's workers. */
  workerVariables: readonly string[];
}
