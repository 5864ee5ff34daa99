// Whether an error at a place is sure to stop the program.
import type { Throws } from "#sources/facts";
import { bindingsOf } from "./scope.js";
import { defAround, isDef, isOptionalCode } from "./syntax.js";
import { descendantsOf, parentOf, type PyNode, type PythonTree } from "./tree.js";

const MAX_CALLS = 3;

export function errorAt(tree: PythonTree, node: PyNode, depth = 0): Throws {
  if (isOptionalCode(node)) return {};
  const owner = defAround(node);
  if (!owner) return { throws: "onLoad" };
  const { start } = tree.span(node);
  const leavesEarly = descendantsOf(owner, (each) => !isDef(each)).some(
    (each) => /^(?:Return|Yield|YieldFrom)$/.test(each.nodeType) && tree.span(each).end <= start,
  );
  if (leavesEarly) return {};
  // Calling a coroutine runs none of it, and a decorator may put the call off.
  const isPlain =
    owner.nodeType === "FunctionDef" &&
    owner.decorator_list.every((each) => /cache/.test(tree.textOf(tree.span(each))));
  if (!isPlain || parentOf(owner) !== tree.module || depth >= MAX_CALLS) return { throws: "later" };
  return joinedErrors([
    { throws: "later", thrownBy: [owner.name] },
    ...callsOf(tree, owner, owner.name).map((call) => errorAt(tree, call, depth + 1)),
  ]);
}

/** The calls of a module's own function or class that give it no arguments. */
export function callsOf(tree: PythonTree, definition: PyNode, name: string): PyNode[] {
  return tree
    .nodes("Call")
    .filter(
      ({ func, args, keywords }) =>
        func.nodeType === "Name" && func.id === name && args.length + keywords.length === 0,
    )
    .filter(({ func }) => bindingsOf(tree, func).every(({ node }) => node === definition));
}

export function joinedErrors(errors: readonly Throws[]): Throws {
  const thrownBy = errors.flatMap((each) => each.thrownBy ?? []);
  return {
    throws: errors.some(({ throws }) => throws === "onLoad") ? "onLoad" : "later",
    ...(thrownBy.length > 0 && { thrownBy }),
  };
}
