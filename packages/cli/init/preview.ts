import { forTerminal } from "#support/plain-text";
import type { Colours } from "../output/colours.js";
import type { Change } from "./plan.js";

/** The lines that a change removes and adds. */
export function previewOf({ file, before, after }: Change, colours: Colours): string {
  const { bold, green, red } = colours;
  const old = linesOf(before);
  const fresh = linesOf(after);
  const shown = [bold(`${before === undefined ? "Create" : "Change"} ${file}`)];
  let [from, to] = [0, 0];
  while (from < old.length || to < fresh.length) {
    const [removed, added] = nextAgreement(old.slice(from), fresh.slice(to));
    shown.push(
      ...old.slice(from, from + removed).map((line) => red(`  - ${forTerminal(line)}`.trimEnd())),
      ...fresh.slice(to, to + added).map((line) => green(`  + ${forTerminal(line)}`.trimEnd())),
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
