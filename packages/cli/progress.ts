/** A quick run shows nothing. */
const QUIET_MS = 400;
const REDRAW_MS = 80;

/** One line on a terminal's stderr that is drawn over and then taken away. */
export class Progress {
  #nextDraw = performance.now() + QUIET_MS;
  #isShown = false;

  /** `isSeldom` if the next call may be long in coming, so that this one must not be dropped. */
  show(text: string, isSeldom = false): void {
    if (!process.stderr.isTTY || (!isSeldom && performance.now() < this.#nextDraw)) return;
    this.#nextDraw = performance.now() + REDRAW_MS;
    this.#isShown = true;
    process.stderr.write(`\r\x1b[K${text}`);
  }

  clear(): void {
    if (this.#isShown) process.stderr.write("\r\x1b[K");
    this.#isShown = false;
  }
}

/** Words the progress of one stage after another, with the time that each may still take. */
export function withEstimate(): (stage: string, done: number, total: number) => string {
  let last = { stage: "", done: 0, since: 0 };
  return (stage, done, total) => {
    const isNew = stage !== last.stage || done < last.done;
    last = { stage, done, since: isNew ? performance.now() : last.since };
    const seconds = ((performance.now() - last.since) / done / 1000) * (total - done);
    const time = seconds > 90 ? `${Math.round(seconds / 60)} min` : `${Math.ceil(seconds)} s`;
    return `${stage}: ${done} of ${total}${done > 0 && !isNew ? `, about ${time} left` : ""}`;
  };
}
