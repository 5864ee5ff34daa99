// Finds a script's schemas, and the calls that check the environment with one: zod, valibot and
// their like, t3-env, envalid, Joi, convict, class-validator, Nest and AdonisJS.
import { contains, type Offsets } from "#support/offsets";
import type { NamedSchema, Parse } from "../../facts/schemas.js";
import type { KeyCollector } from "../collector.js";
import { environmentOf } from "../environment.js";
import { declaredPath, isModuleLevel, referenceOf } from "../references.js";
import { bindingOf, valueBehind, writtenValue } from "../scope.js";
import {
  type Call,
  calleeName,
  closest,
  dottedName,
  isClass,
  isFunction,
  keyName,
  memberChain,
  type Property,
  propertyValue,
  unwrap,
  withWrappers,
} from "../syntax.js";
import type { Node, ScriptTree } from "../tree.js";
import { VALIDATORS } from "./fields.js";
import { rejectionOf } from "./rejection.js";
import { isKeyField, schemaOf, settingKey, VALIDATES } from "./shapes.js";

/** Calls that may check the environment against a schema, if they are given both. */
const MAY_VALIDATE =
  /parse|valid|decode|clean|cast|assert|check|create|load|plainTo|convert|attempt/i;
const OBJECT_BUILDERS =
  /^(?:object|strictObject|looseObject|extend|keys|Struct|Object|type|shape)$/;
const COMBINERS = /^(?:merge|and|intersection|intersect|partial|superRefine|refine|check)$/;
const NAMED_FOR_ENV = /(?:^|[a-z_])(?:env|Env|ENV)(?:ironment|IRONMENT)?(?![a-z])/;
const RUNTIME_MAPS = ["runtimeEnv", "runtimeEnvStrict", "experimental__runtimeEnv"];

interface Input {
  /** The expressions that the schema is made of. */
  roots: (Node | undefined)[];
  isForEnv: boolean;
  /** Objects of the form `{ FIELD: process.env.KEY }`. */
  maps?: Node[];
  /** What is checked, where that is handed in. */
  data?: Node[];
}

export function collectParses(keys: KeyCollector): Map<Call, Parse> {
  const { tree } = keys;
  const parses = new Map<Call, Parse>();
  for (const call of tree.nodes("CallExpression")) {
    const input = inputOf(keys, call);
    if (!input) continue;
    const { isForEnv, maps = [], data = maps } = input;
    const schema = schemaOf(
      keys,
      input.roots.filter((root) => root !== undefined),
      isForEnv,
    );
    const mayHaveFields = schema.includes.some(
      ({ path }) => isForEnv || NAMED_FOR_ENV.test(path.join("_")),
    );
    if (schema.fields.length === 0 && !mayHaveFields) continue;
    const entries = maps.flatMap((map) => entriesOf(tree, map));
    const remapped = entries.flatMap((entry) => feed(keys, entry) ?? []);
    const failure = isForEnv && rejectionOf(keys, call, data);
    parses.set(call, {
      ...schema,
      ...(isForEnv && { isForEnv }),
      ...(calleeName(call) === "forRoot" && { isInjected: true }),
      ...(remapped.length > 0 && { remapped }),
      ...(failure && { failure }),
    });
  }
  return parses;
}

function inputOf(keys: KeyCollector, call: Call): Input | undefined {
  const { tree } = keys;
  const name = calleeName(call) ?? "";
  const [first] = call.arguments;
  const option = (key: string): Node | undefined =>
    propertyValue(first && valueBehind(tree, first), key);
  if (name === "createEnv") {
    const roots = ["server", "client", "shared", "extends"].map(option);
    return { roots, isForEnv: true, maps: RUNTIME_MAPS.flatMap((key) => option(key) ?? []) };
  }
  if (name === "forRoot")
    return { roots: ["validationSchema", "validate"].map(option), isForEnv: true };
  if (name === "envSchema") {
    const schema = option("schema");
    return {
      roots: [propertyValue(schema && valueBehind(tree, schema), "properties")],
      isForEnv: true,
    };
  }
  const isAdonis = /^(?:create|rules)$/.test(name) && dottedName(call.callee) === `Env.${name}`;
  const isConvict =
    name === "convict" ||
    (name === "Convict" && referenceOf(tree, call.callee)?.from === "convict");
  if (isAdonis || isConvict || name === "envsafe") return { roots: call.arguments, isForEnv: true };
  if (!MAY_VALIDATE.test(name)) return undefined;
  const isSure = VALIDATES.test(name) && dottedName(call.callee) !== "JSON.parse";
  const environment = environmentOf(tree);
  const maps = isSure ? call.arguments.filter((node) => isRuntimeMap(keys, node)) : [];
  const data = [...maps, ...call.arguments.filter((node) => environment.has(unwrap(node)))];
  const isForEnv = data.length > 0 || name === "cleanEnv";
  if (!isForEnv && !isSure) return undefined;
  // A schema's method is given only the data and options.
  const isMethod = isSure && call.arguments.length === 1;
  const others = isMethod ? [] : call.arguments.filter((node) => !data.includes(node));
  const roots = [call.callee, ...(isForEnv ? others : others.slice(0, 1))];
  return { roots, isForEnv, maps, data: name === "cleanEnv" ? call.arguments.slice(0, 1) : data };
}

function isRuntimeMap(keys: KeyCollector, node: Node): boolean {
  const isRead = (entry: Property): boolean =>
    keys.sites.some((site) => site.role === "read" && contains(entry.value, site));
  return entriesOf(keys.tree, node).some(isRead);
}

function entriesOf(tree: ScriptTree, map: Node, depth = 0): Property[] {
  const object = writtenValue(tree, map);
  if (object.type !== "ObjectExpression" || depth > 4) return [];
  return object.properties.flatMap((entry) => {
    if (entry.type === "SpreadElement") return entriesOf(tree, entry.argument, depth + 1);
    return isKeyField(entry) && !isValidator(tree, entry.value) ? entry : [];
  });
}

/** Whether a call starts from a validator's library, as `z.string().optional()` does. */
function isValidator(tree: ScriptTree, value: Node): boolean {
  let root = unwrap(value);
  if (root.type !== "CallExpression") return false;
  while (root.type === "CallExpression") root = memberChain(root.callee).root;
  return VALIDATORS.test(referenceOf(tree, root)?.from ?? "");
}

/** Marks the reads that feed a field, and returns its name unless one of them is of that name. */
function feed(keys: KeyCollector, entry: Property): string | undefined {
  const field = keyName(entry) ?? "";
  const reads = [...keys.sites, ...keys.uses].filter(
    (site) => site.role === "read" && contains(entry.value, site),
  );
  for (const read of reads) {
    read.feeds = field;
    if (!isHandedOver(entry.value, read)) read.isDerived = true;
  }
  keys.take(entry.key);
  const isOther = (read: (typeof reads)[number]): boolean => "key" in read && read.key !== field;
  return reads.length > 0 && reads.every(isOther) ? field : undefined;
}

export function collectNamedSchemas(keys: KeyCollector): NamedSchema[] {
  const { tree } = keys;
  const found = new Map<string, NamedSchema>();
  const seen = new Set<Node>();
  for (const [node, kind] of schemaCandidates(tree)) {
    const path = seen.has(node) ? undefined : declaredPath(tree, node);
    const isNamed = path !== undefined && isModuleLevel(path);
    if (seen.has(node) || (!isNamed && kind !== "settings")) continue;
    seen.add(node);
    const name = isNamed ? path.join(".") : `@${node.start}`;
    const map = kind === "whole" ? mapBeside(keys, node) : [];
    const isForEnv =
      kind === "settings" || map.length > 0 || (kind === "whole" && NAMED_FOR_ENV.test(name));
    for (const entry of map) feed(keys, entry);
    const schema = schemaOf(keys, [node], isForEnv);
    const names = [name, ...schema.includes.flatMap((part) => part.path)];
    const hasParts = schema.includes.length > 0 && names.some((each) => NAMED_FOR_ENV.test(each));
    if (schema.fields.length > 0 || hasParts)
      found.set(name, { name, ...schema, ...(isForEnv && { isForEnv }) });
  }
  return [...found.values()];
}

/** The entries of an exported runtime map for this schema, which another file puts the two together with. */
function mapBeside(keys: KeyCollector, schema: Node): Property[] {
  const { tree } = keys;
  const maps = tree
    .nodes("VariableDeclarator")
    .filter(({ parent }) => parent?.parent?.type === "ExportNamedDeclaration")
    .flatMap(({ init }) =>
      init && unwrap(init).type === "ObjectExpression" && isRuntimeMap(keys, init)
        ? [entriesOf(tree, init)]
        : [],
    );
  const fields =
    maps.length > 0 ? schemaOf(keys, [schema], false).fields.map(({ key }) => key) : [];
  const isField = (entry: Property): boolean => fields.includes(keyName(entry) ?? "");
  return maps.find((entries) => entries.filter(isField).length * 2 > entries.length) ?? [];
}

/**
 * - `settings`: convict's, which name their keys and so are the environment's.
 * - `whole`: a schema or a class with keys for fields, which its name may show to be.
 * - `part`: what only its use can show to be.
 */
function* schemaCandidates(tree: ScriptTree): Generator<[Node, "settings" | "whole" | "part"]> {
  for (const { parent: property } of tree.identifiers("env")) {
    const setting = property?.type === "Property" ? property.parent : undefined;
    if (setting && settingKey(setting)) yield [outermostObject(setting), "settings"];
  }
  for (const field of tree.nodes("PropertyDefinition")) {
    const owner = field.decorators.length > 0 && isKeyField(field) && closest(field, isClass);
    if (owner && !field.static) yield [owner, "whole"];
  }
  const parts: Node[] = [];
  for (const call of tree.nodes("CallExpression")) {
    const name = calleeName(call) ?? "";
    const [first] = call.arguments;
    const { parent } = call;
    if (VALIDATES.test(name)) {
      const owner = closest(call, isFunction);
      if (owner && call.arguments.some((it) => bindingOf(tree, it)?.declaration === owner))
        parts.push(owner);
    } else if (OBJECT_BUILDERS.test(name) && first?.type === "ObjectExpression") {
      if (first.properties.some((it) => it.type === "Property" && isKeyField(it)))
        yield [wholeChain(call), "whole"];
      else if (first.properties.some((it) => it.type === "SpreadElement"))
        parts.push(wholeChain(call));
    } else if (COMBINERS.test(name)) parts.push(wholeChain(call));
    if (
      parent?.type === "Property" &&
      parent.parent &&
      isKeyField(parent) &&
      isValidator(tree, call)
    )
      parts.push(parent.parent);
  }
  for (const part of parts) yield [part, "part"];
}

/** From `z.object({})` up to `z.object({}).partial().refine(f)`. */
function wholeChain(call: Node): Node {
  let node = withWrappers(call);
  while (node.parent && /^(?:Member|Call|Array)Expression$/.test(node.parent.type))
    node = node.parent;
  return node;
}

function outermostObject(object: Node): Node {
  const holder = withWrappers(object).parent;
  return holder?.type === "Property" && holder.parent ? outermostObject(holder.parent) : object;
}

/** Whether a value is the variable itself, at most with a default or as a number. */
function isHandedOver(value: Node, read: Offsets): boolean {
  const node = unwrap(value);
  if (node.type === "LogicalExpression")
    return node.operator !== "&&" && isHandedOver(node.left, read);
  if (node.type === "MemberExpression") return contains(node.property, read);
  const [first] = node.type === "CallExpression" ? node.arguments : [];
  if (node.type !== "CallExpression" || !first) return false;
  const isCast = /^(?:Number|parseInt|parseFloat)$/.test(calleeName(node) ?? "");
  return isCast ? isHandedOver(first, read) : first.type === "Literal" && contains(first, read);
}
