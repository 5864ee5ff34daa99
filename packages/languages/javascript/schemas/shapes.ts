// The fields of a schema, through the calls and names that it is built from.
import { isKeyShaped, isVariableName } from "#sources/key-names";
import { contains } from "#support/offsets";
import type { Schema } from "../../facts/schemas.js";
import { type KeyCollector, nameSpan } from "../collector.js";
import { environmentOf } from "../environment.js";
import { keyValuesOf } from "../key-values.js";
import { referenceOf } from "../references.js";
import { bindingOf, functionOf, writtenValue } from "../scope.js";
import {
  type Call,
  calleeName,
  type ClassNode,
  type FunctionNode,
  isClass,
  isFunction,
  keyName,
  propertyValue,
  stringOf,
  unwrap,
} from "../syntax.js";
import type { Node, NodeOf, ScriptTree } from "../tree.js";
import {
  describeOptions,
  describeProperty,
  describeValidator,
  type FieldFacts,
  VALIDATORS,
} from "./fields.js";

/** Calls that surely check an object against a schema, which is the receiver or another argument. */
export const VALIDATES =
  /^(?:(?:safe)?[pP]arse(?:Async)?|validate(?:Sync|Async)?|attempt|plainTo\w+|decode\w*|cleanEnv)$/;
/** Calls whose arguments are no part of the schema. */
const TAKES_NO_SCHEMA =
  /^(?:omit|pick|default|catch|transform|refine|superRefine|prefs|options|partial|required)$/;
const LOOSENS =
  /^(?:partial|deepPartial|optional|omit|pick|or|union|discriminatedUnion|variant|alternatives)$/;
const OPENS =
  /^(?:transform|passthrough|loose|looseObject|catchall|unknown|objectWithRest|pattern)$/;

/** With `declares`, the fields are known to be keys, and nothing else is made of their text. */
export function schemaOf(keys: KeyCollector, roots: readonly Node[], declares: boolean): Schema {
  return new Shape(keys, roots, declares).schema;
}

export function isKeyField(field: { key: Node; computed: boolean }): boolean {
  return isKeyShaped(keyName(field) ?? "");
}

/** The `"KEY"` of convict's `{ default: 1, env: "KEY" }`. */
export function settingKey(node: Node | undefined): Node | undefined {
  const key = propertyValue(node, "env");
  const isSetting = ["default", "format"].some((name) => propertyValue(node, name));
  return key && isSetting && unwrap(key).type !== "ObjectExpression" ? key : undefined;
}

/** The calls by which a function checks its first parameter. */
function validationsIn(tree: ScriptTree, owner: FunctionNode): Call[] {
  const isParameter = (node: Node): boolean => {
    const binding = bindingOf(tree, unwrap(node));
    return binding?.declaration === owner && binding.parameter === 0;
  };
  return [...tree.descendants(owner)].filter(
    (node): node is Call =>
      node.type === "CallExpression" &&
      VALIDATES.test(calleeName(node) ?? "") &&
      node.arguments.some(isParameter),
  );
}

/** class-validator's option. */
function skipsMissing(tree: ScriptTree, owner: Node): boolean {
  return [
    ...tree.identifiers("skipMissingProperties"),
    ...tree.identifiers("skipUndefinedProperties"),
  ].some(
    ({ parent }) =>
      parent?.type === "Property" &&
      contains(owner, parent) &&
      tree.textOf(parent.value) !== "false",
  );
}

class Shape {
  readonly schema: Schema = { fields: [], includes: [] };
  readonly #keys: KeyCollector;
  readonly #tree: ScriptTree;
  readonly #declares: boolean;

  constructor(keys: KeyCollector, roots: readonly Node[], declares: boolean) {
    this.#keys = keys;
    this.#tree = keys.tree;
    this.#declares = declares;
    const found = new Set(roots.map(unwrap));
    for (const node of found) for (const next of this.#partsOf(node)) found.add(unwrap(next));
  }

  #partsOf(node: Node): Node[] {
    if (environmentOf(this.#tree).has(node)) return [];
    if (isClass(node)) return this.#addClass(node);
    switch (node.type) {
      case "ObjectExpression":
        return this.#addObject(node);
      case "ArrayExpression":
        return node.elements.filter((element) => element !== null);
      case "CallExpression": {
        const name = calleeName(node) ?? "";
        if (LOOSENS.test(name)) this.schema.isLoose = true;
        if (OPENS.test(name)) this.schema.isOpen = true;
        return TAKES_NO_SCHEMA.test(name) ? [node.callee] : [node.callee, ...node.arguments];
      }
      case "MemberExpression":
      case "Identifier":
        return this.#follow(node);
      case "Literal":
      case "NewExpression":
        return [];
      default:
        this.schema.isOpen = true;
        if (skipsMissing(this.#tree, node)) this.schema.isLoose = true;
        return isFunction(node) ? validationsIn(this.#tree, node) : [];
    }
  }

  #follow(node: NodeOf<"MemberExpression" | "Identifier">): Node[] {
    const written = writtenValue(this.#tree, node);
    if (written !== node) return [written];
    if (node.type === "MemberExpression" && unwrap(node.object).type !== "Identifier")
      return [node.object];
    const reference = referenceOf(this.#tree, node);
    if (reference?.from !== undefined) {
      // The last name may be a method of the schema, as in `base.extend`.
      const isMethod =
        node.type === "MemberExpression" &&
        node.parent?.type === "CallExpression" &&
        node.parent.callee === node;
      if (isMethod || reference.path.at(-1) === "shape")
        return node.type === "MemberExpression" ? [node.object] : [];
      if (!VALIDATORS.test(reference.from)) this.schema.includes.push(reference);
      return [];
    }
    if (node.type === "MemberExpression") return [node.object];
    const binding = bindingOf(this.#tree, node);
    if (!binding) return [];
    const { declaration } = binding;
    const source = isClass(declaration) ? declaration : functionOf(binding);
    if (!source) this.schema.isOpen = true;
    return source ? [source] : [];
  }

  #addClass(node: ClassNode): Node[] {
    for (const member of node.body.body) {
      if (member.type !== "PropertyDefinition" || member.static || !isKeyField(member)) continue;
      this.#add(member, describeProperty(this.#tree, member), member);
    }
    return node.superClass ? [node.superClass] : [];
  }

  #addObject(object: NodeOf<"ObjectExpression">, path: string[] = []): Node[] {
    const spreads: Node[] = [];
    for (const property of object.properties) {
      if (property.type === "SpreadElement") {
        if (path.length === 0) spreads.push(property.argument);
        continue;
      }
      const value = unwrap(property.value);
      const own = [...path, keyName(property) ?? ""];
      const key = settingKey(value);
      if (key) {
        const facts = describeOptions(this.#tree, value, false);
        this.#add({ key, computed: true }, facts, value, own.join("."));
      } else if (path.length === 0 && (property.computed || isKeyField(property))) {
        this.#add(property, this.#describe(object, property), value);
      } else if (value.type === "ObjectExpression" && path.length < 20) this.#addObject(value, own);
    }
    return spreads;
  }

  #describe(object: Node, property: NodeOf<"Property">): FieldFacts {
    const value = unwrap(property.value);
    if (value.type !== "ObjectExpression") return describeValidator(this.#tree, value);
    // JSON Schema lists the needed properties beside them.
    const required = propertyValue(object.parent?.parent ?? undefined, "required");
    const names = required?.type === "ArrayExpression" ? required.elements.map(stringOf) : [];
    return describeOptions(this.#tree, value, names.includes(keyName(property)));
  }

  #add(
    name: { key: Node; computed: boolean },
    facts: FieldFacts,
    validator: Node,
    path?: string,
  ): void {
    const values = name.computed
      ? keyValuesOf(this.#tree, name.key)
      : [{ kind: "literal", key: keyName(name) ?? "", node: name.key } as const];
    for (const value of values) {
      const common = { ...facts, ...(path && { path }) };
      if (value.kind === "reference") {
        this.schema.fields.push({
          key: value.reference,
          ...this.#tree.span(value.node),
          ...common,
        });
      } else if (value.kind === "literal" && isVariableName(value.key)) {
        this.schema.fields.push({ key: value.key, ...nameSpan(this.#tree, value.node), ...common });
        if (this.#declares) this.#keys.take(value.node);
      } else this.schema.isOpen = true;
    }
    const { default: written } = facts;
    if (typeof written !== "object") return;
    const holds = (node: Node): boolean => contains(node, written);
    this.#keys.addValue([...this.#tree.descendants(validator, holds)].findLast(holds));
  }
}
