import { parseScript } from "#languages/javascript/parse";
import type { ScriptTree } from "#languages/javascript/tree";
import { parsePython, PythonTree } from "#languages/python/tree";
import { maskedValues, valuesBesideKeys, valuesBesidePythonKeys } from "#model/masking";
import type { Registry } from "#model/registry";
import { applyEdits, type Edit } from "#support/edits";
import { indentAt } from "#support/layout";
import type { Change } from "./types.js";

/** Describes edits of a file, without a key's default or any other value that stands beside a key. */
export function changesIn(
  registry: Registry,
  tree: ScriptTree | PythonTree,
): (edit: Edit) => Change {
  const values =
    tree instanceof PythonTree
      ? valuesBesidePythonKeys(registry, tree)
      : valuesBesideKeys(registry, tree);
  return (edit) => changeOf(tree, edit, values);
}

/** The lines that an edit touches, before and after it, without the indent that they share. */
function changeOf(tree: ScriptTree | PythonTree, edit: Edit, values: Set<string>): Change {
  const { file, lines, text } = tree;
  const line = lines.lineAt(edit.start);
  const last = lines.lineAt(edit.end);
  const start = lines.startOf(line);
  const end = lines.startOf(last) + lines.textOf(last).length;
  const edited = applyEdits(text, [edit]);
  const editedEnd = end + edited.length - text.length;

  const before = maskedValues(tree, values, { start, end });
  // The edit may take the key away and leave its default, so values are known again by their text.
  const parse = tree instanceof PythonTree ? parsePython : parseScript;
  const editedTree = values.size > 0 ? parse(file, edited).tree : undefined;
  const after = editedTree
    ? maskedValues(editedTree, values, { start, end: editedEnd })
    : edited.slice(start, editedEnd);

  const indent = new RegExp(`^[ \\t]{0,${indentAt(before, 0).length}}`, "gm");
  const tidy = (part: string): string => part.replaceAll("\r", "").replace(indent, "");
  return { file, line, before: tidy(before), after: tidy(after) };
}
