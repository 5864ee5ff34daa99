// The functions of a module, under the chains of names by which a target can mean them.
import { nearestName } from "#support/nearest";
import { commonJsExport } from "../references.js";
import { initialValue, lookUp } from "../scope.js";
import {
  calleeName,
  type FunctionNode,
  isClass,
  isFunction,
  keyName,
  memberChain,
  nameOf,
  unwrap,
  withWrappers,
} from "../syntax.js";
import type { Node, ScriptTree } from "../tree.js";

const RETURNED = "<return>";

/** Their result is no function, so a name that holds it does not stand for their callback. */
const TAKES_A_CALLBACK =
  /^(?:map|flatMap|filter|find(?:Last)?(?:Index)?|some|every|reduce(?:Right)?|sort|toSorted|forEach|from|then|catch|replace(?:All)?|set(?:Timeout|Interval)|Promise)$/;

/** One link of a chain. The first name is the one that is shown. */
interface Link {
  names: string[];
  /** A path may leave it out, as it must an anonymous callback. */
  optional?: true;
}

export interface NamedFunction {
  node: FunctionNode;
  /** All that `replace` may change: the function, with its name if it is a method. */
  region: Node;
  /** The usual way to write its path. */
  path: string;
  chain: Link[];
}

export function namedFunctions(tree: ScriptTree): readonly NamedFunction[] {
  return tree.memo(listFunctions);
}

/** Those that a path can mean, the most direct first. `rank` counts the links that it left out. */
export function functionsAt(
  tree: ScriptTree,
  path: readonly string[],
): (NamedFunction & { rank: number })[] {
  return namedFunctions(tree)
    .filter(({ chain }) => matches(chain, path))
    .map((found) => ({ ...found, rank: found.chain.length - path.length }))
    .sort((a, b) => a.rank - b.rank);
}

/** The function that a name stands for in `const isAdmin = memoize(lookUpAdmin)`. */
export function functionsWrappedAt(
  tree: ScriptTree,
  path: readonly string[],
): ReturnType<typeof functionsAt> {
  const [name = "", ...inner] = path;
  const value = initialValue(lookUp(tree, name, tree.program));
  const call = value && unwrap(value);
  if (call?.type !== "CallExpression") return [];
  const [first] = call.arguments;
  const wrapped = first && standsFor(call, first) ? nameOf(unwrap(first)) : undefined;
  return wrapped === undefined ? [] : functionsAt(tree, [wrapped, ...inner]);
}

export function nearestPath(tree: ScriptTree, path: string): string | undefined {
  const paths = namedFunctions(tree).map((found) => found.path);
  const last = path.slice(path.lastIndexOf(".") + 1);
  return (
    paths.find((known) => known.endsWith(`.${path}`)) ??
    nearestName(path, paths) ??
    paths.find((known) => known.split(".").at(-1) === last)
  );
}

function matches(chain: readonly Link[], path: readonly string[]): boolean {
  const [link, ...links] = chain;
  if (!link || path.length === 0) return !link && path.length === 0;
  // A name may itself hold dots, as the key in `{ "user.delete"() {} }` does.
  const named = link.names.some((name) => {
    const length = name.split(".").length;
    return path.slice(0, length).join(".") === name && matches(links, path.slice(length));
  });
  return named || (link.optional === true && matches(links, path));
}

function listFunctions(tree: ScriptTree): NamedFunction[] {
  const types = ["FunctionDeclaration", "FunctionExpression", "ArrowFunctionExpression"] as const;
  return types
    .flatMap((type) => tree.nodes(type) as readonly Node[])
    .filter(isFunction)
    .filter((node) => node.body && ownLinks(tree, node).some(({ optional }) => !optional))
    .sort((a, b) => a.start - b.start)
    .map((node) => {
      const chain = chainOf(tree, node);
      const path = chain.flatMap(({ names, optional }) => (optional ? [] : names.slice(0, 1)));
      return { node, region: regionOf(node), path: path.join("."), chain };
    });
}

function regionOf(node: FunctionNode): Node {
  const { parent } = node;
  if (parent?.type === "MethodDefinition") return parent;
  return parent?.type === "Property" && (parent.method || parent.kind !== "init") ? parent : node;
}

function chainOf(tree: ScriptTree, node: Node): Link[] {
  const chain: Link[] = [];
  for (let holder: Node | null | undefined = node; holder; holder = holder.parent) {
    const links = ownLinks(tree, holder);
    const isOuter = holder !== node;
    // `make.get` means `make.<return>.get`, and `Store.get` a `this.get` set in its constructor.
    const passable = (link: Link): boolean =>
      isOuter &&
      (link.names.includes("constructor") ||
        (holder.type === "ObjectExpression" && /^(?:<return>|default)$/.test(link.names[0] ?? "")));
    chain.unshift(
      ...links.map((link): Link => (passable(link) ? { ...link, optional: true } : link)),
    );
  }
  return chain;
}

/** What a function, class, object or namespace adds to the chain of all that is in it. */
function ownLinks(tree: ScriptTree, node: Node): Link[] {
  if (node.type === "TSModuleDeclaration") return plain(tree.textOf(node.id).split("."));
  if (!isFunction(node) && !isClass(node) && node.type !== "ObjectExpression") return [];
  const own = "id" in node && node.id ? [node.id.name] : [];
  const given = givenNames(tree, node);
  const last = given.pop();
  if (last === undefined) return [own.length > 0 ? { names: own } : { names: [], optional: true }];
  const unspecific = last === "default" || last === RETURNED;
  return [...plain(given), { names: unspecific ? [...own, last] : [last, ...own] }];
}

function plain(names: string[]): Link[] {
  return names.map((name) => ({ names: [name] }));
}

/** The names that a value gets from where it stands. */
function givenNames(tree: ScriptTree, node: Node): string[] {
  const value = withWrappers(node);
  const { parent } = value;
  const named = (name: string | undefined): string[] => (name === undefined ? [] : [name]);
  switch (parent?.type) {
    case "VariableDeclarator":
      return named(nameOf(parent.id));
    case "AssignmentPattern":
      return named(nameOf(parent.left));
    case "Property":
    case "MethodDefinition":
    case "PropertyDefinition":
    case "AccessorProperty":
      return parent.value === value ? [keyName(parent) ?? `[${tree.textOf(parent.key)}]`] : [];
    case "ExportDefaultDeclaration":
    case "TSExportAssignment":
      return ["default"];
    case "ReturnStatement":
      return [RETURNED];
    case "ArrowFunctionExpression":
      return parent.body === value ? [RETURNED] : [];
    case "AssignmentExpression":
      return assignedNames(tree, parent.left);
    case "AwaitExpression":
    case "ConditionalExpression":
    case "LogicalExpression":
      return givenNames(tree, parent);
    case "CallExpression":
    case "NewExpression":
      return standsFor(parent, value) ? givenNames(tree, parent) : [];
    default:
      return [];
  }
}

/** Whether a call's name means this part of it: an invoked function, or what `memoize` wraps. */
function standsFor(call: { callee: Node; arguments: Node[] }, part: Node): boolean {
  if (call.callee === part) return isFunction(unwrap(part));
  if (isFunction(unwrap(call.callee)) || TAKES_A_CALLBACK.test(calleeName(call) ?? ""))
    return false;
  const first = call.arguments.find((argument) => isFunction(unwrap(argument)));
  return first === undefined || first === part;
}

function assignedNames(tree: ScriptTree, target: Node): string[] {
  const exported = commonJsExport(tree, target);
  if (exported) return exported.length > 0 ? exported : ["default"];
  const { root, path } = memberChain(target);
  const names = root.type === "Identifier" ? [root.name, ...path] : path;
  return names.filter((name) => name !== "prototype");
}
