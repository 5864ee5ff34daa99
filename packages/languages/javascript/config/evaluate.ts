// Works out what a configuration script exports. Nothing of it is run.
import path from "node:path";
import type { Place } from "#sources/facts";
import { remember } from "#support/collections";
import {
  ABSENT,
  CHECKOUT,
  type ConfigValue,
  fieldOf,
  forEachOption,
  isAbsent,
  itemsIn,
  listValue,
  NOT_KNOWN,
  oneOf,
  orElse,
  overlaid,
  plainText,
  tableValue,
  textValue,
  truthOfValue,
} from "../../facts/config-values.js";
import { commonJsExport, loadedSpecifier, moduleExports } from "../references.js";
import { type Binding, bindingOf, lookUp } from "../scope.js";
import {
  dottedName,
  type FunctionNode,
  isFunction,
  keyName,
  memberName,
  nameOf,
  unwrap,
} from "../syntax.js";
import type { Node, NodeOf, ScriptTree } from "../tree.js";
import { applyOperator, callBuiltIn, callMethod, fromTexts } from "./built-ins.js";
import { afterChanges, withoutPart } from "./changes.js";

/** What a script can reach outside itself. */
export interface Surroundings {
  /** What a module exports under a name. `require` asks with none. */
  imported(specifier: string, name?: string): ConfigValue;
  /** A key of the environment. */
  variable(key: string): ConfigValue;
  /** What calling an installed package's function gives. */
  call(name: string, args: readonly ConfigValue[]): ConfigValue;
}

/** The arguments of the calls that are under way. */
type Calls = ReadonlyMap<Node, readonly ConfigValue[]>;

const VARIABLE = /^(?:node:)?process[.#]env\.(\w+)$/;
const MAX_STEPS = 200_000;
const MAX_DEPTH = 120;

export class ConfigScript {
  readonly #tree: ScriptTree;
  readonly #around: Surroundings;
  readonly #variables = new Map<Binding, ConfigValue>();
  #steps = 0;
  #depth = 0;

  constructor(tree: ScriptTree, around: Surroundings) {
    this.#tree = tree;
    this.#around = around;
  }

  /** With no name, what `require` gives. */
  exported(name?: string): ConfigValue {
    const tree = this.#tree;
    const value = (node: Node): ConfigValue => this.#value(node, new Map());
    const common = moduleExports(tree)?.right ?? tree.nodes("TSExportAssignment")[0]?.expression;
    if (common) {
      const whole = tree.nodes("AssignmentExpression").reduce((base, { left }) => {
        const changed = commonJsExport(tree, left);
        return changed?.length ? withoutPart(base, changed) : base;
      }, value(common));
      return name === undefined || name === "default" ? whole : fieldOf(whole, name);
    }
    const [main] = tree.nodes("ExportDefaultDeclaration");
    if (name === undefined)
      return overlaid(NOT_KNOWN, tableValue(main && { default: value(main.declaration) }));
    if (name === "default" && main) return value(main.declaration);
    for (const { specifiers, source } of tree.nodes("ExportNamedDeclaration")) {
      const { local } = specifiers.find(({ exported }) => nameOf(exported) === name) ?? {};
      if (local) return source ? this.#around.imported(source.value, nameOf(local)) : value(local);
    }
    const binding = lookUp(tree, name, tree.program);
    if (binding) return this.#variable(binding, new Map());
    const passedOn = tree
      .nodes("ExportAllDeclaration")
      .map(({ source }) => this.#around.imported(source.value, name));
    return passedOn.find(({ kind }) => kind !== "unknown" && kind !== "installed") ?? NOT_KNOWN;
  }

  #value(expression: Node, calls: Calls): ConfigValue {
    if (this.#steps++ > MAX_STEPS || this.#depth > MAX_DEPTH) return NOT_KNOWN;
    this.#depth++;
    const value = this.#compute(unwrap(expression), calls);
    this.#depth--;
    const key = value.kind === "installed" ? VARIABLE.exec(value.name)?.[1] : undefined;
    return key === undefined ? value : this.#around.variable(key);
  }

  #compute(node: Node, calls: Calls): ConfigValue {
    const of = (part: Node): ConfigValue => this.#value(part, calls);
    const specifier = loadedSpecifier(this.#tree, node);
    if (specifier !== undefined) return this.#around.imported(specifier);
    if (isFunction(node)) return { kind: "function", call: (args) => this.#run(node, args, calls) };
    switch (node.type) {
      case "Literal":
        if ("regex" in node) {
          const { pattern: source, flags } = node.regex;
          return { kind: "regexp", source, flags, place: this.#place(node) };
        }
        if (typeof node.value === "bigint") return NOT_KNOWN;
        return typeof node.value === "string"
          ? textValue(node.value, this.#place(node))
          : { kind: "constant", value: node.value };
      case "TemplateLiteral":
        return fromTexts(
          node.quasis.flatMap(({ value }, index) => [
            textValue(value.cooked ?? "", this.#place(node)),
            ...node.expressions.slice(index, index + 1).map(of),
          ]),
          (...parts) => parts.join(""),
        );
      case "BinaryExpression":
        return applyOperator(node.operator, of(node.left), of(node.right));
      case "UnaryExpression": {
        const truth = node.operator === "!" ? truthOfValue(of(node.argument)) : undefined;
        return truth === undefined ? NOT_KNOWN : { kind: "constant", value: !truth };
      }
      case "Identifier":
        return this.#named(node, calls);
      case "MemberExpression":
        return this.#member(node, calls);
      case "ArrayExpression":
        return listValue(this.#items(node.elements, calls));
      case "ObjectExpression":
        return this.#object(node, calls);
      case "ConditionalExpression": {
        const truth = truthOfValue(of(node.test));
        if (truth !== undefined) return of(truth ? node.consequent : node.alternate);
        return oneOf([of(node.consequent), of(node.alternate)]);
      }
      case "LogicalExpression":
        return forEachOption(of(node.left), (left) => {
          const truth = truthOfValue(left);
          if (node.operator === "??" && truth !== undefined) return orElse(left, of(node.right));
          if (truth === undefined)
            return oneOf([node.operator === "&&" ? ABSENT : left, of(node.right)]);
          return truth === (node.operator === "||") ? left : of(node.right);
        });
      case "AwaitExpression":
        return of(node.argument);
      case "CallExpression":
      case "NewExpression":
        return this.#call(node, calls);
      default:
        return NOT_KNOWN;
    }
  }

  #place(node: Node): Place {
    return { file: this.#tree.file, ...this.#tree.span(node) };
  }

  #ownPath(name: string | undefined): ConfigValue {
    const file = `${CHECKOUT}/${this.#tree.file}`;
    return textValue(/dir/.test(name ?? "") ? path.posix.dirname(file) : file);
  }

  #named(node: NodeOf<"Identifier">, calls: Calls): ConfigValue {
    const binding = bindingOf(this.#tree, node);
    if (binding) return this.#variable(binding, calls);
    if (node.name === "undefined") return ABSENT;
    return /^__(?:dir|file)name$/.test(node.name)
      ? this.#ownPath(node.name)
      : { kind: "installed", name: node.name };
  }

  #variable(binding: Binding, calls: Calls): ConfigValue {
    const compute = (): ConfigValue =>
      afterChanges(this.#tree, binding, this.#firstValue(binding, calls));
    return binding.scope.type === "Program"
      ? remember(this.#variables, binding, compute)
      : compute();
  }

  #firstValue({ declaration, identifier, parameter, path }: Binding, calls: Calls): ConfigValue {
    const source = declaration.parent?.type === "ImportDeclaration" && declaration.parent.source;
    if (source) {
      if (declaration.type === "ImportNamespaceSpecifier")
        return this.#around.imported(source.value);
      const name =
        declaration.type === "ImportSpecifier" ? nameOf(declaration.imported) : "default";
      return this.#around.imported(source.value, name);
    }
    let whole = NOT_KNOWN;
    if (parameter !== undefined) {
      const args = calls.get(declaration);
      if (args) whole = args[parameter] ?? ABSENT;
    } else if (isFunction(declaration)) return this.#value(declaration, calls);
    else if (declaration.type === "VariableDeclarator" && declaration.init)
      whole = this.#value(declaration.init, calls);
    const { parent } = identifier;
    if (!path || parent?.type === "RestElement") return NOT_KNOWN;
    const value = fieldOf(whole, ...path);
    return parent?.type === "AssignmentPattern"
      ? orElse(value, this.#value(parent.right, calls))
      : value;
  }

  #member(node: NodeOf<"MemberExpression">, calls: Calls): ConfigValue {
    const name = memberName(node) ?? plainText(this.#value(node.property, calls));
    if (node.object.type === "MetaProperty") return this.#ownPath(name);
    const owner = this.#value(node.object, calls);
    if (name === undefined) return NOT_KNOWN;
    return owner.kind === "text" && /^(?:pathname|href)$/.test(name) ? owner : fieldOf(owner, name);
  }

  #items(nodes: readonly (Node | null)[], calls: Calls): ConfigValue[] {
    return nodes.flatMap((node) => {
      if (!node) return [];
      return node.type === "SpreadElement"
        ? itemsIn(this.#value(node.argument, calls))
        : this.#value(node, calls);
    });
  }

  #object({ properties }: NodeOf<"ObjectExpression">, calls: Calls): ConfigValue {
    let table = tableValue();
    let written = new Map<string, ConfigValue>();
    const add = (more: ConfigValue): void => {
      table = overlaid(overlaid(table, { kind: "table", fields: written }), more);
      written = new Map();
    };
    for (const property of properties) {
      if (property.type === "SpreadElement") add(this.#value(property.argument, calls));
      else {
        const name = keyName(property) ?? plainText(this.#value(property.key, calls));
        if (name === undefined) add(NOT_KNOWN);
        else written.set(name, this.#value(property.value, calls));
      }
    }
    add(ABSENT);
    return table;
  }

  #call(node: NodeOf<"CallExpression" | "NewExpression">, calls: Calls): ConfigValue {
    const args = this.#items(node.arguments, calls);
    const callee = unwrap(node.callee);
    if (dottedName(callee) === "require.resolve") {
      const folder = this.#ownPath("dir");
      return plainText(args[0])?.startsWith(".")
        ? fromTexts([folder, ...args], (...parts) => path.posix.join(...parts))
        : (args[0] ?? NOT_KNOWN);
    }
    if (callee.type === "MemberExpression") {
      const receiver = this.#value(callee.object, calls);
      if (receiver.kind === "list" || receiver.kind === "text")
        return callMethod(receiver, memberName(callee) ?? "", args);
    }
    return forEachOption(this.#value(callee, calls), (called) => {
      if (called.kind === "function") return called.call(args);
      if (called.kind !== "installed") return NOT_KNOWN;
      return callBuiltIn(called.name, args) ?? this.#around.call(called.name, args);
    });
  }

  #run(node: FunctionNode, args: readonly ConfigValue[], outer: Calls): ConfigValue {
    const calls = new Map(outer).set(node, args);
    if (!node.body) return NOT_KNOWN;
    if (node.body.type !== "BlockStatement") return this.#value(node.body, calls);
    const results: ConfigValue[] = [];
    this.#returns(node.body, calls, results);
    return results.every(isAbsent) ? NOT_KNOWN : oneOf(results);
  }

  /** Adds what a statement may return, and says whether it is sure to. */
  #returns(node: Node | null, calls: Calls, results: ConfigValue[]): boolean {
    if (!node) return false;
    if (node.type === "BlockStatement")
      return node.body.some((each) => this.#returns(each, calls, results));
    if (node.type === "IfStatement") {
      const truth = truthOfValue(this.#value(node.test, calls));
      const branches =
        truth === undefined
          ? [node.consequent, node.alternate]
          : [truth ? node.consequent : node.alternate];
      return branches.map((each) => this.#returns(each, calls, results)).every(Boolean);
    }
    for (const each of isFunction(node)
      ? []
      : this.#tree.descendants(node, (inner) => !isFunction(inner)))
      if (each.type === "ReturnStatement")
        results.push(each.argument ? this.#value(each.argument, calls) : ABSENT);
    return node.type === "ReturnStatement";
  }
}
