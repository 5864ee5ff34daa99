const FRESH_MS = 1000;

/** How long ago the disk was looked at. */
export class Age {
  readonly startedAt = Date.now();
  readonly #idleBefore = idleMs();

  /**
   * An editor's ESLint waits for its user, and comes back to the same files. One that goes through
   * a project does neither, however long it takes, and one look serves it. Each look starts git,
   * and to fork a large process slows it for a while afterwards.
   */
  isStale(isRepeat: boolean): boolean {
    if (Date.now() - this.startedAt < FRESH_MS) return false;
    return isRepeat || idleMs() - this.#idleBefore >= FRESH_MS;
  }
}

function idleMs(): number {
  return performance.eventLoopUtilization().idle;
}
