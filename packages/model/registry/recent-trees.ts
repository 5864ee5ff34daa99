import { type AnyParsed, languageOf } from "#languages/all";

/** A tree is some fifty times the size of its text, so only those in use are kept. */
const KEPT = 6;

export class RecentTrees {
  readonly #trees = new Map<string, { text: string; parsed: AnyParsed }>();

  parse(file: string, text: string): AnyParsed {
    const held = this.#trees.get(file);
    const parsed =
      held?.text === text
        ? held.parsed
        : (languageOf(file, text)?.parse(file, text) ?? { problem: "it is no script" });
    this.#trees.delete(file);
    this.#trees.set(file, { text, parsed });
    const [oldest] = this.#trees.keys();
    if (this.#trees.size > KEPT && oldest !== undefined) this.#trees.delete(oldest);
    return parsed;
  }
}
