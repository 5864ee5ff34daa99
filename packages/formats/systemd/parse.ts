import type { Excerpt } from "../excerpt.js";

export interface UnitSetting {
  section: string;
  name: string;
  /** Continued lines are joined by spaces. */
  value: Excerpt;
  range: [start: number, end: number];
}

/** The settings of a unit file, in order. As systemd does, it skips lines that make no sense. */
export function parseUnit(source: Excerpt): UnitSetting[] {
  const text = source
    .blank(/^[ \t]*[#;].*(?:\r?\n|$)/gm)
    .blank(/(?<=(?<!\\)(?:\\\\)*)\\\r?(?:\n|$)/g);
  const settings: UnitSetting[] = [];
  let section = "";
  for (const { 0: line, index } of text.value.matchAll(/[^\r\n]+/g)) {
    section = /^\[(.*)\]$/.exec(line.trim())?.[1] ?? section;
    const [head, name] = /^\s*([\w-]+)\s*=\s*/.exec(line) ?? [];
    if (head === undefined || name === undefined) continue;
    const start = index + head.length;
    const end = Math.max(start, index + line.trimEnd().length);
    settings.push({ section, name, value: text.slice(start, end), range: [start, end] });
  }
  return settings;
}

/** Splits at spaces outside quotes, and drops the quotes. An unclosed quote ends the list. */
export function unitWordsOf(value: Excerpt): Excerpt[] {
  const words: Excerpt[] = [];
  const word = /\s*((?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')+)(?!\S)/gy;
  for (const { 0: whole, 1: written = "", index } of value.value.matchAll(word)) {
    const end = index + whole.length;
    words.push(
      value.part({ value: written.replace(/["']/g, ""), start: end - written.length, end }),
    );
  }
  return words;
}
