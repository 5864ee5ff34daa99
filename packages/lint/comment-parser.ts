import type { Linter } from "eslint";
import type { Subject } from "#rules/support/subject";
import type { Lines } from "#support/lines";
import type { Directive } from "./directives.js";

/** The rules never look at ESLint's tree, so an empty one with the directives in it will do. */
export function commentParser(
  directives: readonly Directive[],
  subject: Subject,
  lines: Lines,
): Linter.Parser {
  return {
    parseForESLint(text: string) {
      const at = (offset: number): object => {
        const { line, column } = lines.positionAt(offset);
        return { line, column: column - 1 };
      };
      const place = (start: number, end: number): object => ({
        range: [start, end],
        loc: { start: at(start), end: at(end) },
      });
      const comments = directives.map(({ type, value, start, end }) => ({
        type,
        value,
        ...place(start, end),
      }));
      const ast = {
        type: "Program",
        sourceType: "module",
        body: [],
        tokens: [],
        comments,
        ...place(0, text.length),
      };
      return { ast, services: { livegate: subject } };
    },
  };
}
