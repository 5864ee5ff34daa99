// Key-shaped text that is no env access: possible constants, bare literals and mentions.
import { isKeyShaped, isKeyWord, isVariableName, keyWordsOutsideValues } from "#sources/key-names";
import type { KeyLiteral, StringDeclaration } from "../facts/script.js";
import { type KeyCollector, nameSpan } from "./collector.js";
import { environmentOf } from "./environment.js";
import { declaredPath, isModuleLevel } from "./references.js";
import { calleeName, memberChain, memberName, nameOf, stringOf, withWrappers } from "./syntax.js";
import type { Node, ScriptTree } from "./tree.js";

const BUILT_KEY = /^(?=.*[A-Z]{2})(?=.*_)[A-Z\d_*]+$/;

export interface Literals {
  strings: StringDeclaration[];
  literals: KeyLiteral[];
  mentions: string[];
}

export function collectLiterals(keys: KeyCollector): Literals {
  const { tree } = keys;
  const strings: StringDeclaration[] = [];
  const literals: KeyLiteral[] = [];
  const mentions = new Set<string>();
  const mention = (text: string): void => {
    if (text.includes("_")) for (const word of keyWordsOutsideValues(text)) mentions.add(word);
  };

  for (const node of wholeStrings(tree)) {
    const key = stringOf(node) ?? "";
    if (keys.isValue(node) || keys.isSite(node)) continue;
    const declared = isVariableName(key) ? declarationOf(keys, node, key) : undefined;
    if (declared) strings.push(declared);
    else if (isKeyWord(key) && isStandalone(node)) literals.push(literalAt(tree, node, key));
    else mention(key);
  }
  for (const { quasis, expressions } of tree.nodes("TemplateLiteral")) {
    if (expressions.length === 0) continue;
    const pattern = quasis.map(({ value }) => value.raw).join("*");
    mention(pattern);
    // Beside the environment, `${name}_FILE` is a key wherever it goes next.
    if (BUILT_KEY.test(pattern) && environmentOf(tree).size > 0) keys.families.add(pattern);
  }
  for (const { value } of tree.nodes("JSXText")) mention(value);
  for (const node of tree.nodes("Identifier")) {
    if (!isKeyWord(node.name) || keys.isSite(node)) continue;
    const { parent } = node;
    if (parent?.type === "MemberExpression" && memberName(parent) === node.name) {
      if (isLookup(node)) literals.push(literalAt(tree, node, node.name));
      else mentions.add(node.name);
    } else if (
      parent &&
      "key" in parent &&
      parent.key === node &&
      !("computed" in parent && parent.computed)
    ) {
      // A shorthand property is named after a variable, which may hold anything.
      const isWritten =
        parent.parent?.type === "ObjectExpression" && !("shorthand" in parent && parent.shorthand);
      if (!isWritten) mentions.add(node.name);
      else literals.push(literalAt(tree, node, node.name));
    }
  }
  return { strings, literals, mentions: [...mentions] };
}

/** String literals, and templates with no expressions. */
export function wholeStrings(tree: ScriptTree): Node[] {
  return [...tree.nodes("Literal"), ...tree.nodes("TemplateLiteral")].filter(
    (node) => stringOf(node) !== undefined,
  );
}

/** Whether a string means something alone: it is not an operand, a tag's text or a module's name. */
export function isStandalone(node: Node): boolean {
  const { parent } = withWrappers(node);
  if (
    !parent ||
    /^(?:Import|Export(?!Default)|TaggedTemplate|TemplateLiteral|TSModule|TSImport|TSExternal)/.test(
      parent.type,
    )
  ) {
    return false;
  }
  if (parent.type === "ExpressionStatement") return false;
  if (parent.type === "CallExpression" && calleeName(parent) === "require") return false;
  return !("operator" in parent && (parent.operator === "+" || parent.operator === "+="));
}

function literalAt(tree: ScriptTree, node: Node, key: string): KeyLiteral {
  const { parent } = node;
  const span = nameSpan(tree, node);
  if (/^TS(?:LiteralType|PropertySignature|EnumMember)$/.test(parent?.type ?? "")) {
    return { key, ...span, kind: "type" };
  }
  const group = parent?.type === "Property" ? parent.parent?.start : undefined;
  const kind = node.type === "Identifier" ? "property" : "string";
  return {
    key,
    ...span,
    kind,
    ...(group !== undefined && { group }),
    ...(isLookup(node) && { lookup: true }),
  };
}

function isLookup(node: Node): boolean {
  const { parent } = node;
  if (parent?.type !== "MemberExpression" || parent.property !== node) return false;
  const { root, path } = memberChain(parent.object);
  return /^env$|Env$|^environment$/.test(path.at(-1) ?? nameOf(root) ?? "");
}

function declarationOf(keys: KeyCollector, node: Node, key: string): StringDeclaration | undefined {
  const holder = withWrappers(node).parent;
  const looksLikeKey = isKeyShaped(key);
  // Any other string may be a secret, so it is kept only on evidence that it is a key.
  if (!looksLikeKey && !key.includes("_")) return undefined;
  if (holder?.parent?.type === "VariableDeclaration" && holder.parent.kind === "let")
    return undefined;
  const path = declaredPath(keys.tree, node);
  if (!path || !isModuleLevel(path) || (holder && "id" in holder && holder.id === node))
    return undefined;
  const name = path.join(".");
  const isUsedAsKey = (): boolean =>
    keys.uses.some(({ reference }) => reference.path.join(".") === name);
  if (!looksLikeKey && !/_ENV(?:_VAR|_KEY|_NAME)$|EnvVar$/.test(name) && !isUsedAsKey())
    return undefined;
  const hidden =
    holder?.type === "PropertyDefinition" &&
    (!holder.static ||
      holder.key.type === "PrivateIdentifier" ||
      /^pr/.test(holder.accessibility ?? ""));
  return { name, key, ...nameSpan(keys.tree, node), ...(hidden && { hidden }) };
}
