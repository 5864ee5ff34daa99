// Turns syntax into the expressions of facts/gates.ts. Whatever it cannot express is `unknown`.
import type { Expression } from "../../facts/gates.js";
import { environmentOf } from "../environment.js";
import { loadedSpecifier, referenceOf } from "../references.js";
import { type Binding, bindingOf, initialValue } from "../scope.js";
import {
  type Call,
  calleeName,
  dottedName,
  type FunctionNode,
  isClass,
  isFunction,
  keyName,
  type Member,
  memberName,
  unwrap,
} from "../syntax.js";
import { isSkipped, testerOf } from "../test-calls.js";
import type { Identifier, Node, ScriptTree } from "../tree.js";
import {
  summariseEnum,
  summariseObject,
  summariseStatics,
  summariseTemplate,
} from "./composites.js";
import { skipsWhenOf } from "./conditions.js";
import { binary, ciFlag, importOf, member, summariseLiteral, UNKNOWN } from "./expressions.js";
import { changesOf, completionOf } from "./mutation.js";
import { summariseResult } from "./results.js";
import type { GateShape } from "./shapes/types.js";

const GLOBALS = /^(?:Boolean|String|Number|parseInt|parseFloat|Object|JSON|Cypress|process)$/;
const SCHEMA_PARSERS = /^(?:parse|parseSync|cleanEnv|validateSync|decodeUnknownSync)$/;
/** A method of something unknown, such as a service, may still be a known reader of keys. */
const READER = /^get$|env/i;
const ARRAY_METHODS = /^(?:some|every|filter|map|find)$/;
const LONGEST_ARGUMENT = 200;
/** For one gate or definition. More than this is not a condition but a program. */
const MAX_NODES = 400;
const MAX_DEPTH = 60;

export class ScriptSummariser {
  /** The module-level names that summaries refer to, whose definitions must be kept. */
  readonly named = new Set<Binding>();
  /** Every variable that a summary went through. */
  readonly followed = new Set<Binding>();
  #left = 0;
  #depth = 0;

  constructor(
    readonly tree: ScriptTree,
    readonly shapes: readonly GateShape[],
  ) {}

  get isSpent(): boolean {
    return this.#left <= 0;
  }

  /** Starts a summary, with a new allowance of nodes. */
  begin(): this {
    this.#left = MAX_NODES;
    return this;
  }

  expression(node: Node | null | undefined): Expression {
    if (!node) return { kind: "constant" };
    if (this.#left-- <= 0 || this.#depth >= MAX_DEPTH) return UNKNOWN;
    this.#depth++;
    const summary = this.#summarise(unwrap(node));
    this.#depth--;
    return summary;
  }

  /** What a variable or a function's name holds. */
  valueOf(binding: Binding): Expression {
    const { declaration, identifier, parameter } = binding;
    if (parameter === undefined && isFunction(declaration)) return this.expression(declaration);
    const changes = changesOf(this.tree, binding);
    if (changes.length > 0) return this.#completed(binding, changes);
    const isRest =
      identifier.parent?.type === "RestElement" && identifier.parent.parent === declaration;
    if (!binding.path && !isRest) return UNKNOWN;
    if (declaration.type === "TSEnumDeclaration") return summariseEnum(this, declaration);
    if (isClass(declaration)) return summariseStatics(this, declaration);
    if (parameter !== undefined && isFunction(declaration)) {
      const id = declaration.params[parameter]?.start ?? 0;
      return this.#destructured(identifier, { kind: "parameter", id });
    }
    if (declaration.type !== "VariableDeclarator") return UNKNOWN;
    // Bound like a parameter, by the summary of the loop.
    if (declaration.parent?.parent?.type === "ForOfStatement") {
      return this.#destructured(identifier, { kind: "parameter", id: declaration.start });
    }
    if (!declaration.init) return UNKNOWN;
    return this.#destructured(identifier, this.expression(declaration.init));
  }

  #completed(binding: Binding, changes: readonly Node[]): Expression {
    const completion = completionOf(this.tree, binding, changes);
    if (!completion) return UNKNOWN;
    const { value, branches } = completion;
    const before = this.expression(initialValue(binding));
    return branches.reduceRight((after: Expression, { test, taken }) => {
      const [whenTrue, whenFalse] = taken ? [after, before] : [before, after];
      return { kind: "choice", test: this.expression(test), whenTrue, whenFalse };
    }, this.expression(value));
  }

  #summarise(node: Node): Expression {
    if (isFunction(node)) return this.#function(node);
    const mayBeCopy = node.type === "ObjectExpression";
    if (!mayBeCopy && environmentOf(this.tree).has(node)) return { kind: "environment" };
    switch (node.type) {
      case "Literal":
        return summariseLiteral(node);
      case "TemplateLiteral":
        return summariseTemplate(this, node);
      case "Identifier":
        return this.#tester(node) ?? this.#identifier(node);
      case "MemberExpression":
        return this.#tester(node) ?? this.#member(node);
      case "CallExpression":
        return this.#call(node);
      case "AwaitExpression":
        return this.#imported(node) ?? this.expression(node.argument);
      case "UnaryExpression":
        return { kind: "unary", operator: node.operator, operand: this.expression(node.argument) };
      case "BinaryExpression":
      case "LogicalExpression":
        return binary(node.operator, this.expression(node.left), this.expression(node.right));
      case "ConditionalExpression":
        return {
          kind: "choice",
          test: this.expression(node.test),
          whenTrue: this.expression(node.consequent),
          whenFalse: this.expression(node.alternate),
        };
      case "ArrayExpression":
        return node.elements.some((item) => item?.type === "SpreadElement")
          ? UNKNOWN
          : { kind: "array", items: node.elements.map((item) => this.expression(item)) };
      case "ObjectExpression":
        return summariseObject(this, node);
      case "NewExpression":
        // Asked only whether it has an item, a set is as good as its list.
        return calleeName(node) === "Set" && node.arguments[0]?.type === "ArrayExpression"
          ? this.expression(node.arguments[0])
          : UNKNOWN;
      default:
        return UNKNOWN;
    }
  }

  #tester(node: Node): Expression | undefined {
    const tester = testerOf(this.tree, node);
    if (!tester || tester.choices.length > 0 || tester.factory) return undefined;
    // A name that merely looks like a tester's, such as `isLiveTest`, may be a condition.
    const isSure = !tester.guessed || /^(?:it|test|describe)\b/.test(this.tree.textOf(node));
    return isSure || isSkipped(tester) ? { kind: "tester", skips: isSkipped(tester) } : undefined;
  }

  #identifier(node: Identifier): Expression {
    const binding = bindingOf(this.tree, node);
    if (!binding) {
      if (node.name === "undefined") return { kind: "constant" };
      return GLOBALS.test(node.name) ? { kind: "global", name: node.name } : UNKNOWN;
    }
    this.followed.add(binding);
    if (binding.declaration.type.includes("Import")) return this.#imported(node) ?? UNKNOWN;
    if (binding.scope.type !== "Program") return this.valueOf(binding);
    this.named.add(binding);
    return { kind: "name", name: node.name };
  }

  #imported(node: Node): Expression | undefined {
    const isLoad = node.type === "Identifier" || loadedSpecifier(this.tree, node) !== undefined;
    const reference = isLoad ? referenceOf(this.tree, node) : undefined;
    if (reference?.from === undefined) return undefined;
    return ciFlag(reference.from, reference.path, node) ?? importOf(reference.from, reference.path);
  }

  #member(node: Member): Expression {
    const property = memberName(node) ?? this.expression(node.property);
    return member(this.expression(node.object), property, node.property);
  }

  /** Applies the pattern around a declared name to the value that the whole pattern takes. */
  #destructured(target: Node, whole: Expression): Expression {
    const { parent } = target;
    if (parent?.type === "AssignmentPattern" && parent.left === target) {
      const value = this.#destructured(parent, whole);
      return { kind: "default", value, otherwise: this.expression(parent.right) };
    }
    if (parent?.type !== "Property" || !parent.parent) return whole;
    const owner = environmentOf(this.tree).has(parent.parent)
      ? ({ kind: "environment" } as const)
      : this.#destructured(parent.parent, whole);
    return member(owner, keyName(parent) ?? UNKNOWN, parent.key);
  }

  #call(node: Call): Expression {
    const loaded = this.#imported(node);
    if (loaded) return loaded;
    const name = calleeName(node);
    if (dottedName(node.callee) === "Object.freeze") return this.expression(node.arguments[0]);
    const takesEnvironment = node.arguments.some((value) =>
      environmentOf(this.tree).has(unwrap(value)),
    );
    const isParsed = takesEnvironment && SCHEMA_PARSERS.test(name ?? "");
    if (isParsed || name === "createEnv" || name === "envsafe") return { kind: "parsed" };
    if (takesEnvironment && name === "safeParse") {
      return { kind: "object", properties: [["data", { kind: "parsed" }]], spreads: [UNKNOWN] };
    }
    const callee = this.expression(node.callee);
    if (callee.kind === "unknown" && !READER.test(name ?? "")) return UNKNOWN;
    // Callbacks and options are for code that does work, not for a helper that answers a question.
    const isDropped = (value: Node): boolean =>
      isFunction(value)
        ? !ARRAY_METHODS.test(name ?? "")
        : value.end - value.start > LONGEST_ARGUMENT;
    const values = node.arguments.map((value) =>
      isDropped(value) ? UNKNOWN : this.expression(value),
    );
    return { kind: "call", callee, arguments: values, name };
  }

  #function(node: FunctionNode): Expression {
    if (node.generator) return UNKNOWN;
    const parameters = node.params.map(({ start, type }) => ({
      id: start,
      ...(type === "RestElement" && { rest: true as const }),
    }));
    const skipsWhen = parameters.length > 0 ? skipsWhenOf(this, node) : undefined;
    const result = summariseResult(this, node);
    return { kind: "function", parameters, result, ...(skipsWhen && { skipsWhen }) };
  }
}
