// The calls by which a test replaces a module. Their names come from the runners' tools.
import { contains } from "#support/offsets";
import { loadedSpecifier } from "./references.js";
import { staticString } from "./static-values.js";
import { type Call, dottedName, isFunction, keyName, propertyValue, unwrap } from "./syntax.js";
import { testCallsOf } from "./test-calls.js";
import type { Node, ScriptTree } from "./tree.js";

/** It runs above the imports, runs where it stands, or gives the real module back. */
export type MockKind = "hoisted" | "inPlace" | "original";
/** By the last two names of the callee: `vi.mock`. */
export type MockFunctions = Readonly<Record<string, MockKind | undefined>>;

export interface MockCall {
  kind: MockKind;
  call: Call;
  line: number;
  specifier: string;
}

export function mockCallsOf(tree: ScriptTree, functions: MockFunctions): MockCall[] {
  return tree.nodes("CallExpression").flatMap((call) => {
    const kind = functions[dottedName(call.callee)?.match(/[^.]+\.[^.]+$/)?.[0] ?? ""];
    const specifier = kind && specifierIn(tree, call);
    return specifier ? { kind, call, specifier, line: tree.lines.lineAt(call.start) } : [];
  });
}

/** Of the calls about one module, that which takes an export from a test. A partial one may not. */
export function mockHiding(
  tree: ScriptTree,
  mocks: readonly MockCall[],
  test: Node,
  name: string | undefined,
): MockCall | undefined {
  const originals = mocks.filter(({ kind }) => kind === "original");
  return mocks.find(({ kind, call }) => {
    if (kind === "original" || originals.some((it) => !contains(call, it.call))) return false;
    const isElsewhere = testCallsOf(tree).some(
      ({ node }) => contains(node, call) && !contains(node, test),
    );
    if (isElsewhere && kind === "inPlace") return false;
    const second = call.arguments[1] && unwrap(call.arguments[1]);
    if (!second || second.type === "ObjectExpression") return !propertyValue(second, "spy");
    if (!isFunction(second)) return false;
    if (second.params.length === 0 && originals.length === 0) return true;
    return tree
      .nodes("Property")
      .some((it) => contains(second, it) && keyName(it) === name && isStub(tree, it.value));
  });
}

function specifierIn(tree: ScriptTree, { arguments: [first] }: Call): string | undefined {
  if (first?.type === "CallExpression" && dottedName(first.callee) === "require.resolve")
    return specifierIn(tree, first);
  return first && (loadedSpecifier(tree, first) ?? staticString(tree, first));
}

/** `vi.fn(original.check)` and `{ ...original.access }` still run the original. */
function isStub(tree: ScriptTree, value: Node): boolean {
  return !/\b(?:original|actual|real|mod)/i.test(tree.textOf(value));
}
