// A failing test may print what it was given, under any name and cut off anywhere.
import fs from "node:fs";
import path from "node:path";
import { parseEnv, stripVTControlCharacters } from "node:util";
import { unlessOutOfReach } from "#support/disk";
import { escapeRegExp } from "#support/globs";
import { readTextFile } from "#support/text";

const MASK = "***";
/** Any stretch of a value that is this long is masked: runners shorten, escape and wrap values. */
const STRETCH = 8;
/** These tell nothing, and a log is full of them for other reasons. */
const SWITCH = /^(?:.{0,2}|\d{3}|[a-z]{3}|true|false|null|none|test|development|production)$/i;

/** Masks the values of environment variables in what a runner printed. */
export function maskerOf(values: Iterable<string>): (text: string) => string {
  const stretches = new Set<string>();
  const whole: string[] = [];
  for (const value of new Set(values)) {
    if (SWITCH.test(value)) continue;
    // Parts of the machine's own paths, such as `node_modules`, stand in every stack trace.
    if (value.length < STRETCH || namesFiles(value)) whole.push(value);
    else for (const stretch of stretchesOf(value)) stretches.add(stretch);
    whole.push(...(/(?<=:\/\/[^:@/]*:)[^@/]{3,}(?=@)/.exec(value) ?? []));
  }
  const words = whole.sort((a, b) => b.length - a.length).map(escapeRegExp);
  const asWord = new RegExp(`(?<![^\\W_])(?:${words.join("|") || "(?!)"})(?![^\\W_])`, "g");
  return (output) => {
    const text = stripVTControlCharacters(output);
    const hidden = new Uint8Array(text.length);
    stretchesOf(text).forEach((stretch, at) => {
      if (stretches.has(stretch)) hidden.fill(1, at, at + STRETCH);
    });
    for (const { index, 0: word } of text.matchAll(asWord))
      hidden.fill(1, index, index + word.length);
    return text.replace(/[^]/g, (character, at: number) => {
      if (!hidden[at]) return character;
      return hidden[at - 1] ? "" : MASK;
    });
  };
}

/** Code may read these for itself, and leave `process.env` as it is. */
export function valuesInEnvFiles(folders: readonly string[]): string[] {
  return folders
    .flatMap((folder) =>
      (unlessOutOfReach(() => fs.readdirSync(folder)) ?? [])
        .filter((name) => /^\.env(?:\.|$)|\.env$/.test(name))
        .map((name) => path.join(folder, name)),
    )
    .flatMap((file) => unlessOutOfReach(() => valuesIn(file)) ?? []);
}

function valuesIn(file: string): string[] {
  // Reading a pipe could wait for ever.
  const text = fs.statSync(file).isFile() ? readTextFile(file) : "";
  return Object.values(parseEnv(text) as Record<string, string>);
}

function stretchesOf(text: string): string[] {
  const length = Math.max(0, text.length - STRETCH + 1);
  return Array.from({ length }, (_, at) => text.slice(at, at + STRETCH));
}

function namesFiles(value: string): boolean {
  return value.split(path.delimiter).some((part) => path.isAbsolute(part) && fs.existsSync(part));
}
