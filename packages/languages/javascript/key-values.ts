// What an expression that is used as a key may be.
import type { Reference, Slot } from "../facts/script.js";
import { ENV_MODULES, environmentOf } from "./environment.js";
import { referenceOf } from "./references.js";
import { type Binding, bindingOf, initialValue, isConst } from "./scope.js";
import {
  calleeName,
  dottedName,
  type FunctionNode,
  memberChain,
  stringOf,
  unwrap,
} from "./syntax.js";
import type { Node, ScriptTree } from "./tree.js";

export type KeyValue =
  | { kind: "literal"; key: string; node: Node }
  | { kind: "reference"; reference: Reference; node: Node }
  | { kind: "parameter"; owner: FunctionNode; slot: Slot }
  /** Built from parts; `*` stands for those that are unknown. */
  | { kind: "family"; pattern: string }
  | { kind: "unknown" };

const UNKNOWN: KeyValue[] = [{ kind: "unknown" }];
const MAX_STEPS = 6;
export const ITERATORS = /^(?:every|filter|find|findLast|flatMap|forEach|map|some)$/;
const SAME_NAME = /^(?:toString|toUpperCase|trim)$/;

export function keyValuesOf(tree: ScriptTree, expression: Node, steps = 0): KeyValue[] {
  if (steps > MAX_STEPS) return UNKNOWN;
  const node = unwrap(expression);
  const follow = (next: Node): KeyValue[] => keyValuesOf(tree, next, steps + 1);
  const key = stringOf(node);
  if (key !== undefined) return [{ kind: "literal", key, node }];
  switch (node.type) {
    case "ConditionalExpression":
      return [...follow(node.consequent), ...follow(node.alternate)];
    case "LogicalExpression":
      return [...follow(node.left), ...follow(node.right)];
    case "TemplateLiteral":
    case "BinaryExpression":
      return builtKey(tree, node, steps);
    case "CallExpression": {
      const callee = unwrap(node.callee);
      const keepsName =
        callee.type === "MemberExpression" && SAME_NAME.test(calleeName(node) ?? "");
      return keepsName ? follow(callee.object) : UNKNOWN;
    }
    case "Identifier":
    case "MemberExpression":
      return namedKey(tree, node, steps);
    default:
      return UNKNOWN;
  }
}

function namedKey(tree: ScriptTree, node: Node, steps: number): KeyValue[] {
  const { root, path } = memberChain(node);
  const binding = bindingOf(tree, root);
  const list = binding && iteratedList(binding);
  if (list && path.length === 0 && binding.path?.length === 0) {
    return elementsOf(tree, list, steps + 1);
  }
  // The names in a table, as in `NAMES[provider]`, are seen where they are written.
  if (list || root.type === "MemberExpression") return isTable(tree, root) ? [] : UNKNOWN;
  const parameter = binding && parameterOf(tree, binding, path);
  if (parameter) return [parameter];
  const initial = path.length === 0 ? initialValue(binding) : undefined;
  const isConstant = binding?.scope.type === "Program" && stringOf(initial) !== undefined;
  const isAlias = initial && /^(?:Identifier|MemberExpression)$/.test(unwrap(initial).type);
  if (initial && !isConstant && !(isAlias && binding?.scope.type === "Program")) {
    return keyValuesOf(tree, initial, steps + 1);
  }
  const reference = referenceOf(tree, node);
  return reference ? [{ kind: "reference", reference, node }] : UNKNOWN;
}

/** The list that a `for...of` variable or a callback's parameter goes through. */
function iteratedList({ declaration, parameter }: Binding): Node | undefined {
  const loop = declaration.parent?.parent;
  const isLoop = loop?.type === "ForOfStatement" || loop?.type === "ForInStatement";
  if (isLoop && loop.left === declaration.parent) return loop.right;
  const call = declaration.parent;
  if (parameter === undefined || call?.type !== "CallExpression") return undefined;
  const name = calleeName(call) ?? "";
  const takesElement =
    name === "reduce" ? parameter === 1 : parameter === 0 && ITERATORS.test(name);
  const callee = unwrap(call.callee);
  return takesElement && callee.type === "MemberExpression" ? callee.object : undefined;
}

export function elementsOf(tree: ScriptTree, list: Node, steps = 0): KeyValue[] {
  if (steps > MAX_STEPS) return UNKNOWN;
  const node = unwrap(list);
  if (node.type === "ArrayExpression") {
    return node.elements.flatMap((element) => {
      if (element?.type === "SpreadElement") return elementsOf(tree, element.argument, steps + 1);
      return element ? keyValuesOf(tree, element, steps + 1) : [];
    });
  }
  const binding = bindingOf(tree, node);
  const rest = binding?.identifier.parent;
  if (binding?.parameter !== undefined && rest?.type === "RestElement") {
    const owner = binding.declaration as FunctionNode;
    return [{ kind: "parameter", owner, slot: { index: binding.parameter, rest: true } }];
  }
  const parameter = binding && parameterOf(tree, binding, []);
  if (parameter) return [parameter];
  const initial = initialValue(binding);
  if (initial) return elementsOf(tree, initial, steps + 1);
  return isTable(tree, node) ? [] : UNKNOWN;
}

/** Whether an expression is taken from an import, or from a list or object that is written here. */
function isTable(tree: ScriptTree, expression: Node, steps = 0): boolean {
  if (steps > MAX_STEPS) return false;
  const { root } = memberChain(expression);
  const follow = (next: Node | undefined): boolean => !!next && isTable(tree, next, steps + 1);
  if (root.type === "MemberExpression") return follow(root.object);
  if (root.type === "CallExpression") {
    const isListing = /^Object\.(?:keys|values|entries|freeze)$/.test(
      dottedName(root.callee) ?? "",
    );
    const isNarrowed = /^(?:filter|find|slice|sort|flat)$/.test(calleeName(root) ?? "");
    return isListing ? follow(root.arguments[0]) : isNarrowed && follow(root.callee);
  }
  if (root.type === "NewExpression") return follow(root.arguments[0]);
  if (environmentOf(tree).has(root)) return false;
  if (root.type === "ArrayExpression") return root.elements.length > 0;
  if (root.type === "ObjectExpression") return root.properties.length > 0;
  const binding = bindingOf(tree, root);
  if (!binding) return false;
  const { declaration } = binding;
  if (/^(?:Import|TSEnum)/.test(declaration.type))
    return !ENV_MODULES.test(referenceOf(tree, root)?.from ?? "");
  const initial = declaration.type === "VariableDeclarator" ? declaration.init : undefined;
  return follow(initial ?? iteratedList(binding));
}

/** A parameter, or one property of it, however that is taken. */
function parameterOf(tree: ScriptTree, binding: Binding, members: string[]): KeyValue | undefined {
  const { declaration } = binding;
  const isTaken = declaration.type === "VariableDeclarator" && binding.path?.length === 1;
  const source = isTaken && declaration.init ? bindingOf(tree, unwrap(declaration.init)) : binding;
  if (source?.parameter === undefined || !source.path || !binding.path) return undefined;
  const [property, ...deeper] = [...source.path, ...(isTaken ? binding.path : []), ...members];
  if (deeper.length > 0) return undefined;
  const slot = { index: source.parameter - thisParameters(source), ...(property && { property }) };
  return { kind: "parameter", owner: source.declaration as FunctionNode, slot };
}

/** TypeScript's `this` parameter takes no argument. */
function thisParameters({ declaration }: Binding): number {
  const [first] = (declaration as FunctionNode).params;
  return Number(first?.type === "Identifier" && first.name === "this");
}

function builtKey(tree: ScriptTree, node: Node, steps: number): KeyValue[] {
  const [only] = node.type === "TemplateLiteral" ? node.expressions : [];
  if (only && tree.textOf(node) === `\`\${${tree.textOf(only)}}\``) {
    return keyValuesOf(tree, only, steps + 1);
  }
  const pattern = patternOf(tree, node, 0).replace(/\*+/g, "*");
  return /^[\w*]+$/.test(pattern) && /[a-z]{2}/i.test(pattern)
    ? [{ kind: "family", pattern }]
    : UNKNOWN;
}

function patternOf(tree: ScriptTree, expression: Node, steps: number): string {
  if (steps > MAX_STEPS) return "*";
  const node = unwrap(expression);
  const part = (next: Node | undefined): string => (next ? patternOf(tree, next, steps + 1) : "");
  if (node.type === "TemplateLiteral") {
    return node.quasis
      .map(({ value }, index) => value.raw + part(node.expressions[index]))
      .join("");
  }
  if (node.type === "BinaryExpression") return part(node.left) + part(node.right);
  const binding = bindingOf(tree, node);
  const initial = isConst(binding) ? initialValue(binding) : undefined;
  return stringOf(node) ?? (initial ? part(initial) : "*");
}
