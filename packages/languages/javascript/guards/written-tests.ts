import { contains } from "#support/offsets";
import type { WrittenTest } from "../../guards/types.js";
import { referenceOf } from "../references.js";
import { bindingOf, functionOf, initialValue, isVariable } from "../scope.js";
import { type Call, isFunction, unwrap, withWrappers } from "../syntax.js";
import { type TestCall, testCallsOf } from "../test-calls.js";
import type { Node, ScriptTree } from "../tree.js";
import { enclosing, fullName, neverRuns } from "./tests.js";

export function writtenScriptTests(tree: ScriptTree): (WrittenTest & { node: Call })[] {
  return testCallsOf(tree)
    .filter((test) => test.kind === "test" && !neverRuns(tree, test))
    .filter((test) => enclosing(tree, test).every(({ kind }) => kind !== "test"))
    .map((test) => ({
      node: test.node,
      start: test.node.start,
      name: fullName(tree, test),
      texts: [test.node, ...withValues(tree, [...headsOf(test.node), ...bodyName(test)])].map(
        (node) => tree.textOf(node),
      ),
      imported: withValues(tree, [test.node]).flatMap((node) => importedIn(tree, node)),
    }));
}

function bodyName({ body }: TestCall): Node[] {
  return body && !isFunction(body) ? [body] : [];
}

/** What says how often a test is declared: `each(rows)`, `rows.forEach`, a loop's list. */
function headsOf(test: Node): Node[] {
  const heads: Node[] = [];
  for (let node: Node | null | undefined = test; node; node = node.parent) {
    if (node.type === "CallExpression") heads.push(node.callee);
    if (node.type === "ForOfStatement" || node.type === "ForInStatement") heads.push(node.right);
  }
  return heads;
}

/** These nodes, and the values and functions that the file gives the names in them. */
function withValues(tree: ScriptTree, starts: readonly Node[]): Node[] {
  const found = [...starts];
  for (const node of found) {
    for (const name of tree.descendants(node)) {
      const binding = name.type === "Identifier" && isVariable(name) && bindingOf(tree, name);
      const value = binding && (functionOf(binding) ?? initialValue(binding));
      if (value && !found.some((known) => contains(known, value))) found.push(value);
    }
  }
  return found;
}

function importedIn(tree: ScriptTree, root: Node): WrittenTest["imported"] {
  return [...tree.descendants(root)].flatMap((node) => {
    const isName = node.type === "Identifier" ? isVariable(node) : node.type === "MemberExpression";
    const reference = isName ? referenceOf(tree, node) : undefined;
    if (reference?.from === undefined) return [];
    const { parent } = withWrappers(node);
    return {
      reference,
      isCalled: !!parent && "callee" in parent && unwrap(parent.callee) === node,
    };
  });
}
