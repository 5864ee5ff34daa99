import { forTerminal } from "#support/plain-text";
import type { Colours } from "../output/colours.js";
import type { FileChange } from "./plan-builder.js";

/** A string after a name, or after `=`, `??` or `||`. */
const SETTING_VALUE = /(?<=[:=?|]\s*)(["'`])(?:(?!\1)[^\\\n]|\\.)*\1/g;

/** The lines that a change removes and adds. */
export function previewOf({ file, before, after }: FileChange, colours: Colours): string {
  const { bold, green, red } = colours;
  const old = linesOf(before);
  const fresh = linesOf(after);
  const shown = [bold(`${before === undefined ? "Create" : "Change"} ${file}`)];
  // A line that only gains a comma may be a script that sets a key.
  const values = new Set(before?.match(SETTING_VALUE));
  const show = (sign: string, line: string): string => {
    const masked = line.replace(SETTING_VALUE, (value) => (values.has(value) ? '"…"' : value));
    return `  ${sign} ${forTerminal(masked)}`.trimEnd();
  };
  let [from, to] = [0, 0];
  while (from < old.length || to < fresh.length) {
    const [removed, added] = nextAgreement(old.slice(from), fresh.slice(to));
    shown.push(
      ...old.slice(from, from + removed).map((line) => red(show("-", line))),
      ...fresh.slice(to, to + added).map((line) => green(show("+", line))),
    );
    from += removed + 1;
    to += added + 1;
  }
  return shown.join("\n");
}

/** How many lines to skip in each text, as few as will do, before the two agree again. */
function nextAgreement(old: readonly string[], fresh: readonly string[]): [number, number] {
  for (let total = 0; total < old.length + fresh.length; total++) {
    for (let removed = 0; removed <= total && removed < old.length; removed++) {
      if (old[removed] === fresh[total - removed]) return [removed, total - removed];
    }
  }
  return [old.length, fresh.length];
}

function linesOf(text: string | undefined): string[] {
  return text === undefined ? [] : text.trimEnd().split(/\r?\n/);
}
