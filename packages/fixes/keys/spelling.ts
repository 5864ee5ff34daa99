// Rewrites the one place where a key is written, whatever its syntax.
import { DECLARATION_FILE } from "#checks/keys/retyped";
import { dottedName, stringOf } from "#languages/javascript/syntax";
import type { Node, ScriptTree } from "#languages/javascript/tree";
import type { Registry } from "#model/registry";
import type { Edit } from "#support/edits";
import type { Offsets } from "#support/offsets";

const NEVER_AN_EXPRESSION =
  /^(?:Import|Export(?!Default)|TaggedTemplate|ExpressionStatement|TS(?:LiteralType|\w+Signature|Module|QualifiedName))/;

/** The name or string whose text, without quotes, is the site. */
export function nodeAt(tree: ScriptTree, { start, end }: Offsets): Node | undefined {
  const node = tree.memo(namesByStart).get(start);
  // A typed name ends after its annotation.
  return node?.type === "Identifier" || node?.end === end + 1 ? node : undefined;
}

function namesByStart(tree: ScriptTree): Map<number, Node> {
  const names = new Map<number, Node>();
  for (const node of [...tree.nodes("Literal"), ...tree.nodes("TemplateLiteral")]) {
    if (stringOf(node) !== undefined) names.set(node.start + 1, node);
  }
  // A shorthand is two nodes, and the first is its key.
  for (const node of tree.nodes("Identifier"))
    if (!names.has(node.start)) names.set(node.start, node);
  return names;
}

/** Whether an expression can stand for this name or string. */
export function isReplaceable(tree: ScriptTree, node: Node): boolean {
  const { parent } = node;
  if (!parent || NEVER_AN_EXPRESSION.test(parent.type) || isAmbient(tree, node)) return false;
  if (parent.type === "TSEnumMember") return parent.initializer === node;
  return node.type !== "Identifier" || parent.type === "MemberExpression" || isPlainKey(node);
}

export function isAmbient({ file }: ScriptTree, node: Node): boolean {
  if (DECLARATION_FILE.test(file)) return true;
  for (let outer = node.parent; outer; outer = outer.parent) {
    if ("declare" in outer && outer.declare) return true;
  }
  return false;
}

/** Puts an expression in the place of a replaceable name or string. */
export function replaceWith(tree: ScriptTree, node: Node, expression: string): Edit[] {
  const { parent, start, end } = node;
  if (parent?.type === "MemberExpression" && parent.property === node && !parent.computed) {
    const dot = dotBefore(tree, node);
    const open = parent.optional ? ".[" : "[";
    const between = tree.text.slice(dot + 1, start);
    return [{ start: dot, end, text: `${open}${between.trim() ? between : ""}${expression}]` }];
  }
  if (isPlainKey(node)) {
    const variable = isShorthand(node) ? `: ${tree.textOf(node)}` : "";
    const separator = continuesField(tree, node) ? ";" : "";
    return [{ start, end, text: `${separator}[${expression}]${variable}` }];
  }
  if (parent?.type === "JSXAttribute") return [{ start, end, text: `{${expression}}` }];
  // `as const` applies to literals only.
  const whole = parent && isConstAssertion(parent) ? parent : node;
  const space = (offset: number): string => (/[\w$]/.test(tree.text.charAt(offset)) ? " " : "");
  const text = space(whole.start - 1) + expression + space(whole.end);
  return [{ start: whole.start, end: whole.end, text }];
}

/**
 * Gives the key at a site another name, in a file of any format. A shorthand keeps its variable.
 * There is no edit if the site's text is not the key, as where a template builds it.
 */
export function renameKey(
  registry: Registry,
  file: string,
  site: Offsets & { key: string },
  name: string,
): Edit | undefined {
  const { start, end, key } = site;
  const tree = registry.tree(file);
  const written = (tree?.text ?? registry.text(file))?.slice(start, end);
  if (written !== key) return undefined;
  const node = tree && nodeAt(tree, site);
  const parent = node?.parent;
  if (node && isShorthand(node)) return { start, end, text: `${name}: ${key}` };
  const isImported = parent?.type === "ImportSpecifier" && parent.local.start === start;
  return { start, end, text: isImported ? `${name} as ${key}` : name };
}

export function isConstAssertion(node: Node): boolean {
  if (node.type !== "TSAsExpression" && node.type !== "TSTypeAssertion") return false;
  const type = node.typeAnnotation;
  return type.type === "TSTypeReference" && dottedName(type.typeName) === "const";
}

function isPlainKey(node: Node): boolean {
  const { parent } = node;
  return Boolean(
    parent && "computed" in parent && "key" in parent && parent.key === node && !parent.computed,
  );
}

function isShorthand({ parent }: Node): boolean {
  return parent?.type === "Property" && parent.shorthand;
}

function dotBefore(tree: ScriptTree, name: Node): number {
  const isInComment = (offset: number): boolean =>
    tree.comments.some(({ start, end }) => start <= offset && offset < end);
  let dot = tree.text.lastIndexOf(".", name.start);
  while (isInComment(dot)) dot = tree.text.lastIndexOf(".", dot - 1);
  return dot;
}

/** Whether a bracket here would be read as part of the class field before, which has no semicolon. */
function continuesField(tree: ScriptTree, key: Node): boolean {
  const member = key.parent;
  if (member?.parent?.type !== "ClassBody" || member.start !== key.start) return false;
  const before = member.parent.body.findLast(({ end }) => end <= member.start);
  return before?.type === "PropertyDefinition" && !tree.textOf(before).endsWith(";");
}
