// What the syntax round a constant's value says about using it from elsewhere.
import { declaredPath } from "#languages/javascript/references";
import type { Node, ScriptTree } from "#languages/javascript/tree";
import type { Constant } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import { remember } from "#support/collections";
import type { FileFacts } from "#tools/repository";
import { blockOf, isShared } from "./blocks.js";
import { isAmbient, isConstAssertion, nodeAt } from "./spelling.js";

export interface ConstantSyntax {
  /** Its dotted name, evaluated, gives its value. */
  isNameable: boolean;
  /** TypeScript knows its value, not only that it is a string. */
  isLiteralType: boolean;
  /** TypeScript narrows `env[constant]` as it does `env.KEY`. */
  narrows: boolean;
}

const declarations = new WeakMap<FileFacts, Map<number, ConstantSyntax>>();

export function syntaxOfConstant(registry: Registry, constant: Constant): ConstantSyntax {
  const known = remember(
    declarations,
    registry.facts(constant.file),
    () => new Map<number, ConstantSyntax>(),
  );
  return remember(known, constant.start, () => {
    const tree = registry.tree(constant.file);
    const node = tree && nodeAt(tree, constant);
    if (!tree || !node) return { isNameable: false, isLiteralType: false, narrows: false };
    const owners: Node[] = [];
    for (let outer = node.parent; outer; outer = outer.parent) owners.push(outer);
    const hasDottedPart = declaredPath(tree, node)?.some((part) => part.includes("."));
    const isLiteralType = hasLiteralType(owners);
    return {
      isNameable:
        !hasDottedPart && !isProp(tree, node) && !isAmbient(tree, node) && !owners.some(isPrivate),
      isLiteralType,
      narrows: isLiteralType && !owners.some(({ type }) => type.startsWith("Property")),
    };
  });
}

/** What a Svelte component's instance exports is its props. */
function isProp(tree: ScriptTree, node: Node): boolean {
  return tree.file.endsWith(".svelte") && !isShared(tree, blockOf(tree, node));
}

function isPrivate(node: Node): boolean {
  if (node.type === "PropertyDefinition") {
    return (
      !node.static || node.key.type === "PrivateIdentifier" || /^pr/.test(node.accessibility ?? "")
    );
  }
  return node.parent?.type === "TSModuleBlock" && node.type !== "ExportNamedDeclaration";
}

/** `owners` go from the value outwards. */
function hasLiteralType(owners: readonly Node[]): boolean {
  const isAnnotated = owners.some((node) => {
    const holder = node.type === "VariableDeclarator" ? node.id : node;
    if (node.type === "TSSatisfiesExpression" || isConstAssertion(node)) return false;
    const annotation = (holder as { typeAnnotation?: Node | null }).typeAnnotation;
    const type = annotation?.type === "TSTypeAnnotation" ? annotation.typeAnnotation : annotation;
    return Boolean(type) && type?.type !== "TSLiteralType";
  });
  if (isAnnotated) return false;
  const [holder, outer, call] = owners.filter(({ type }) => type !== "TSSatisfiesExpression");
  return (
    owners.some(isConstAssertion) ||
    holder?.type === "TSEnumMember" ||
    holder?.type === "AssignmentExpression" ||
    (holder?.type === "PropertyDefinition" && holder.readonly === true) ||
    (outer?.type === "VariableDeclaration" && outer.kind === "const") ||
    // Only `Object.freeze` can be the call.
    call?.type === "CallExpression"
  );
}
