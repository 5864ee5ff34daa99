import fs from "node:fs";
import path from "node:path";
import type { ParseError } from "jsonc-parser";
import { compareText, isRecord, remember } from "#support/collections";
import { writeAtomically } from "#support/disk";
import { causeOf, codeOf, InputError } from "#support/errors";
import { jsonc } from "#support/jsonc";
import { Lines, stripBom } from "#support/lines";

const PREFIX = "livegate/";

export interface Suppression {
  file: string;
  rule: string;
  count: number;
}

/** One file in ESLint's format. Only livegate's entries can be seen or changed through it. */
export class SuppressionsFile {
  readonly #path: string;
  readonly #files = new Map<string, Map<string, { count: number }>>();
  #ending = "";
  #changed = false;

  constructor(
    root: string,
    readonly name: string,
  ) {
    this.#path = path.join(root, name);
    for (const [file, rules] of this.#entriesOf(this.#read(), "It")) {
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
    try {
      writeAtomically(this.#path, JSON.stringify(sortedObject(files), undefined, 2) + this.#ending);
    } catch (error) {
      throw new InputError(`${this.name} could not be written: ${causeOf(error)}.`);
    }
    this.#changed = false;
    return true;
  }

  #read(): unknown {
    let text = "";
    try {
      text = stripBom(fs.readFileSync(this.#path, "utf8"));
      if (text.endsWith("\n")) this.#ending = "\n";
      return JSON.parse(text);
    } catch (error) {
      const code = codeOf(error);
      if (code === "ENOENT") return {};
      const cause = code ? `could not be read: ${code}` : `is not valid JSON${whereItBreaks(text)}`;
      throw new InputError(`${this.name} ${cause}. Mend it, or delete it and suppress again.`);
    }
  }

  #entriesOf(value: unknown, what: string): [string, unknown][] {
    if (isRecord(value)) return Object.entries(value);
    throw new InputError(`${this.name}: ${what} must be an object.`);
  }
}

function whereItBreaks(text: string): string {
  if (text.trim() === "") return ": it is empty";
  const errors: ParseError[] = [];
  jsonc().parse(text, errors, { disallowComments: true });
  const offset = errors[0]?.offset ?? 0;
  const conflict = text.startsWith("<<<<<<<", offset) ? ", which starts a merge conflict" : "";
  return ` at line ${new Lines(text).lineAt(offset)}${conflict}`;
}

function hasCount(entry: unknown): entry is { count: number } {
  return isRecord(entry) && Number.isInteger(entry.count);
}

function sortedObject(entries: Iterable<readonly [string, unknown]>): object {
  return Object.fromEntries([...entries].sort(([a], [b]) => compareText(a, b)));
}
