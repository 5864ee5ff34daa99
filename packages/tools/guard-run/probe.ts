import { ChildProcess } from "node:child_process";
import { type Journal, NO_TIMEOUT, type Plan } from "./protocol.js";
import type { Role } from "./tracker.js";

/** What rewritten code calls. It is all closures, since Jest copies it into its sandbox. */
export interface Probe {
  loaded: (token: string) => void;
  called: (token: string) => void;
  reached: (variant: string) => void;
  /** False if the refusal, whose condition holds, is switched off. */
  refuses: (refusal: string) => boolean;
  /** Tests registered between `begin` and `end` have this role. */
  begin: (role: Role) => void;
  end: <T>(begun: undefined, result: T) => T;
  /** Lifts the time-out from an argument of a test or suite. */
  untimed: (argument: unknown) => unknown;
  /** Records the calls and the values that are not yet in the journal. */
  flush: () => void;
}

/** A write for each call of a hot function would slow it a thousandfold. */
const CALLS_WRITTEN_AT_ONCE = 100;

export function createProbe(
  { timed }: Plan,
  journal: Journal,
  onRole: (role: Role | undefined) => void,
  refuses: Probe["refuses"],
): Probe {
  const recordValues = valueRecorder(journal);
  recordValues();
  const reached = new Set<string>();
  let token = "";
  let calls = 0;
  let written = 0;
  const flush = (): void => {
    recordValues();
    if (calls > written) journal({ type: "calls", token, count: calls - written });
    written = calls;
  };
  return {
    loaded(token) {
      recordValues();
      journal({ type: "loaded", token });
    },
    called(from) {
      token = from;
      if (++calls <= CALLS_WRITTEN_AT_ONCE) flush();
    },
    reached(variant) {
      if (reached.has(variant)) return;
      reached.add(variant);
      journal({ type: "reached", variant });
    },
    refuses,
    begin: onRole,
    end(_begun, result) {
      onRole(undefined);
      return result;
    },
    untimed(argument) {
      if (timed) return argument;
      if (typeof argument === "number") return NO_TIMEOUT;
      const isLimit = typeof argument === "object" && argument !== null && "timeout" in argument;
      return isLimit ? { ...argument, timeout: NO_TIMEOUT } : argument;
    },
    flush,
  };
}

/** `--env-file`, a runner's configuration and `dotenv` all add to what a process started with. */
export function valueRecorder(journal: Journal): (env?: NodeJS.ProcessEnv) => void {
  const recorded = new Set<string>();
  return (env = process.env) => {
    const values = Object.values(env)
      .map(String)
      .filter((value) => !recorded.has(value) && recorded.add(value));
    if (values.length > 0) journal({ type: "given", values });
  };
}

/** A failing test may skip its clean-up, and a detached child escapes its process group. */
export function recordChildren(journal: Journal): void {
  const prototype = ChildProcess.prototype as ChildProcess & {
    spawn: (this: ChildProcess, options: unknown) => unknown;
  };
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    const result = spawn.call(this, options);
    const { pid } = this;
    if (pid !== undefined) {
      journal({ type: "spawned", pid });
      this.once("exit", () => {
        journal({ type: "exited", pid });
      });
    }
    return result;
  };
}
