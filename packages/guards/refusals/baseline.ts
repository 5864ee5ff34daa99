// What the unchanged code's run showed: which tests take which refusal.
import { append } from "#support/collections";
import { type FileRun, isRed, OUTSIDE_TESTS } from "../suite/file-run.js";
import type { RefusalSite } from "./sites.js";

export interface Taker {
  file: string;
  name: string;
  /** Where it came among all the tests that were run. */
  order: number;
  /** It passes, and no other test ran beside it, so a refusal can be switched off for it alone. */
  isSwitchable: boolean;
  /** The ids of the refusals that it takes. */
  takes: Set<string>;
}

export class Baseline {
  readonly runs = new Map<string, FileRun>();
  readonly #takers = new Map<string, Taker[]>();
  #count = 0;

  add(runs: ReadonlyMap<string, FileRun>): void {
    for (const [file, run] of runs) {
      this.runs.set(file, run);
      if (faultOfFile(run) === undefined) this.#addTakers(file, run);
    }
  }

  takersOf({ id }: RefusalSite): readonly Taker[] {
    return this.#takers.get(id) ?? [];
  }

  fails(file: string, name: string): boolean {
    return isRed(this.runs.get(file)?.tests.get(name));
  }

  #addTakers(file: string, { takes, tests }: FileRun): void {
    const takers = new Map<string, Taker>();
    for (const { refusal, tests: running } of takes) {
      for (const name of running.length > 0 ? running : [OUTSIDE_TESTS]) {
        const isSwitchable = tests.get(name)?.state === "passed";
        const taker = takers.get(name) ?? {
          file,
          name,
          order: this.#count++,
          isSwitchable,
          takes: new Set(),
        };
        takers.set(name, taker);
        taker.isSwitchable &&= running.length === 1;
        if (!taker.takes.has(refusal)) append(this.#takers, refusal, taker);
        taker.takes.add(refusal);
      }
    }
  }
}

/** Why it is not known what a file's tests take. */
export function faultOfFile({ cutOff, tests, quote }: FileRun): string | undefined {
  const outside = tests.get(OUTSIDE_TESTS);
  const ran = [...tests.values()].some((it) => it !== outside && it.state !== "skipped");
  return cutOff ?? (outside && !ran ? quote(outside.failure) : undefined);
}
