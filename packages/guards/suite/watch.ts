// Reads a run's journal as it grows, to time its tests and to see when one hangs. A loop that
// never yields defeats every runner's own time-out.
import fs from "node:fs";
import { entriesIn, type JournalEntry } from "#tools/guard-run/protocol";

const POLL_MS = 100;
/** For unchanged code, which has no earlier run to be compared with. */
const FIRST_RUN_MS = 300_000;
/** Lets a runner's own time-out come first. */
const GRACE_MS = 2000;

/** A test may take this many times as long as it did at first, and this much more. */
export interface Patience {
  factor: number;
  milliseconds: number;
}

/** How long each test took at first. Under `""`: the longest time in which none was running. */
export type Timings = Map<string, number>;

export function testKey(file: string, name: string): string {
  return `${file}\n${name}`;
}

export class Watch {
  readonly stalled: Promise<"late">;
  /** The keys of the tests that were overdue. */
  readonly hung = new Set<string>();
  readonly #running = new Map<string, { since: number; limit: number | undefined }>();
  readonly #descriptor: number;
  #timer: NodeJS.Timeout | undefined;
  #read = 0;
  #lastSign = performance.now();

  /** With no `patience`, this is the first run, and fills `timings`. */
  constructor(
    journal: string,
    private readonly timings: Timings,
    private readonly patience: Patience | undefined,
    private readonly events: { nameOf: (path: string) => string; onFileEnd: () => void },
  ) {
    this.#descriptor = fs.openSync(journal, "a+");
    this.stalled = new Promise((resolve) => {
      this.#timer = setInterval(() => {
        this.#catchUp();
        if (this.#isStalled()) resolve("late");
      }, POLL_MS);
    });
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#catchUp();
    fs.closeSync(this.#descriptor);
  }

  #catchUp(): void {
    const added = Buffer.alloc(fs.fstatSync(this.#descriptor).size - this.#read);
    fs.readSync(this.#descriptor, added, 0, added.length, this.#read);
    const whole = added.subarray(0, added.lastIndexOf("\n") + 1);
    this.#read += whole.length;
    for (const entry of entriesIn(whole.toString())) this.#see(entry);
  }

  #see(entry: JournalEntry): void {
    if (entry.type === "file-end") this.events.onFileEnd();
    else if (entry.type !== "began" && entry.type !== "ended") return;
    const now = performance.now();
    const record = (key: string, since: number): void => {
      if (!this.patience) this.timings.set(key, Math.max(this.timings.get(key) ?? 0, now - since));
    };
    if (this.#running.size === 0) record("", this.#lastSign);
    this.#lastSign = now;
    if (entry.type === "file-end") return;
    const key = testKey(this.events.nameOf(entry.file ?? ""), entry.name);
    record(key, this.#running.get(key)?.since ?? now);
    if (entry.type === "began") this.#running.set(key, { since: now, limit: entry.limit });
    else this.#running.delete(key);
  }

  #isStalled(): boolean {
    const now = performance.now();
    for (const [key, { since, limit }] of this.#running)
      if (now - since > this.#allowance(key, limit)) this.hung.add(key);
    const isIdle = this.#running.size === 0 && now - this.#lastSign > this.#allowance("");
    return isIdle || this.hung.size > 0;
  }

  #allowance(key: string, limit = Infinity): number {
    if (!this.patience) return FIRST_RUN_MS;
    const { factor, milliseconds } = this.patience;
    const usual = this.timings.get(key) ?? 0;
    // Hooks have limits of their own, and 0 means none.
    const hasLimit = limit > 0 && limit < FIRST_RUN_MS;
    return usual * factor + (hasLimit ? limit : milliseconds) + GRACE_MS;
  }
}
