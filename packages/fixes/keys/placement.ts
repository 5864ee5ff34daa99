// Where a new import goes, and how the file would write it.
import type { Comment } from "oxc-parser";
import { isDirective } from "#languages/javascript/syntax";
import type { Node, ScriptTree } from "#languages/javascript/tree";
import { type Edit, insertion } from "#support/edits";
import { indentAt, lineBreakOf } from "#support/layout";
import type { Block } from "./blocks.js";
import { loadsOf } from "./loads.js";
import { wrapped } from "./wrapping.js";

export interface Style {
  quote: string;
  semicolon: string;
  newline: string;
  /** Inside braces. */
  padding: string;
}

/** Comments that speak for the whole file, and must stay above its code. */
const PRAGMA =
  /^\/\/\/|^#!|@(?:file\w*|module|packageDocumentation|ts-(?:no)?check|flow|format|jsx\w*|\w+-environment)\b|^\/\*\s*(?:eslint(?:-env)?|globals?)\s|^..\s*(?:(?:es|ox)lint-disable|biome-ignore-all|deno-lint-ignore-file|(?:istanbul|[cv]8) ignore file)(?![\w-])/;
const LEGAL =
  /^..!|@license|@preserve|copyright|©|\(c\) \d|licen[cs]ed under|licen[cs]e:|\b(?:MIT|Apache|BSD|GPL)\b.*licen[cs]e|spdx-/i;
/** Comments that speak for the next line. */
const POINTER = /disable-next-line|@ts-(?:expect-error|ignore)|(?:prettier|biome)-ignore(?!-)/;
const ONLY_COMMENTS = /(?:[ \t]*\/\*(?:(?!\*\/).)*\*\/)*[ \t]*(?:\/\/.*)?(?=[\r\n]|$)/y;

export function styleOf(tree: ScriptTree): Style {
  const { text } = tree;
  const imports = [
    ...tree.nodes("ImportDeclaration"),
    ...loadsOf(tree).map(({ statement }) => statement),
  ];
  const strings = tree
    .nodes("Literal")
    .filter(({ value, parent }) => typeof value === "string" && parent?.type !== "JSXAttribute");
  const singles = strings.filter(({ start }) => text[start] === "'").length;
  const quote = imports[0] && /["']/.exec(tree.textOf(imports[0]).replace(/\{[^]*\}/, ""))?.[0];
  const statements =
    imports.length > 0
      ? imports
      : [
          ...tree.nodes("VariableDeclaration"),
          ...tree.nodes("ExpressionStatement"),
          ...tree.nodes("ReturnStatement"),
        ].filter(({ parent }) => !parent?.type.startsWith("For"));
  const closed = statements.filter((node) => /\S;$/.test(tree.textOf(node))).length;
  const braces = imports.map((node) => /\{( ?)[\w$]/.exec(tree.textOf(node))).find(Boolean);
  return {
    quote: quote ?? (singles * 2 > strings.length ? "'" : '"'),
    semicolon: closed * 2 >= statements.length ? ";" : "",
    newline: lineBreakOf(text),
    padding: braces?.[1] ?? " ",
  };
}

/** The imports and requires with which a block begins, before any code that could run. */
export function leadingLoads(tree: ScriptTree, { statements }: Block): Node[] {
  const loads = loadsOf(tree);
  const isLoad = (node: Node): boolean =>
    node.type === "ImportDeclaration" ||
    loads.filter(({ statement }) => statement === node).length ===
      (node.type === "VariableDeclaration" ? node.declarations.length : 1);
  const code = statements.filter((node) => !isDirective(node));
  const end = code.findIndex((node) => !isLoad(node));
  return end < 0 ? code : code.slice(0, end);
}

/** Adds statements, given without semicolons, to a block and above `firstUse`. */
export function insertStatements(
  tree: ScriptTree,
  block: Block,
  lines: readonly string[],
  firstUse: number,
): Edit {
  const { text } = tree;
  const { semicolon, newline } = tree.memo(styleOf);
  const above = block.statements.filter(({ end }) => end <= firstUse);
  const anchor =
    above.findLast(({ type }) => type === "ImportDeclaration") ??
    leadingLoads(tree, block).findLast((node) => above.includes(node));
  const next = block.statements.find(
    (node) => node.start > (anchor?.start ?? -1) && !isDirective(node),
  );
  const indent = indentAt(text, (anchor ?? next ?? block).start);
  const join = (ending: string): string =>
    lines
      .flatMap((line, index) =>
        wrapped(tree, line + (index + 1 < lines.length ? semicolon : ending), indent),
      )
      .join(newline + indent);
  // Without a semicolon, a `require` would run on into a line that starts like this.
  const ending = /[([`+\-/<]/.test(text.charAt(next?.start ?? -1)) ? ";" : semicolon;

  if (anchor) {
    const end = visibleEnd(tree, block, anchor);
    const lineEnd = endOfLine(tree, end);
    const isClosedBelow = end < anchor.end;
    if (lineEnd !== undefined)
      return insertion(lineEnd, newline + indent + join(isClosedBelow ? semicolon : ending));
    return insertion(end, `${text[end - 1] === ";" ? "" : ";"} ${lines.join("; ")};`);
  }
  const start = topOf(tree, block, next ? startOf(next) : block.end);
  const startsLine = /(?:^|[\r\n])[ \t]*$/.test(
    text.slice(Math.max(0, start - indent.length - 1), start),
  );
  // On a shared line, a comment above must go on applying to what follows.
  return insertion(
    start,
    startsLine ? join(ending) + newline + newline + indent : `${lines.join("; ")}; `,
  );
}

/** Adds names after the last one in an import's or a pattern's braces. */
export function appendNames(tree: ScriptTree, last: Node, names: readonly string[]): Edit[] {
  const { newline, padding } = tree.memo(styleOf);
  if (last.type === "ImportDefaultSpecifier") {
    return [insertion(last.end, `, {${padding}${names.join(", ")}${padding}}`)];
  }
  const comma = /^[ \t]*,/.exec(tree.text.slice(last.end, last.end + 80))?.[0] ?? "";
  const lineEnd = endOfLine(tree, last.end + comma.length);
  const isOnePerLine = tree.lines.lineAt(last.start) > tree.lines.lineAt(last.parent?.start ?? 0);
  if (!isOnePerLine || lineEnd === undefined)
    return [extendLine(tree, last, `, ${names.join(", ")}`)];
  const added = names.map((name) => newline + indentAt(tree.text, last.start) + name).join(",");
  return comma === ""
    ? [{ start: last.end, end: lineEnd, text: `,${tree.text.slice(last.end, lineEnd)}${added}` }]
    : [insertion(lineEnd, `${added},`)];
}

/** Adds text after a name, and wraps the statement if it has a line to itself that grows too long. */
function extendLine(tree: ScriptTree, last: Node, added: string): Edit {
  const { lines, text } = tree;
  const statement = loadsOf(tree).find((load) => load.last === last)?.statement ?? last;
  const { start, end } = statement;
  const line = lines.lineAt(start);
  // A comment may speak for this line, and so for the specifier at its end.
  const hasComment = tree.comments.some(
    (comment) =>
      lines.lineAt(comment.start) <= line &&
      (lines.lineAt(comment.end) >= line ||
        (lines.lineAt(comment.end) === line - 1 && POINTER.test(comment.value))),
  );
  const isAlone = lines.textOf(line).trim() === tree.textOf(statement);
  const indent = indentAt(text, start);
  const parts =
    isAlone && !hasComment
      ? wrapped(tree, text.slice(start, last.end) + added + text.slice(last.end, end), indent)
      : [];
  return parts.length > 1
    ? { start, end, text: parts.join(tree.memo(styleOf).newline + indent) }
    : insertion(last.end, added);
}

/** Below the file's header, and above the comments that belong to its first statement. */
function topOf(tree: ScriptTree, block: Block, statement: number): number {
  const floor = block.statements.findLast(isDirective)?.end ?? block.start;
  const comments = tree.comments.filter(({ start, end }) => start >= floor && end <= statement);
  const { lines, text } = tree;
  const isOwnLine = ({ start }: Comment): boolean =>
    text.slice(Math.max(block.start, lines.startOf(lines.lineAt(start))), start).trim() === "";
  // A notice may go on over several line comments.
  const notices = new Set<Comment>();
  for (const [index, comment] of comments.entries()) {
    const before = comments[index - 1];
    const continues =
      before?.type === "Line" &&
      comment.type === "Line" &&
      notices.has(before) &&
      lines.lineAt(comment.start) === lines.lineAt(before.start) + 1;
    if (continues || LEGAL.test(tree.textOf(comment))) notices.add(comment);
  }
  let top = statement;
  for (const comment of comments.toReversed()) {
    const isApart = lines.lineAt(top) - lines.lineAt(comment.end) > 1;
    const isHeader = notices.has(comment) || PRAGMA.test(tree.textOf(comment));
    if (!POINTER.test(comment.value) && (isApart || isHeader || !isOwnLine(comment))) break;
    top = comment.start;
  }
  return top;
}

/** A statement with no semicolon of its own takes the next one, even lines or blocks later. */
function visibleEnd(tree: ScriptTree, block: Block, { start, end }: Node): number {
  let last = Math.min(end, block.end);
  const isClosed = last === end && tree.text[end - 1] === ";";
  if (last === end && !isClosed) return end;
  if (isClosed) last--;
  for (;;) {
    last = start + tree.text.slice(start, last).trimEnd().length;
    const comment = tree.comments.find((each) => each.start < last && last <= each.end);
    if (!comment) break;
    last = comment.start;
  }
  return isClosed && tree.lines.lineAt(last) === tree.lines.lineAt(end) ? end : last;
}

/** Where the line ends, if nothing but comments follows the offset. */
function endOfLine({ text }: ScriptTree, offset: number): number | undefined {
  ONLY_COMMENTS.lastIndex = offset;
  return ONLY_COMMENTS.test(text) ? ONLY_COMMENTS.lastIndex : undefined;
}

/** A class's decorators may come before its `export`. */
function startOf(statement: Node): number {
  const declaration = "declaration" in statement ? statement.declaration : statement;
  const [decorator] = declaration?.type === "ClassDeclaration" ? declaration.decorators : [];
  return Math.min(statement.start, decorator?.start ?? Infinity);
}
