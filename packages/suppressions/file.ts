import type { ParseError } from "jsonc-parser";
import { replaceText } from "#sources/edit-file";
import type { Source } from "#sources/source";
import { compareText, isRecord, remember } from "#support/collections";
import { causeOf, InputError } from "#support/errors";
import { jsonc } from "#support/jsonc";
import { lineBreakOf } from "#support/layout";
import { Lines } from "#support/lines";
import { decode } from "#support/text";

const PREFIX = "livegate/";

export interface Suppression {
  file: string;
  rule: string;
  count: number;
}

/** One file in ESLint's format. Only livegate's entries can be seen or changed through it. */
export class SuppressionsFile {
  readonly #files = new Map<string, Map<string, { count: number }>>();
  /** Undefined while there is no such file. */
  #text: string | undefined;
  #changed = false;

  constructor(
    private readonly root: string,
    readonly name: string,
    source: Source,
  ) {
    for (const [file, rules] of this.#entriesOf(this.#read(source), "It")) {
      const entries = this.#entriesOf(rules, `The entry for ${file}`).map(([rule, entry]) => {
        if (hasCount(entry)) return [rule, entry] as const;
        throw new InputError(`${name}: ${rule} in ${file} needs a whole number as its "count".`);
      });
      this.#files.set(file, new Map(entries));
    }
  }

  count(file: string, rule: string): number {
    return this.#files.get(file)?.get(PREFIX + rule)?.count ?? 0;
  }

  entries(): Suppression[] {
    return [...this.#files].flatMap(([file, rules]) =>
      [...rules]
        .filter(([id]) => id.startsWith(PREFIX))
        .map(([id, { count }]) => ({ file, rule: id.slice(PREFIX.length), count })),
    );
  }

  /** A count of 0 removes the entry. */
  set(file: string, rule: string, count: number): void {
    if (count === this.count(file, rule)) return;
    const rules = remember(this.#files, file, () => new Map<string, { count: number }>());
    if (count > 0) rules.set(PREFIX + rule, { count });
    else rules.delete(PREFIX + rule);
    if (rules.size === 0) this.#files.delete(file);
    this.#changed = true;
  }

  /** Writes the file if it changed, sorted and indented as ESLint would, and says whether it did. */
  save(): boolean {
    if (!this.#changed) return false;
    const files = [...this.#files].map(([file, rules]) => [file, sortedObject(rules)] as const);
    const before = this.#text ?? "";
    const json =
      JSON.stringify(sortedObject(files), undefined, 2) + (before.endsWith("\n") ? "\n" : "");
    const after = json.replaceAll("\n", lineBreakOf(before));
    replaceText(this.root, this.name, this.#text, after);
    this.#text = after;
    this.#changed = false;
    return true;
  }

  #read(source: Source): unknown {
    const refusal = (cause: string): InputError =>
      new InputError(`${this.name} ${cause}. Mend it, or delete it and suppress again.`);
    try {
      const bytes = source.read(this.name);
      if (!bytes) return {};
      this.#text = decode(bytes);
    } catch (error) {
      throw refusal(`could not be read: ${causeOf(error)}`);
    }
    const errors: ParseError[] = [];
    // ESLint takes no comments there, and writing the file would lose them.
    const value: unknown = jsonc().parse(this.#text, errors, { disallowComments: true });
    if (errors[0]) throw refusal(`is not valid JSON${whereItBreaks(this.#text, errors[0])}`);
    return value;
  }

  #entriesOf(value: unknown, what: string): [string, unknown][] {
    if (isRecord(value)) return Object.entries(value);
    throw new InputError(`${this.name}: ${what} must be an object.`);
  }
}

function whereItBreaks(text: string, { offset }: ParseError): string {
  if (text.trim() === "") return ": it is empty";
  const conflict = text.startsWith("<<<<<<<", offset) ? ", which starts a merge conflict" : "";
  return ` at line ${new Lines(text).lineAt(offset)}${conflict}`;
}

function hasCount(entry: unknown): entry is { count: number } {
  return isRecord(entry) && Number.isInteger(entry.count);
}

function sortedObject(entries: Iterable<readonly [string, unknown]>): object {
  return Object.fromEntries([...entries].sort(([a], [b]) => compareText(a, b)));
}
