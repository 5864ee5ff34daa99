// The comment that turns a rule off for one line, in whatever way the file's format allows.
import { isConfigFile } from "#config/defaults";
import type { Registry } from "#model/registry";
import { type Edit, insertion } from "#support/edits";
import { indentAt, lineBreakOf } from "#support/layout";
import type { Lines } from "#support/lines";
import type { Offsets } from "#support/offsets";
import { baseName } from "#support/paths";

const DIRECTIVE = "eslint-disable-next-line";
const EXISTING =
  /^\s*(?:\/\/|[#;]|\{?\/\*)\s*eslint-disable-next-line\s+[\w@].*?(?=\s+--|\s*\*\/|\s*$)/;
const HERE_DOCUMENT = /(?<!<)<<-?\s*["']?([A-Za-z_]\w*)/;

type Marks = [open: string, close: string];

/** Undefined where a comment above the line would be no comment, or would change what runs. */
export function disableForLine(
  registry: Registry,
  file: string,
  lines: Lines,
  { offset, rule }: { offset: number; rule: string },
): Edit | undefined {
  const line = lines.lineAt(offset);
  if (registry.hasMark(file, "python")) return disableInPython(registry, file, lines, line, rule);
  const marks = registry.hasMark(file, "script")
    ? scriptMarks(registry, file, lines.startOf(line))
    : otherMarks(registry, file, lines, line);
  if (!marks || lines.textOf(line).startsWith("#!")) return undefined;
  const existing = line > 1 ? EXISTING.exec(lines.textOf(line - 1)) : null;
  if (existing) {
    const end = lines.startOf(line - 1) + existing[0].length;
    return insertion(end, `, livegate/${rule}`);
  }
  const start = lines.startOf(line);
  const [indent, lineBreak] = [indentAt(lines.text, start), lineBreakOf(lines.text)];
  const text = `${indent}${marks[0]} ${DIRECTIVE} livegate/${rule}${marks[1]}${lineBreak}`;
  return insertion(start, text);
}

function disableInPython(
  registry: Registry,
  file: string,
  lines: Lines,
  line: number,
  rule: string,
): Edit | undefined {
  const tree = registry.pythonTree(file);
  const [start, above] = [lines.startOf(line), line > 1 ? lines.textOf(line - 1) : ""];
  const isInText = tree
    ?.nodes("Constant", "JoinedStr")
    .some((node) => tree.span(node).start < start && start < tree.span(node).end);
  if (isInText !== false || above.endsWith("\\") || lines.textOf(line).startsWith("#!"))
    return undefined;
  const existing = /^\s*# *livegate-disable-next-line +\w.*?(?= --|\s*$)/.exec(above)?.[0];
  if (existing !== undefined)
    return insertion(lines.startOf(line - 1) + existing.length, `, ${rule}`);
  return insertion(
    start,
    `${indentAt(lines.text, start)}# livegate-disable-next-line ${rule}${lineBreakOf(lines.text)}`,
  );
}

function scriptMarks(registry: Registry, file: string, start: number): Marks | undefined {
  const tree = registry.tree(file);
  if (!tree) return undefined;
  const holds = (node: Offsets): boolean => node.start < start && start < node.end;
  const isInText = tree
    .nodes("TemplateLiteral")
    .some(
      (node) => holds(node) && node.quasis.some((part) => holds({ ...part, end: part.end + 1 })),
    );
  if (isInText || tree.comments.some(holds) || tree.nodes("Literal").some(holds)) return undefined;
  // A component's first line of script may be that of its tag.
  if (/^\s*<script\b/.test(tree.text.slice(start, start + 80))) return undefined;
  const isInMarkup = tree.nodes("JSXText").some((node) => holds({ ...node, end: node.end + 1 }));
  return isInMarkup ? ["{/*", " */}"] : ["//", ""];
}

function otherMarks(
  registry: Registry,
  file: string,
  lines: Lines,
  line: number,
): Marks | undefined {
  if (file.endsWith(".jsonc") || isConfigFile(file)) return ["//", ""];
  if (file.endsWith(".json") || !registry.hasMark(file, "format")) return undefined;
  const allowsItInContinuations = /dockerfile|containerfile|\.service$/i.test(baseName(file));
  const isContinued = line > 1 && lines.textOf(line - 1).endsWith("\\");
  if ((isContinued && !allowsItInContinuations) || isInHereDocument(lines, line)) return undefined;
  return /\.ya?ml$/.test(file) && isInFoldedText(lines, line) ? undefined : ["#", ""];
}

/** YAML joins the lines under `>`, so a comment there would swallow those after it. */
function isInFoldedText(lines: Lines, line: number): boolean {
  const indentOf = (at: number): number => lines.textOf(at).search(/\S/);
  let indent = indentOf(line);
  for (let above = line - 1; above > 0 && indent > 0; above--) {
    if (indentOf(above) < 0 || indentOf(above) >= indent) continue;
    if (/[:-]\s+>[-+\d]*\s*(?:#.*)?$/.test(lines.textOf(above))) return true;
    indent = indentOf(above);
  }
  return false;
}

function isInHereDocument(lines: Lines, line: number): boolean {
  let delimiter: string | undefined;
  for (let above = 1; above < line; above++) {
    const text = lines.textOf(above);
    if (delimiter === undefined) delimiter = HERE_DOCUMENT.exec(text)?.[1];
    else if (text.trim() === delimiter) delimiter = undefined;
  }
  return delimiter !== undefined;
}
