import { endOf, memberAt, membersOf } from "#config/tree";
import { type Edit, insertion } from "#support/edits";
import { parseTree } from "#support/jsonc";
import { indentAt, lineBreakOf, startsLine } from "#support/layout";

/** Adds keys to the `env` of the task whose name is at `start`. */
export function listInTask(
  text: string,
  start: number,
  keys: readonly string[],
): Edit[] | undefined {
  const tasks = membersOf(memberAt(parseTree(text), ["tasks"])?.value);
  const task = tasks.find(({ key }) => key.offset <= start && start < endOf(key))?.value;
  if (task?.type !== "object") return undefined;
  const names = keys.map((key) => JSON.stringify(key));
  const list = memberAt(task, ["env"])?.value;
  if (list && list.type !== "array") return undefined;
  const [holder, items] = list ? [list, names] : [task, [`"env": [${names.join(", ")}]`]];
  const first = holder.children?.[0];
  if (!first) return [insertion(holder.offset + 1, list ? items.join(", ") : ` ${items.join()} `)];
  // In front of the others, where no comma or comment has to move.
  if (!startsLine(text, first.offset)) return [insertion(first.offset, `${items.join(", ")}, `)];
  const margin = lineBreakOf(text) + indentAt(text, first.offset);
  const lineEnd = holder.offset + text.slice(holder.offset).search(/[\r\n]/);
  return [insertion(lineEnd, items.map((item) => `${margin}${item},`).join(""))];
}
