// Follows each object that holds parsed settings, or may, to where its fields are taken.
import { isKeyShaped, isKeyWord } from "#sources/key-names";
import { append } from "#support/collections";
import type { Parse, SettingsObject } from "../../facts/schemas.js";
import type { Link, Reference } from "../../facts/script.js";
import { type KeyCollector, nameSpan } from "../collector.js";
import { boundTo, environmentOf, receivers } from "../environment.js";
import { keyValuesOf } from "../key-values.js";
import { moduleHint } from "../outline.js";
import {
  commonJsExport,
  declaredPath,
  heldReference,
  isModuleLevel,
  referenceOf,
} from "../references.js";
import { bindingOf, initialValue, isVariable, usesOf } from "../scope.js";
import {
  type Call,
  calleeName,
  closest,
  isFunction,
  keyName,
  type Member,
  memberChain,
  memberName,
  nameOf,
  stringOf,
  unwrap,
  withWrappers,
} from "../syntax.js";
import type { Node, NodeOf, ScriptTree } from "../tree.js";

/** Only an import of such a name is followed to all its uses. */
const SETTINGS_NAME =
  /(?:^env|Env|ENV|_env)(?:s|ironment|IRONMENT)?(?![a-z])|[cC]onf(?:ig|iguration)?(?![a-z])|CONFIG|[sS]ettings|SETTINGS|^cfg$|^validate$/;
/** Where `safeParse` and its kin put the object. */
const RESULTS = /^(?:data|value|output)$/;
const GETTERS = /^(?:get|getOrThrow|has)$/;
/** convict's, which give the same object back. */
const CHAINED = /^(?:load|loadFile|validate|getProperties)$/;
/** Places that take nothing from a value. */
const IDLE =
  /^(?:TS|Export|JSX(?:Opening|Closing))|^(?:If|Expression)Statement$|^(?:Unary|Binary|Logical|Conditional)Expression$|^VariableDeclarator$/;

function isSettingsName(name: string): boolean {
  return SETTINGS_NAME.test(name);
}

export function collectSettingsObjects(
  keys: KeyCollector,
  parses: ReadonlyMap<Call, Parse>,
  exports: readonly Link[],
): SettingsObject[] {
  const { tree } = keys;
  const followed = new Set<Node>(environmentOf(tree).keys());
  const made = [...parses].map(([call, parse]): SettingsObject => {
    const flow = new Flow(keys, [call, ...refinerParameters(tree, call)], exports);
    for (const node of flow.nodes) followed.add(node);
    return { parse, ...flow.object };
  });
  const imported = new Map<string, Node[]>();
  const handedIn: Node[] = [];
  const { named, indexed } = candidatesIn(tree);
  for (const node of new Set([...named, ...indexed])) {
    if (followed.has(node)) continue;
    const reference = heldReference(tree, node);
    if (reference?.from !== undefined) append(imported, JSON.stringify(reference), node);
    else if (!isWrittenHere(tree, node)) handedIn.push(node);
  }
  const others = [...imported].map(([reference, nodes]): SettingsObject => {
    const flow = new Flow(keys, nodes, exports);
    for (const node of flow.nodes) followed.add(node);
    return {
      reference: JSON.parse(reference) as Reference,
      ...flow.object,
      ...(nodes.some((node) => named.has(node)) && { isNamedSo: true }),
    };
  });
  const { lookups } = new Flow(
    keys,
    handedIn.filter((node) => !followed.has(node)),
    exports,
  ).object;
  others.push({
    isNamedSo: true,
    names: [],
    lookups: lookups.filter(({ key }) => isKeyShaped(key)),
  });
  return [
    ...made,
    ...others.filter(({ names, lookups, escape }) => escape ?? names.length + lookups.length > 0),
  ];
}

/** Expressions that are named like settings, and imports in which a key is looked up. */
function candidatesIn(tree: ScriptTree): { named: Set<Node>; indexed: Set<Node> } {
  const [named, indexed] = [new Set<Node>(), new Set<Node>()];
  const addImport = (node: Node | null | undefined): void => {
    const inner = node && unwrap(node);
    const owner = inner?.type === "CallExpression" ? unwrap(inner.callee) : inner;
    if (owner?.type === "Identifier" && referenceOf(tree, owner)?.from !== undefined)
      indexed.add(owner);
  };
  const addUses = (local: Node): void => {
    const binding = bindingOf(tree, local);
    for (const use of binding ? usesOf(tree, binding) : []) named.add(use);
  };
  for (const node of tree.nodes("Identifier")) {
    const { parent, name } = node;
    const isMember =
      parent?.type === "MemberExpression" && !parent.computed && parent.property === node;
    const isTaken =
      parent?.type === "Property" && parent.parent?.type === "ObjectPattern" && parent.key === node;
    if (SETTINGS_NAME.test(name)) {
      if (parent?.type === "ImportSpecifier") addUses(parent.local);
      else if (isTaken) addUses(parent.value);
      else if (isMember) named.add(parent);
      else if (isVariable(node) && bindingOf(tree, node)?.identifier !== node) named.add(node);
    }
    if (isMember && isKeyWord(name)) addImport(parent.object);
    const declarator = isTaken && isKeyWord(name) ? parent.parent?.parent : undefined;
    if (declarator?.type === "VariableDeclarator") addImport(declarator.init);
  }
  for (const { source, specifiers } of tree.nodes("ImportDeclaration")) {
    if (!SETTINGS_NAME.test(moduleHint(source.value))) continue;
    for (const { type, local } of specifiers) if (type !== "ImportSpecifier") addUses(local);
  }
  return { named, indexed };
}

/** The module-level objects that are written out, and so hold no parsed settings. */
export function plainObjectsIn(tree: ScriptTree): string[] {
  const owners = [...tree.nodes("VariableDeclarator"), ...tree.nodes("TSEnumDeclaration")];
  return owners.flatMap(({ id }) => {
    const name = nameOf(id) ?? "";
    const isPlain =
      isSettingsName(name) &&
      bindingOf(tree, id)?.scope.type === "Program" &&
      isWrittenHere(tree, id);
    return isPlain ? name : [];
  });
}

/** `const config = { PORT: 80 }` holds no parsed settings. */
function isWrittenHere(tree: ScriptTree, node: Node): boolean {
  const binding = bindingOf(tree, node);
  const initial = initialValue(binding);
  return (
    /^TSEnum|^Class/.test(binding?.declaration.type ?? "") ||
    (!!initial && unwrap(initial).type === "ObjectExpression")
  );
}

/** Where `schema.refine((env) => ...).parse(...)` and its kin use the object. */
function refinerParameters(tree: ScriptTree, parse: Call): Node[] {
  const found: Node[] = [];
  const seen = new Set<Node>();
  for (let node: Node | undefined = parse; node && !seen.has(node);) {
    seen.add(node);
    if (node.type === "CallExpression") {
      const [callback] = /^(?:transform|refine|superRefine)$/.test(calleeName(node) ?? "")
        ? node.arguments
        : [];
      const [parameter] = callback && isFunction(callback) ? callback.params : [];
      if (parameter) found.push(...boundTo(tree, parameter));
      node = memberChain(node.callee).root;
    } else {
      const initial = initialValue(bindingOf(tree, node));
      node = initial && unwrap(initial);
    }
  }
  return found;
}

class Flow {
  readonly object: SettingsObject = { names: [], lookups: [] };
  readonly nodes: Set<Node>;
  readonly #tree: ScriptTree;
  readonly #keys: KeyCollector;
  readonly #exports: readonly Link[];

  constructor(keys: KeyCollector, sources: readonly Node[], exports: readonly Link[]) {
    this.#keys = keys;
    this.#tree = keys.tree;
    this.#exports = exports;
    this.nodes = new Set(sources);
    for (const node of this.nodes) {
      const next =
        node.type === "ObjectPattern" ? this.#destructure(node) : this.#use(withWrappers(node));
      for (const each of next) this.nodes.add(each);
    }
  }

  #destructure(pattern: NodeOf<"ObjectPattern">): Node[] {
    return pattern.properties.flatMap((property) => {
      if (property.type === "RestElement") return this.#bind(property.argument);
      const name = keyName(property);
      if (RESULTS.test(name ?? "")) return this.#bind(property.value);
      if (name === undefined) this.#escape(property);
      else if (isKeyShaped(name)) this.#lookUp(property.key, name);
      return [];
    });
  }

  #bind(target: Node): Node[] {
    const binding = bindingOf(this.#tree, target);
    if (binding?.scope.type === "Program") this.#name([binding.identifier.name], target);
    return boundTo(this.#tree, target);
  }

  #use(value: Node): Node[] {
    const { parent } = value;
    if (!parent) return [];
    if (parent.type === "MemberExpression")
      return parent.object === value ? this.#member(parent) : [];
    if (parent.type === "AwaitExpression") return [parent];
    if ("callee" in parent && parent.callee === value) {
      const [key, ...others] = parent.arguments;
      if (!key || others.length > 0 || !isKeyShaped(stringOf(key) ?? "")) return [parent];
      this.#lookUp(key, stringOf(key) ?? "", true);
      return [];
    }
    if (parent.type === "VariableDeclarator" && parent.init === value) return this.#bind(parent.id);
    if (parent.type === "AssignmentExpression" && parent.left === value) return [];
    if (parent.type === "AssignmentExpression" && parent.left.type === "Identifier")
      return [parent, ...this.#bind(parent.left)];
    if (parent.type === "SpreadElement") this.object.isOpen = true;
    const next = receivers(this.#tree, value);
    const isReturned =
      parent.type === "ReturnStatement" || parent.type === "ArrowFunctionExpression";
    const holder = isReturned ? closest(value, isFunction) : value;
    const path = holder && declaredPath(this.#tree, holder);
    if (path && isModuleLevel(path)) this.#name(path, value);
    // A member's uses in its own file are not followed, unless it is a field of `this`.
    const isExported =
      parent.type === "AssignmentExpression" && commonJsExport(this.#tree, parent.left);
    const isFollowed = next.length > 0 || path?.length === 1 || isExported;
    if (!isFollowed && !IDLE.test(parent.type) && !isOnlyChecked(value)) this.#escape(value);
    return next;
  }

  #member(member: Member): Node[] {
    const name = memberName(member);
    const { parent } = withWrappers(member);
    const call =
      parent?.type === "CallExpression" && unwrap(parent.callee) === member ? parent : undefined;
    if (name === undefined) this.#compute(member.property);
    else if (isKeyShaped(name)) {
      const isWritten = parent?.type === "AssignmentExpression" && unwrap(parent.left) === member;
      if (!isWritten) this.#lookUp(member.property, name);
    } else if (!call) return RESULTS.test(name) ? [member] : [];
    else if (CHAINED.test(name)) return [call];
    else if (GETTERS.test(name) && call.arguments[0]) this.#compute(call.arguments[0], true);
    else if (/^(?:get|then|toString|toJSON|all)$/.test(name)) this.#escape(member);
    return [];
  }

  #compute(key: Node, isCall?: true): void {
    const values = keyValuesOf(this.#tree, key);
    for (const value of values) {
      if (value.kind === "literal") this.#lookUp(value.node, value.key, isCall);
      // Whoever calls such a function, or such a class's `get`, looks the key up.
      const path = value.kind === "parameter" ? declaredPath(this.#tree, value.owner) : undefined;
      if (path && isModuleLevel(path))
        this.#name(
          GETTERS.test(path.at(-1) ?? "") && path.length > 1 ? path.slice(0, -1) : path,
          key,
        );
    }
    if (values.length === 0 || values.some(({ kind }) => kind !== "literal")) this.#escape(key);
  }

  #lookUp(node: Node, key: string, isCall?: true): void {
    // Any other text may be a value.
    const isName = isKeyShaped(key) || (isCall && /^[a-zA-Z]\w*(?:\.\w+)*$/.test(key));
    if (!isName || this.#keys.isSite(node)) return;
    this.object.lookups.push({ key, ...nameSpan(this.#tree, node), ...(isCall && { isCall }) });
  }

  #name(path: readonly string[], node: Node): void {
    const name = path.join(".");
    if (!this.object.names.includes(name)) this.object.names.push(name);
    const isFollowed = ({ name: exported }: Link): boolean =>
      [exported === "default" ? moduleHint(this.#tree.file) : exported, ...path.slice(1)].some(
        isSettingsName,
      );
    if (this.#exports.some((link) => link.to.path[0] === path[0] && !isFollowed(link)))
      this.#escape(node);
  }

  #escape(node: Node): void {
    this.object.escape ??= this.#tree.span(node);
  }
}

/** As `validateSync(settings)` and `ConfigModule.forRoot({ validate })` are. */
function isOnlyChecked(value: Node): boolean {
  const { parent } = value;
  // Nest's class only names what is to be injected.
  if (nameOf(value) === "ConfigService") return true;
  if (parent?.type === "Property") return keyName(parent) === "validate";
  return (
    parent?.type === "CallExpression" &&
    /^validate(?:Sync|OrReject)?$/.test(calleeName(parent) ?? "")
  );
}
