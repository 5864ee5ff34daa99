import { remember } from "./collections.js";

/** The results of functions of one owner, each computed once, or once for each key. */
export class Memos<Owner> {
  readonly #owner: Owner;
  readonly #results = new Map<unknown, Map<unknown, unknown>>();

  constructor(owner: Owner) {
    this.#owner = owner;
  }

  get<T, Key>(compute: (owner: Owner, key: Key) => T, key: Key): T {
    const results = remember(this.#results, compute, () => new Map<unknown, unknown>());
    return remember(results, key, () => compute(this.#owner, key)) as T;
  }
}
