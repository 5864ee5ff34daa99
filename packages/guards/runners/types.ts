import type { GuardRunner } from "#languages/javascript/guards/tests";
import type { Plan } from "../child/protocol.js";
import type { Exit, Supervisor } from "../supervisor.js";

/** One way in which a project starts a runner. */
export interface Setup {
  runner: GuardRunner;
  /** The working folder; absolute. */
  folder: string;
  /** What its package script sets before the command; for an adapter, the whole environment. */
  env: Record<string, string>;
  /** The words after the command. */
  args: string[];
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
}

/** Makes one run at a time. */
export interface Session {
  /** Loads the runner while the copy is still being filled. The paths are in the original. */
  warmUp?(folder: string, testFile: string): void;
  run(plan: Plan, limits: Limits): Promise<Ending>;
  /** Says what went wrong, if a runner that stayed warm did not end well. */
  close(deadline: number): Promise<{ fault: string; log: string } | undefined>;
}

export type Adapter = (setup: Setup, supervisor: Supervisor) => Session;
