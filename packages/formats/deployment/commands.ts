// Commands are kept as places. Here they are noted, and read again.
import { excerptOf, readExcerpt } from "../ci/excerpts.js";
import type { Collector } from "../collector.js";
import { Excerpt } from "../excerpt.js";
import { collectShell } from "../shell/collect.js";
import { unlessUnreadable } from "../unreadable.js";
import { scalarsIn, type YamlNode } from "../yaml/nodes.js";
import type { StartCommand } from "./types.js";

const EXPANSION = /\$+(?:\{[^}]*\}|\w+)|\$(?=\$\()/g;

/** A command that is one stretch of the file, and its `script` for a shell. */
export function commandAt(
  out: Collector,
  syntax: StartCommand["syntax"],
  [start, end]: readonly [number, number],
  script: Excerpt,
): StartCommand {
  const { supplies } = collectShell(out, script);
  return { syntax, parts: [{ ...out.lines.span(start, end), form: "verbatim" }], supplies };
}

/** A line or a list of words in YAML. What it expands is for the file's own reader to record. */
export function commandIn(out: Collector, node: YamlNode, source = out.source): StartCommand {
  const words = node.kind === "list" ? node.items.flatMap(scalarsIn) : scalarsIn(node);
  const supplies = words.flatMap((word, index) => {
    if (!word.value.includes("=")) return [];
    const before = words.slice(0, index).map(({ value }) => value);
    const script = source.part(word).rewrite(EXPANSION, (text) => (text === "$" ? "" : "_"));
    if (index === 0 || /^-[a-z]*c$/.test(before.at(-1) ?? ""))
      return collectShell(out, script).supplies;
    const key = /^[A-Za-z_]\w*(?==)/.exec(word.value)?.[0];
    const isOfEnv = /(?:^|[/-])env$/.test(before.findLast((each) => !each.includes("=")) ?? "");
    return key !== undefined && isOfEnv ? out.supply(key, script, 0, { group: node }) : [];
  });
  const parts = words.map((word) => excerptOf(out.lines, word));
  return { syntax: node.kind === "list" ? "words" : "line", parts, supplies };
}

/** Leaves the shell's part of an instruction: no flags, JSON punctuation or lone here-document marks. */
export function instructionScript(rest: Excerpt): Excerpt {
  const command = withoutComments(rest).blank(/^(?:\s|\\\r?\n|--\S+|CMD\b)*/g);
  if (isExecForm(command.value)) return command.blank(/^\s*\[|(?<="\s*),(?=[\s\\]*")|\]\s*$/g);
  if (!/^\s*<<-?["']?\w+["']?\s*\n/.test(command.value)) return command;
  return command.blank(/^\s*<<\S+|(?<=\n)[ \t]*\w+\s*$/g);
}

/** Docker and systemd drop comment lines, even in the middle of a continued line. */
export function withoutComments(text: Excerpt): Excerpt {
  return text.blank(/(?<=\n)[ \t]*[#;](?!;).*\r?\n/g);
}

/** A command as pieces of shell code, to be joined by spaces. `text` is its file's. */
export function shellPiecesOf(text: string, { syntax, parts }: StartCommand): Excerpt[] {
  const source = new Excerpt(text);
  return parts.map((part) => {
    // A template is no YAML yet, so a word with escapes in it cannot be decoded again.
    const value = unlessUnreadable(() => readExcerpt(text, part)) ?? "$_";
    const piece = source.part({ ...part, value }).rewrite(/\r\n|\$\$/g, (match) => match.slice(1));
    switch (syntax) {
      case "words":
        return piece.rewrite(/^[^]*$/g, (word) => `'${word.replaceAll("'", `'\\''`)}'`);
      case "line":
      case "unknown":
        return piece;
      case "dockerfile":
        return isExecForm(piece.value)
          ? instructionScript(piece).rewrite(/[$`]/g, (mark) => `\\${mark}`)
          : instructionScript(piece);
      case "systemd":
        return withoutComments(piece).blank(/^[-@:+!|]+/g);
      case "toml":
        return piece.rewrite(/^("""|'''|["'])|("""|'''|["'])$|\\"/g, (mark) =>
          mark === '\\"' ? '"' : "",
        );
    }
  });
}

export function isExecForm(rest: string): boolean {
  return /^[\s\\]*\[[\s\\]*["\]]/.test(rest);
}
