// What has been asked of a registry's files. An answer that was worked out from these alone holds
// for as long as they stay the same, whatever else in those files is edited.
import { remember } from "#support/collections";

/** Plain JSON. The list of files, their marks and the configuration are always read. */
export interface Reads {
  /** The files whose text, or only whose facts, were looked at. Facts may move: see `shapeOf`. */
  texts: string[];
  facts: string[];
  /** The files in which only a pattern was looked for, by the pattern as it is written. */
  captures: Record<string, string[]>;
  /** Some file's outline was searched, for key-shaped words or for names. */
  words: boolean;
  names: boolean;
}

export class ReadLog {
  readonly texts = new Set<string>();
  readonly facts = new Set<string>();
  readonly #captures = new Map<string, Set<string>>();
  words = false;
  names = false;

  searched(pattern: string, file: string): void {
    remember(this.#captures, pattern, () => new Set()).add(file);
  }

  /** For an answer that is reused, and so passes its reads on to any that is built from it. */
  add({ texts, facts, captures, words, names }: Reads): void {
    for (const file of texts) this.texts.add(file);
    for (const file of facts) this.facts.add(file);
    for (const [pattern, files] of Object.entries(captures))
      for (const file of files) this.searched(pattern, file);
    this.words ||= words;
    this.names ||= names;
  }

  /** All since the registry was made, since a memo hides who else relies on a read. */
  soFar(): Reads {
    const { texts, facts, words, names } = this;
    const others = (files: Iterable<string>): string[] => [...files].filter((it) => !texts.has(it));
    const captures = Object.fromEntries(
      [...this.#captures].map(([pattern, files]) => [pattern, others(files)]),
    );
    return { texts: [...texts], facts: others(facts), captures, words, names };
  }
}
