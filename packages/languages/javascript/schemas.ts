// Schemas that read the environment: zod, valibot and their like, t3-env, envalid, convict,
// Nest's validation and classes of env fields.
import { isKeyShaped } from "#sources/key-names";
import { type KeyCollector, nameSpan } from "./collector.js";
import { environmentOf } from "./environment.js";
import { declaredPath, isModuleLevel, referenceOf } from "./references.js";
import { bindingOf, functionOf, initialValue, valueBehind } from "./scope.js";
import {
  type Call,
  calleeName,
  closest,
  isClass,
  keyName,
  propertyValue,
  unwrap,
  withWrappers,
} from "./syntax.js";
import type { Node, ScriptTree } from "./tree.js";
import type { Reference, Schema } from "./types.js";

const READ = { role: "read", via: "schema" } as const;
/** Calls that check an object against a schema, which is the receiver or another argument. */
const PARSERS = /parse|valid|decode|clean|cast|assert|check|create|load|plainTo|convert|attempt/i;
const OBJECT_BUILDERS = /^(?:object|strictObject|looseObject|extend|Struct|Object|type|shape)$/;
/** Options that hold a schema of the environment, by the function that takes them. */
const SCHEMA_OPTIONS = new Map([
  ["createEnv", ["server", "client", "shared"]],
  ["forRoot", ["validationSchema"]],
]);

type Field = Node & { key: Node; computed: boolean };

interface Shape {
  fields: Field[];
  includes: Reference[];
}

export function collectSchemas(keys: KeyCollector): { schemas: Schema[]; parsedWith: Reference[] } {
  const { tree } = keys;
  const parsed = shapeOf(tree, [...parsedSchemas(keys), ...schemasNamedForEnv(tree)]);
  for (const field of parsed.fields) {
    keys.addProperty(field, { ...READ, group: field.parent?.start });
  }
  collectNamedKeys(keys);
  return { schemas: exportableSchemas(keys), parsedWith: parsed.includes };
}

function* parsedSchemas({ tree, parsers }: KeyCollector): Generator<Node> {
  const environment = environmentOf(tree);
  for (const call of tree.nodes("CallExpression")) {
    const name = calleeName(call) ?? "";
    for (const option of SCHEMA_OPTIONS.get(name) ?? []) {
      const schema = propertyValue(call.arguments[0], option);
      if (schema) yield schema;
    }
    if (name === "forRoot") yield* validatedClasses(tree, call);
    if (name === "envSchema") yield* jsonSchemaProperties(tree, call);
    if (name === "envsafe" || name === "cleanEnv") yield* call.arguments;
    else if (PARSERS.test(name) && call.arguments.some((node) => environment.has(unwrap(node)))) {
      parsers.add(call);
      yield call.callee;
      yield* call.arguments.filter((node) => !environment.has(unwrap(node)));
    }
  }
}

/** Nest hands the environment to its `validate` option. */
function* validatedClasses(tree: ScriptTree, call: Call): Generator<Node> {
  const option = propertyValue(call.arguments[0], "validate");
  if (!option) return;
  for (const node of tree.descendants(functionOf(bindingOf(tree, option)) ?? option)) {
    if (node.type === "CallExpression" && PARSERS.test(calleeName(node) ?? "")) yield node;
  }
}

function* jsonSchemaProperties(tree: ScriptTree, call: Call): Generator<Node> {
  const schema = propertyValue(call.arguments[0], "schema");
  const properties = propertyValue(schema && valueBehind(tree, schema), "properties");
  if (properties) yield properties;
}

/** What is called `envSchema` or `class Environment` is one, wherever it is parsed. */
function* schemasNamedForEnv(tree: ScriptTree): Generator<Node> {
  for (const [name, node] of moduleLevelShapes(tree)) {
    if (/(?:^|[a-z_])(?:env|Env|ENV)(?:ironment|IRONMENT)?(?![a-z])/.test(name)) yield node;
  }
}

function moduleLevelShapes(tree: ScriptTree): [string, Node][] {
  return tree.memo(findModuleLevelShapes);
}

function findModuleLevelShapes(tree: ScriptTree): [string, Node][] {
  const found = new Map<string, Node>();
  const add = (node: Node | undefined): void => {
    const path = node && declaredPath(tree, node);
    if (path && isModuleLevel(path)) found.set(path.join("."), node);
  };
  for (const call of tree.nodes("CallExpression")) {
    const object = call.arguments[0];
    if (object?.type !== "ObjectExpression" || !OBJECT_BUILDERS.test(calleeName(call) ?? ""))
      continue;
    const hasKeys = object.properties.some((p) => p.type === "Property" && isKeyField(p));
    if (hasKeys) add(wholeChain(call));
  }
  for (const field of tree.nodes("PropertyDefinition")) {
    if (!field.static && field.decorators.length > 0 && isKeyField(field))
      add(closest(field, isClass));
  }
  return [...found];
}

/** From `z.object({})` up to `z.object({}).partial().refine(f)`. */
function wholeChain(call: Node): Node {
  let node = withWrappers(call);
  while (node.parent && /^(?:Member|Call|Array)Expression$/.test(node.parent.type))
    node = node.parent;
  return node;
}

function isKeyField(field: { key: Node; computed: boolean }): boolean {
  return isKeyShaped(keyName(field) ?? "");
}

function exportableSchemas(keys: KeyCollector): Schema[] {
  const { tree } = keys;
  return moduleLevelShapes(tree).flatMap(([name, node]) => {
    const { fields, includes } = shapeOf(tree, [node]);
    const named = fields
      .filter((field) => isKeyField(field) && !keys.isSite(field.key))
      .map((field) => ({ key: keyName(field) ?? "", ...nameSpan(tree, field.key) }));
    return named.length > 0 ? [{ name, fields: named, includes }] : [];
  });
}

/** The fields of a schema, through the calls and names that it is built from. */
function shapeOf(tree: ScriptTree, roots: readonly Node[]): Shape {
  const shape: Shape = { fields: [], includes: [] };
  const found = new Set(roots.map(unwrap));
  for (const node of found) {
    for (const next of partsOf(tree, node, shape)) found.add(unwrap(next));
  }
  return shape;
}

function partsOf(tree: ScriptTree, node: Node, shape: Shape): Node[] {
  if (isClass(node)) {
    const fields = node.body.body.flatMap((member) =>
      member.type === "PropertyDefinition" ? member : [],
    );
    shape.fields.push(...fields.filter((field) => !field.static && isKeyField(field)));
    return node.superClass ? [node.superClass] : [];
  }
  switch (node.type) {
    case "ObjectExpression": {
      const properties = node.properties.filter((property) => property.type === "Property");
      shape.fields.push(...properties.filter((field) => field.computed || isKeyField(field)));
      return node.properties.flatMap((p) => (p.type === "SpreadElement" ? [p.argument] : []));
    }
    case "ArrayExpression":
      return node.elements.filter((element) => element !== null);
    case "CallExpression":
      return /^(?:omit|pick|default|catch)$/.test(calleeName(node) ?? "")
        ? [node.callee]
        : [node.callee, ...node.arguments];
    case "MemberExpression":
    case "Identifier": {
      if (environmentOf(tree).has(node)) return [];
      const reference = referenceOf(tree, node);
      if (reference?.from !== undefined) shape.includes.push(reference);
      if (node.type === "MemberExpression") return [node.object];
      const binding = bindingOf(tree, node);
      const source =
        binding && isClass(binding.declaration) ? binding.declaration : initialValue(binding);
      return source ? [source] : [];
    }
    default:
      return [];
  }
}

/** convict's `env: "KEY"`, and `@Env("KEY")` on a field. */
function collectNamedKeys(keys: KeyCollector): void {
  const { tree } = keys;
  for (const property of tree.nodes("Property")) {
    const isSetting =
      keyName(property) === "env" &&
      ["default", "format"].some((name) => propertyValue(property.parent ?? undefined, name));
    if (isSetting && unwrap(property.value).type !== "ObjectExpression") {
      keys.addExpression(property.value, READ);
      keys.addValue(propertyValue(property.parent ?? undefined, "default"));
    }
  }
  for (const { expression } of tree.nodes("Decorator")) {
    if (
      expression.type !== "CallExpression" ||
      !/^(?:From)?Env(?:Var)?$/.test(calleeName(expression) ?? "")
    )
      continue;
    if (expression.arguments[0]) keys.addExpression(expression.arguments[0], READ);
  }
}
