import type { ShellWord } from "#formats/shell/commands";

export interface Options {
  /** The words that are neither options nor their values, and all words after the last one read. */
  rest: ShellWord[];
  has(...names: string[]): boolean;
  hasOtherThan(...names: string[]): boolean;
  /** With `*` for each expansion. */
  values(...names: string[]): string[];
  isComputed(...names: string[]): boolean;
}

/**
 * Reads a program's options up to `--`, or up to its `stopAt`-th other word. `valued` names the
 * options whose value may be the next word.
 */
export function readOptions(
  words: readonly ShellWord[],
  valued: readonly string[],
  stopAt = Infinity,
): Options {
  const found: { name: string; value: string; fixed: boolean }[] = [];
  const rest: ShellWord[] = [];
  const pending = [...words];
  while (rest.length < stopAt) {
    const word = pending.shift();
    if (!word || word.value === "--") break;
    const [, name, inline] = /^(-[^=]+)(?:=([^]*))?$/.exec(patternOf(word)) ?? [];
    if (name === undefined) rest.push(word);
    else {
      const next = inline === undefined && valued.includes(name) ? pending.shift() : undefined;
      found.push({
        name,
        value: inline ?? (next ? patternOf(next) : ""),
        fixed: isSpelt(next ?? word),
      });
    }
  }
  const values = (...names: string[]): string[] =>
    found.filter(({ name }) => names.includes(name)).map(({ value }) => value);
  return {
    rest: [...rest, ...pending],
    values,
    isComputed: (...names) => found.some(({ name, fixed }) => !fixed && names.includes(name)),
    has: (...names) => values(...names).length > 0,
    hasOtherThan: (...names) => values(...names).length < found.length,
  };
}

/** A word with `*` in the place of each expansion. */
export function patternOf({ value, fixed }: { value: string; fixed: boolean }): string {
  return fixed ? value : value.replace(/\$\{\{.*?\}\}|\$\{.*?\}|\$\(.*\)|`.*`|\$[\w@*]+/gs, "*");
}

/** It has no variable or substitution. Braces are no such thing. */
export function isSpelt({ value, fixed }: { value: string; fixed: boolean }): boolean {
  return fixed || !/[$`]/.test(value);
}
