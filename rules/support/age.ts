/** How long ago the disk was looked at. */
export class Age {
  readonly startedAt = Date.now();
  readonly #idleBefore = idleMs();

  get ms(): number {
    return Date.now() - this.startedAt;
  }

  /**
   * The part of it in which this thread had nothing to do. An editor's ESLint waits for its user.
   * One that goes through a project never waits, however long a typed rule takes over one file.
   */
  get idleMs(): number {
    return idleMs() - this.#idleBefore;
  }
}

function idleMs(): number {
  return performance.eventLoopUtilization().idle;
}
