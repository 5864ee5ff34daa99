import type { Collector } from "../collector.js";
import { asAssignment, CI_EXPRESSION, type ShellScript, type ShellWord } from "./commands.js";

const EXPANSION = /(?<!\\)\$(?:\{[^{}]*\}|\w+|\([^()]*\))/g;

/** Expansions are uses, and commands in substitutions come by themselves; the rest is text. */
export function mentionLiterals(out: Collector, { value, fixed }: ShellWord): void {
  out.mentionWordsIn(fixed ? value : value.replace(CI_EXPRESSION, " ").replace(EXPANSION, " "));
}

/** Names that are only text to the shell: `for key in A_B; do echo "${!key}"; done`. */
export function mentionIndirectNames(out: Collector, text: string, script: ShellScript): void {
  for (const word of script.lists.flatMap(({ words }) => words)) mentionLiterals(out, word);
  if (!/\$\{!\w|\beval\b|\bprintenv\b/.test(text)) return;
  const followed = new Set(text.match(/(?<=\$\{!|\bin \$\{?|printenv "?\$\{?)\w+/g));
  for (const { assignments, words } of script.commands) {
    const declared = words.flatMap((word) => asAssignment(word, text) ?? []);
    for (const { name, value, fixed } of [...assignments, ...declared]) {
      if (!followed.has(name)) continue;
      const pattern = value.replace(EXPANSION, "*");
      if (fixed) out.mentionWordsIn(value);
      else if (/^[A-Z0-9_*]+$/.test(pattern)) out.family(pattern);
    }
  }
}
