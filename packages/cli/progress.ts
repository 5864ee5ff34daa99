/** A quick run shows nothing. */
const QUIET_MS = 400;
const REDRAW_MS = 80;

/** One line on a terminal's stderr that is drawn over and then taken away. */
export class Progress {
  #nextDraw = performance.now() + QUIET_MS;
  #isShown = false;

  show(text: string): void {
    if (!process.stderr.isTTY || performance.now() < this.#nextDraw) return;
    this.#nextDraw = performance.now() + REDRAW_MS;
    this.#isShown = true;
    process.stderr.write(`\r\x1b[K${text}`);
  }

  clear(): void {
    if (this.#isShown) process.stderr.write("\r\x1b[K");
    this.#isShown = false;
  }
}
