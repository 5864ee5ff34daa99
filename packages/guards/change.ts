import type { ScriptTree } from "#facts/script/tree";
import { applyEdits, type Edit } from "#support/edits";
import { indentAt } from "#support/layout";
import type { Change } from "./types.js";

/** The lines that an edit touches, before and after it, without the indent that they share. */
export function changeOf({ file, lines, text }: ScriptTree, edit: Edit): Change {
  const line = lines.lineAt(edit.start);
  const last = lines.lineAt(edit.end);
  const start = lines.startOf(line);
  const before = text.slice(start, lines.startOf(last) + lines.textOf(last).length);
  const after = applyEdits(before, [{ ...edit, start: edit.start - start, end: edit.end - start }]);
  const indent = new RegExp(`^[ \\t]{0,${indentAt(before, 0).length}}`, "gm");
  const tidy = (part: string): string => part.replaceAll("\r", "").replace(indent, "");
  return { file, line, before: tidy(before), after: tidy(after) };
}
