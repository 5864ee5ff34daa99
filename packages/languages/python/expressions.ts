// Python's conditions, as the small expressions that the model evaluates. `None` is `undefined`.
import type { Expression } from "../facts/gates.js";
import { copyOfEnviron, isEnviron } from "./accesses.js";
import { bindingsOf, importedName, pyReferenceOf } from "./scope.js";
import {
  argumentOf,
  assignmentIn,
  elementsIn,
  isDocstring,
  parametersOf,
  textIn,
} from "./syntax.js";
import type { Py, PyFunction, PyNode, PythonTree } from "./tree.js";

const UNSEEN: Expression = { kind: "unknown" };
const MAX_STEPS = 400;
const COMPARISONS: Partial<Record<string, string>> = {
  Eq: "===",
  Is: "===",
  NotEq: "!==",
  IsNot: "!==",
  Lt: "<",
  LtE: "<=",
  Gt: ">",
  GtE: ">=",
};
const METHODS: Partial<Record<string, string>> = {
  lower: "toLowerCase",
  casefold: "toLowerCase",
  upper: "toUpperCase",
  strip: "trim",
  startswith: "startsWith",
  endswith: "endsWith",
};
const CONVERSIONS: Partial<Record<string, string>> = { bool: "Boolean", int: "Number" };

/** The property of a mark that says when it skips. */
export const MARK_SKIPS = "skips";

function negated(operand: Expression): Expression {
  return { kind: "unary", operator: "!", operand };
}

export function memberOf(object: Expression, property: string | Expression, at = 0): Expression {
  return { kind: "member", object, property, at };
}

/** The condition of `skipif`, `skipIf` or `skipUnless`, and the truth at which it skips. */
export function skipConditionOf(
  tree: PythonTree,
  node: PyNode,
): { node: PyNode; shutsWhen: boolean } | undefined {
  if (node.nodeType !== "Call") return undefined;
  const [, form] =
    /^(?:pytest\.mark|unittest(?:\.case)?)\.skip(if|If|Unless)$/.exec(
      importedName(tree, node.func),
    ) ?? [];
  const condition = form === undefined ? undefined : argumentOf(node, 0, "condition");
  return condition && { node: condition, shutsWhen: form !== "Unless" };
}

export function expressionOf(tree: PythonTree, node: PyNode): Expression {
  return new Summary(tree).of(node);
}

class Summary {
  #steps = 0;

  constructor(readonly tree: PythonTree) {}

  of(node: PyNode | undefined): Expression {
    const { tree } = this;
    if (!node) return { kind: "constant" };
    if (this.#steps++ > MAX_STEPS) return UNSEEN;
    if (isEnviron(tree, node) || (node.nodeType === "Call" && copyOfEnviron(tree, node)))
      return { kind: "environment" };
    switch (node.nodeType) {
      case "Constant":
        return this.#constant(node);
      case "Name":
      case "Attribute":
        return this.#named(node);
      case "Subscript":
        return this.#lookup(this.of(node.value), node.slice);
      case "UnaryOp":
        return node.op.nodeType === "Not" ? negated(this.of(node.operand)) : UNSEEN;
      case "BoolOp": {
        const operator = node.op.nodeType === "And" ? "&&" : "||";
        return node.values
          .map((each) => this.of(each))
          .reduce((left, right) => ({ kind: "binary", operator, left, right }));
      }
      case "NamedExpr":
        return this.of(node.value);
      case "IfExp":
        return {
          kind: "choice",
          test: this.of(node.test),
          whenTrue: this.of(node.body),
          whenFalse: this.of(node.orelse),
        };
      case "Compare":
        return this.#comparison(node);
      case "Call":
        return this.#call(node);
      case "FunctionDef":
        return this.#function(node);
      default: {
        // An empty list is false in Python and not here.
        const items = elementsIn(node);
        return items?.length
          ? { kind: "array", items: items.map((each) => this.of(each)) }
          : UNSEEN;
      }
    }
  }

  #constant(node: Py<"Constant">): Expression {
    const value: unknown = node.value;
    if (value === null || typeof value === "boolean")
      return { kind: "constant", value: value ?? undefined };
    const { start, end } = this.tree.innerSpan(node);
    if (typeof value === "number") return { kind: "number", start, end };
    return textIn(node) === this.tree.textOf({ start, end })
      ? { kind: "string", start, end }
      : UNSEEN;
  }

  #named(node: Py<"Name" | "Attribute">): Expression {
    const [binding, another] = bindingsOf(this.tree, node);
    if (another) return UNSEEN;
    if (binding && binding.scope.nodeType !== "Module" && !binding.imported) {
      if (binding.value) return this.of(binding.value);
      return { kind: "parameter", id: this.tree.span(binding.node).start };
    }
    const reference = pyReferenceOf(this.tree, node);
    if (!reference) return UNSEEN;
    return reference.from === undefined
      ? { kind: "name", name: reference.path.join(".") }
      : { kind: "import", reference };
  }

  #lookup(object: Expression, key: PyNode): Expression {
    return memberOf(object, this.of(key), this.tree.innerSpan(key).start);
  }

  #comparison({ left, ops: [op], comparators: [right, more] }: Py<"Compare">): Expression {
    if (!op || !right || more) return UNSEEN;
    const [a, b] = [this.of(left), this.of(right)];
    const operator = COMPARISONS[op.nodeType];
    if (operator !== undefined) return { kind: "binary", operator, left: a, right: b };
    const holds: Expression =
      b.kind === "environment"
        ? {
            kind: "binary",
            operator: "!==",
            left: this.#lookup(b, left),
            right: { kind: "constant" },
          }
        : { kind: "call", callee: memberOf(b, "includes"), arguments: [a] };
    return op.nodeType === "In" ? holds : negated(holds);
  }

  #call(node: Py<"Call">): Expression {
    const { tree } = this;
    const { func, args } = node;
    const name = importedName(tree, func);
    const key = argumentOf(node, 0, "key");
    const skip = skipConditionOf(tree, node);
    if (skip) {
      const condition = this.of(skip.node);
      return {
        kind: "object",
        properties: [[MARK_SKIPS, skip.shutsWhen ? condition : negated(condition)]],
        spreads: [],
      };
    }
    if (key && /^os\.(?:getenv|environ\.get)$/.test(name))
      return {
        kind: "default",
        value: this.#lookup({ kind: "environment" }, key),
        otherwise: this.of(argumentOf(node, 1, "default")),
      };
    if (key && (name === "all" || name === "any"))
      return this.#quantified(name === "all" ? "every" : "some", key);
    const method = func.nodeType === "Attribute" ? METHODS[func.attr] : undefined;
    const global = CONVERSIONS[name];
    let callee: Expression = global ? { kind: "global", name: global } : this.of(func);
    if (method && func.nodeType === "Attribute") callee = memberOf(this.of(func.value), method);
    if (node.keywords.length > 0) callee = UNSEEN;
    return {
      kind: "call",
      callee,
      arguments: args.map((each) => this.of(each)),
      name: func.nodeType === "Name" ? func.id : undefined,
    };
  }

  #quantified(method: string, items: PyNode): Expression {
    const isMade = items.nodeType === "GeneratorExp" || items.nodeType === "ListComp";
    const [loop, another] = isMade ? items.generators : [];
    if (another || loop?.ifs.length) return UNSEEN;
    const test: Expression =
      isMade && loop
        ? {
            kind: "function",
            parameters: [{ id: this.tree.span(loop.target).start }],
            result: this.of(items.elt),
          }
        : { kind: "global", name: "Boolean" };
    return {
      kind: "call",
      callee: memberOf(this.of(loop?.iter ?? items), method),
      arguments: [test],
    };
  }

  #function(node: PyFunction): Expression {
    const result = node.args.defaults.length > 0 ? UNSEEN : this.#resultOf(node.body);
    const parameters = parametersOf(node).map((each) => ({ id: this.tree.span(each).start }));
    return result.kind === "unknown" ? UNSEEN : { kind: "function", parameters, result };
  }

  /** Of assignments, `if`s and `return`s. Anything else makes it unknown. */
  #resultOf([first, ...rest]: readonly PyNode[]): Expression {
    if (!first || first.nodeType === "Return") return this.of(first?.value);
    if (this.#steps++ > MAX_STEPS) return UNSEEN;
    if (assignmentIn(first) || (first.nodeType === "Expr" && isDocstring(first.value)))
      return this.#resultOf(rest);
    if (first.nodeType !== "If") return UNSEEN;
    const [whenTrue = UNSEEN, whenFalse = UNSEEN] = [first.body, first.orelse].map((branch) =>
      this.#resultOf([...branch, ...rest]),
    );
    return { kind: "choice", test: this.of(first.test), whenTrue, whenFalse };
  }
}
