import { isKeyShaped } from "#sources/key-names";
import type { Offsets } from "#support/offsets";

const ENV_FILE =
  /GITHUB_ENV|BASH_ENV|\benv\b(?!\.(?:[cm]?[jt]s|json|ya?ml|py)\b)|\.dev\.vars|ENV_?FILE|env_?file|\/etc\/(?:environment|default\/|sysconfig\/)/;

/** A key in text that a script writes to a file. The range is that of `KEY=value`. */
export interface WrittenKey extends Offsets {
  key: string;
}

/** The keys that `text` supplies once it is in `files`: env files, profiles and systemd units. */
export function keysWritten(text: string, files: readonly string[]): WrittenKey[] {
  if (files.every((file) => file.startsWith("/dev/"))) return [];
  const isEnvFile = files.some((file) => ENV_FILE.test(file));
  const found: WrittenKey[] = [];
  // `printf` spells its line breaks `\n`.
  for (const { 0: line, index } of text.matchAll(/(?<=^|\n|\\n)(?:(?!\\n).)+/g)) {
    const [, lead, key = ""] = /^(\s*(?:export\s+)?)([A-Za-z_]\w*)(?:=|<<)/.exec(line) ?? [];
    if (lead === undefined) continue;
    if (key === "Environment") {
      for (const match of line.matchAll(
        /(?<=^\s*Environment=["']?|\s["']?)([A-Z_][A-Z0-9_]*)=\S*/g,
      )) {
        const start = index + match.index;
        found.push({ key: match[1] ?? "", start, end: start + match[0].length });
      }
    } else if (isEnvFile || (lead.includes("export") && isKeyShaped(key))) {
      found.push({ key, start: index + lead.length, end: index + line.length });
    }
  }
  return found;
}
