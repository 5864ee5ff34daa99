import { loadedSpecifier } from "#languages/javascript/references";
import {
  type Call,
  calleeName,
  dottedName,
  isFunction,
  keyName,
  propertyValue,
  unwrap,
} from "#languages/javascript/syntax";
import { testCallsOf } from "#languages/javascript/test-calls";
import type { Node, ScriptTree } from "#languages/javascript/tree";
import type { Registry } from "#model/registry";
import { contains } from "#support/offsets";
import type { Station } from "./links.js";
import { staticString } from "./static-values.js";

const HOISTED = /^(?:vi|vitest|jest)\.mock$/;
const IN_PLACE = /^(?:vi|vitest|jest)\.(?:doMock|unstable_mockModule)$|(?:^|\.)mock\.module$/;
const GIVES_THE_ORIGINAL = /^(?:importActual|requireActual|unmock|doUnmock|dontMock)$/;

/** The call by which a file takes the target away from a test. A partial mock may leave it. */
export function mockOf(
  registry: Registry,
  tree: ScriptTree,
  test: Node,
  { file, path: [name] }: Pick<Station, "file" | "path">,
): Call | undefined {
  const calls = tree.memo(moduleCalls).filter(({ arguments: [first] }) => {
    const specifier = first && (loadedSpecifier(tree, first) ?? staticString(tree, first));
    return specifier && registry.resolve(tree.file, specifier) === file;
  });
  const originals = calls.filter((call) => GIVES_THE_ORIGINAL.test(calleeName(call) ?? ""));
  return calls.find((call) => {
    if (originals.includes(call) || originals.some((it) => !contains(call, it))) return false;
    const elsewhere = testCallsOf(tree).some(
      ({ node }) => contains(node, call) && !contains(node, test),
    );
    if (elsewhere && !HOISTED.test(dottedName(call.callee) ?? "")) return false;
    const second = call.arguments[1] && unwrap(call.arguments[1]);
    if (!second || second.type === "ObjectExpression") return !propertyValue(second, "spy");
    if (!isFunction(second)) return false;
    if (second.params.length === 0 && originals.length === 0) return true;
    return tree
      .nodes("Property")
      .some((it) => contains(second, it) && keyName(it) === name && isStub(tree, it.value));
  });
}

/** `vi.fn(original.check)` and `{ ...original.access }` still run the original. */
function isStub(tree: ScriptTree, value: Node): boolean {
  return !/\b(?:original|actual|real|mod)/i.test(tree.textOf(value));
}

function moduleCalls(tree: ScriptTree): Call[] {
  return tree.nodes("CallExpression").filter((call) => {
    const name = dottedName(call.callee) ?? "";
    return (
      HOISTED.test(name) || IN_PLACE.test(name) || GIVES_THE_ORIGINAL.test(calleeName(call) ?? "")
    );
  });
}
