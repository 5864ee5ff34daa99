// The tests that a declaration is the body of.
import { bindingOf, usesOf } from "../scope.js";
import { settled, staticString } from "../static-values.js";
import { type Call, calleeName, propertyValue, unwrap, withWrappers } from "../syntax.js";
import { isSkipped, type TestCall, testCallOf, testerOf } from "../test-calls.js";
import type { Node, ScriptTree } from "../tree.js";

/** A test or suite, also one that is declared through a subtest's context or a local helper. */
export function testAt(tree: ScriptTree, node: Node): TestCall | undefined {
  if (node.type !== "CallExpression") return undefined;
  const known = testCallOf(tree, node);
  if (known || node.arguments.length < 2 || testerOf(tree, node.callee)) return known;
  const [title, ...rest] = node.arguments.map(unwrap);
  const options = rest.find(({ type }) => type === "ObjectExpression");
  const test: TestCall = { kind: "test", modifiers: [], choices: [], node, title, options };
  const callee = unwrap(node.callee);
  const isSubtest =
    callee.type === "MemberExpression" &&
    calleeName(node) === "test" &&
    bindingOf(tree, callee.object)?.parameter !== undefined;
  return isSubtest ? test : undefined;
}

/** Several, if the declaration is held in a constant that several tests use. */
export function testsWithBody(tree: ScriptTree, body: Node, steps = 0): TestCall[] {
  let helper: TestCall | undefined;
  let value = withWrappers(body);
  for (let call = callTaking(value); call; call = callTaking(value)) {
    const test = testAt(tree, call);
    if (test) return test.kind === "test" ? [test] : [];
    helper = asHelperTest(tree, call, value);
    value = withWrappers(call);
  }
  if (value.parent?.type !== "VariableDeclarator" || steps > 4) return helper ? [helper] : [];
  const binding = bindingOf(tree, value.parent.id);
  const uses = binding ? usesOf(tree, binding) : [];
  return uses.flatMap((use) => testsWithBody(tree, use, steps + 1));
}

/** The suites and tests round a test, outermost first. */
export function enclosing(tree: ScriptTree, { node }: TestCall): TestCall[] {
  const found: TestCall[] = [];
  for (let outer: Node | null | undefined = node.parent; outer; outer = outer.parent) {
    const test = testAt(tree, outer);
    if (test && test.kind !== "hook") found.unshift(test);
  }
  return found;
}

/** `suite > name`. A title that is computed is given as it is written. */
export function fullName(tree: ScriptTree, test: TestCall): string {
  return [...enclosing(tree, test), test].map((call) => titleOf(tree, call)).join(" > ");
}

export function titleOf(tree: ScriptTree, { title }: TestCall): string {
  if (!title) return "<anonymous>";
  return staticString(tree, title) ?? tree.textOf(title).replace(/^`([^]*)`$/, "$1");
}

/** Whether the source alone shows that a test never runs. */
export function neverRuns(tree: ScriptTree, test: TestCall): boolean {
  const constant = (node: Node | undefined): boolean | undefined => {
    const value = node && settled(tree, node);
    return value?.type === "Literal" ? Boolean(value.value) : undefined;
  };
  return [...enclosing(tree, test), test].some((call) => {
    const options = call.options && settled(tree, call.options);
    return (
      isSkipped(call) ||
      ["skip", "todo"].some((name) => constant(propertyValue(options, name)) === true) ||
      call.modifiers.some(
        ({ name, arguments: [condition] = [] }) =>
          (name === "skipIf" || name === "runIf") && constant(condition) === (name === "skipIf"),
      )
    );
  });
}

function callTaking(value: Node): Call | undefined {
  const { parent } = value;
  return parent?.type === "CallExpression" && parent.callee !== value ? parent : undefined;
}

/** `check("title", body)`, where `check` is the project's own: it is taken to register a test. */
function asHelperTest(tree: ScriptTree, node: Call, body: Node): TestCall | undefined {
  const [title] = node.arguments;
  const isTitled = title && (title.type === "TemplateLiteral" || staticString(tree, title));
  if (!isTitled || title === body || !bindingOf(tree, unwrap(node.callee))) return undefined;
  return { kind: "test", modifiers: [], choices: [], node, title, guessed: true };
}
