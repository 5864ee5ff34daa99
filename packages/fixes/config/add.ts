import { SCHEMA_PATH } from "#config/defaults";
import { commaAfter, endOf, memberAt, membersOf, type Node, settingName } from "#config/tree";
import { applyEdits, type Edit, insertion } from "#support/edits";
import { InputError } from "#support/errors";
import { parseTree } from "#support/jsonc";
import { indentAt, lineBreakOf, startsLine } from "#support/layout";

export interface NewException {
  name: string;
  reason: string;
}

interface Style {
  lineBreak: string;
  indent: string;
  trailingComma: boolean;
}

/**
 * Adds entries to the end of an exception table, creating it and its parents if need be. Comments
 * stay, and so does the layout, except that an object on one line is spread over several.
 */
export function addEntries(
  text: string,
  table: readonly string[],
  entries: readonly NewException[],
): Edit[] {
  return addMembers(
    text,
    table,
    entries.map(({ name, reason }) => [name, reason]),
  );
}

/** The same, for any object of any JSON file. Each value is written on one line. */
export function addMembers(
  text: string,
  path: readonly string[],
  members: readonly (readonly [name: string, value: unknown])[],
): Edit[] {
  if (members.length === 0) return [];
  const root = parseTree(text);
  let depth = path.length;
  while (depth > 0 && !memberAt(root, path.slice(0, depth))) depth -= 1;
  const object = depth === 0 ? root : memberAt(root, path.slice(0, depth))?.value;
  if (object?.type !== "object") {
    throw new InputError(`The file has no place for ${settingName(path)}.`);
  }

  const style = styleOf(text, object);
  let lines = members.map(
    ([name, value], index) =>
      `${quote(name)}: ${quote(value)}${index < members.length - 1 ? "," : ""}`,
  );
  for (const name of path.slice(depth).toReversed()) {
    lines = [`${quote(name)}: {`, ...closed(lines, style).map((line) => style.indent + line), "}"];
  }
  return append(text, object, closed(lines, style), style);
}

/** A new configuration file that holds only these entries. */
export function configWith(table: readonly string[], entries: readonly NewException[]): string {
  const empty = `{\n  "$schema": "${SCHEMA_PATH}"\n}\n`;
  return applyEdits(empty, addEntries(empty, table, entries));
}

function append(text: string, object: Node, lines: readonly string[], style: Style): Edit[] {
  const properties = membersOf(object).map(({ property }) => property);
  const last = properties.at(-1);
  const outer = indentAt(text, object.offset);
  const model = properties.findLast(({ offset }) => startsLine(text, offset));
  const margin = style.lineBreak + (model ? indentAt(text, model.offset) : outer + style.indent);
  const close = endOf(object) - 1;
  const end = text.slice(0, close).trimEnd().length;

  const edits: Edit[] = [];
  if (!/[\r\n]/.test(text.slice(object.offset, close))) {
    for (const { offset } of properties) {
      edits.push({ start: text.slice(0, offset).trimEnd().length, end: offset, text: margin });
    }
  }
  if (last && commaAfter(text, last) === undefined) {
    edits.push(insertion(endOf(last), ","));
  }
  const beforeClose = startsLine(text, close) ? indentAt(text, close) : outer;
  const added = lines.map((line) => margin + line).join("") + style.lineBreak + beforeClose;
  return [...edits, { start: end, end: close, text: added }];
}

function styleOf(text: string, object: Node): Style {
  // Only an object of several lines shows whether the file likes trailing commas.
  const isSpread = (node: Node): boolean =>
    membersOf(node).length > 0 && startsLine(text, endOf(node) - 1);
  let model = object;
  while (model.parent && !isSpread(model)) model = model.parent;
  const last = model.children?.at(-1);
  return {
    lineBreak: lineBreakOf(text),
    indent: /^[\t ]+(?=")/m.exec(text)?.[0] ?? "  ",
    trailingComma: last !== undefined && commaAfter(text, last) !== undefined,
  };
}

function closed(lines: readonly string[], { trailingComma }: Style): string[] {
  return lines.map((line, index) =>
    trailingComma && index === lines.length - 1 ? `${line},` : line,
  );
}

function quote(value: unknown): string {
  return JSON.stringify(value);
}
