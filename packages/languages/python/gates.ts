// The conditions on which pytest and unittest skip a test.
import { distinct } from "#support/collections";
import { contains } from "#support/offsets";
import {
  type Condition,
  type Expression,
  type GateFacts,
  partsOf,
  type TestGate,
} from "../facts/gates.js";
import { expressionOf, MARK_SKIPS, memberOf, skipConditionOf } from "./expressions.js";
import { bindingsByScopeOf, importedName } from "./scope.js";
import {
  ancestorsOf,
  defAround,
  isDef,
  parametersOf,
  qualifiedName,
  writtenName,
} from "./syntax.js";
import { isFixture, markNamesOf, marksOn, testFunctionsOf } from "./tests.js";
import { parentOf, type PyFunction, type PyNode, type PythonTree } from "./tree.js";

interface Found {
  gate: TestGate;
  /** The module, class or function whose tests it stands before. */
  owner: PyNode;
}

const HTTP_CLIENT =
  /^\s*(?:import|from) (?:httpx|requests|aiohttp|urllib|playwright|selenium|websockets)\b/m;
const IN_PROCESS = /TestClient|ASGITransport|WSGITransport|test_client|responses|respx/;

export function readPythonGates(tree: PythonTree): GateFacts {
  const tests = testFunctionsOf(tree);
  const definitions = definitionsIn(tree);
  const found = [...markGates(tree), ...skipCallGates(tree)].filter(({ gate }) =>
    gate.conditions.some(({ expression }) => leadsOut(expression)),
  );
  const gates = found.map(({ gate }) => gate);
  if (tests.length + gates.length === 0) return { gates, definitions };
  const functions = tree.nodes("FunctionDef", "AsyncFunctionDef").map((node) => tree.span(node));
  return {
    gates,
    definitions,
    tests: distinct(
      tests.map((test) =>
        found.flatMap(({ owner }, index) => (standsBefore(tree, owner, test) ? index : [])),
      ),
    ),
    marks: distinct(tests.map((test) => markNamesOf(tree, test))),
    ...(HTTP_CLIENT.test(tree.text) && !IN_PROCESS.test(tree.text) && { sendsRequests: true }),
    ...(gates.length > 0 && {
      handedOn: handedOnIn(tree, gates),
      deferred: functions.map(({ start, end }) => [start, end]),
    }),
  };
}

function conditionAt(
  tree: PythonTree,
  node: PyNode,
  shutsWhen: boolean,
  expression = expressionOf(tree, node),
): Condition {
  return { ...tree.span(node), expression, shutsWhen };
}

function markGates(tree: PythonTree): Found[] {
  return [tree.module, ...tree.nodes("ClassDef", "FunctionDef", "AsyncFunctionDef")].flatMap(
    (owner) =>
      marksOn(tree, owner).flatMap((mark): Found | [] => {
        const skip = skipConditionOf(tree, mark);
        // Any other name may be a mark that is kept in a variable.
        const isNamed =
          writtenName(mark) !== undefined && !/^(?:pytest\.|\w+$)/.test(importedName(tree, mark));
        if (!skip && !isNamed) return [];
        const condition = skip
          ? conditionAt(tree, skip.node, skip.shutsWhen)
          : conditionAt(tree, mark, true, memberOf(expressionOf(tree, mark), MARK_SKIPS));
        return { gate: { conditions: [condition], runner: "pytest" }, owner };
      }),
  );
}

/** `pytest.skip()` and its kin, under one `if` or more. */
function skipCallGates(tree: PythonTree): Found[] {
  return tree.nodes("Call").flatMap((call): Found | [] => {
    const isSkip =
      /^(?:pytest\.skip|unittest\.SkipTest)$/.test(importedName(tree, call.func)) ||
      writtenName(call.func) === "self.skipTest";
    if (!isSkip) return [];
    const owner = defAround(call) ?? tree.module;
    const conditions: Condition[] = [];
    for (
      let [inner, outer] = [call as PyNode, parentOf(call)];
      outer && outer !== owner;
      [inner, outer] = [outer, parentOf(outer)]
    ) {
      if (outer.nodeType === "If")
        conditions.unshift(conditionAt(tree, outer.test, (outer.body as PyNode[]).includes(inner)));
      else if (!/^(?:Expr|Raise|Return)$/.test(outer.nodeType)) return [];
    }
    return {
      gate: { conditions, runner: "pytest", ...(isDef(owner) && { atRunTime: true }) },
      owner,
    };
  });
}

function standsBefore(tree: PythonTree, owner: PyNode, test: PyFunction): boolean {
  const above = [test, ...ancestorsOf(test)];
  if (!isDef(owner) || owner === test) return above.includes(owner);
  const isAutomatic =
    /^(?:setUp|setup_)/.test(owner.name) ||
    owner.decorator_list.some((each) => /autouse *= *True/.test(tree.textOf(tree.span(each))));
  const isAskedFor = isFixture(owner) && parametersOf(test).some(({ arg }) => arg === owner.name);
  return (isAutomatic || isAskedFor) && above.includes(parentOf(owner) ?? owner);
}

/** The names of the module and of its classes that a condition may lean on. */
function definitionsIn(tree: PythonTree): [string, Expression][] {
  return [tree.module, ...tree.nodes("ClassDef")].flatMap((scope) =>
    [...(bindingsByScopeOf(tree).get(scope) ?? [])].flatMap(
      ([name, [binding, another]]): [string, Expression][] => {
        const isShort =
          isDef(binding?.node) &&
          binding.node.body.length <= 6 &&
          scope === tree.module &&
          /env/i.test(tree.textOf(tree.span(binding.node)));
        const node = another ? undefined : (binding?.value ?? (isShort ? binding.node : undefined));
        const expression = node && expressionOf(tree, node);
        const dotted = scope.nodeType === "ClassDef" ? `${qualifiedName(scope)}.${name}` : name;
        return expression && expression.kind !== "unknown" ? [[dotted, expression]] : [];
      },
    ),
  );
}

function leadsOut(expression: Expression): boolean {
  return (
    /^(?:environment|import|name)$/.test(expression.kind) || partsOf(expression).some(leadsOut)
  );
}

/** What the module passes to a call or puts in a text or a table, outside its conditions. */
function handedOnIn(tree: PythonTree, gates: readonly TestGate[]): Expression[] {
  const conditions = gates.flatMap((gate) => gate.conditions);
  const isHanded = (node: PyNode): boolean => {
    const outer = parentOf(node);
    if (outer?.nodeType === "Call")
      return outer.func !== node && !/^(?:bool|all|any)$|skip/i.test(writtenName(outer.func) ?? "");
    return (
      outer !== undefined &&
      /^(?:Keyword|Dict|FormattedValue|BinOp|Return|Yield)$/.test(outer.nodeType)
    );
  };
  const values = tree
    .nodes("Name", "Call", "Subscript", "Attribute")
    .filter(
      (node) =>
        isHanded(node) && !conditions.some((condition) => contains(condition, tree.span(node))),
    )
    .map((node) => expressionOf(tree, node));
  return distinct(values.filter(leadsOut));
}
