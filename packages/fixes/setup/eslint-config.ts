import { moduleExports } from "#languages/javascript/references";
import { bindingOf, initialValue, isConst } from "#languages/javascript/scope";
import { dottedName, unwrap } from "#languages/javascript/syntax";
import type { Node, ScriptTree } from "#languages/javascript/tree";
import { type Edit, insertion } from "#support/edits";
import { indentAt, lineBreakOf, startsLine } from "#support/layout";
import { PACKAGE_NAME } from "#support/product";
import { blockOf } from "../keys/blocks.js";
import { loadsOf } from "../keys/loads.js";
import { insertStatements, styleOf } from "../keys/placement.js";

/** Functions known to take any number of configurations after their first argument. */
const TAKES_CONFIGS =
  /^(?:defineConfig|(?:ts|tseslint|tsEslint|typescriptEslint)\.config|withNuxt|antfu)$/;

/**
 * Adds whichever of the two presets a flat configuration lacks. Undefined if its shape is one
 * that cannot be extended with certainty.
 */
export function addPresets(tree: ScriptTree): Edit[] | undefined {
  const bound = pluginName(tree);
  if (bound === undefined && tree.identifiers("livegate").length > 0) return undefined;
  const name = bound ?? "livegate";
  const used = new Set(tree.nodes("MemberExpression").map(dottedName));
  const uses = (preset: string): boolean => used.has(`${name}.configs.${preset}`);
  const presets = [
    ...(uses("recommended") || uses("strict") ? [] : ["recommended"]),
    ...(uses("deployment") ? [] : ["deployment"]),
  ].map((preset) => `${name}.configs.${preset}`);
  if (presets.length === 0) return [];
  // A preset after rules that were set by hand would override them.
  if (bound !== undefined && presets.length === 2 && tree.identifiers(bound).length > 1)
    return undefined;

  const [exported] = tree.nodes("ExportDefaultDeclaration");
  const value = exported?.declaration ?? moduleExports(tree)?.right;
  if (!value) return undefined;
  const edits = extend(tree, value, presets) ?? (exported && wrap(value, presets));
  if (!edits) return undefined;
  return bound === undefined ? [importEdit(tree, Boolean(exported)), ...edits] : edits;
}

function pluginName(tree: ScriptTree): string | undefined {
  return loadsOf(tree)
    .filter(({ specifier }) => specifier === PACKAGE_NAME)
    .flatMap(({ kind, names }) =>
      names.filter(({ path }) => path.join() === (kind === "import" ? "default" : "")),
    )
    .at(0)?.identifier.name;
}

function extend(tree: ScriptTree, given: Node, presets: readonly string[]): Edit[] | undefined {
  const node = unwrap(given);
  if (node.type === "ArrayExpression") return appendTo(tree, node, node.elements, presets);
  if (node.type === "Identifier") {
    const binding = bindingOf(tree, node);
    const init = isConst(binding) ? initialValue(binding) : undefined;
    // Defined before it is used, which also rules out a cycle.
    return init && init.end < node.start ? extend(tree, init, presets) : undefined;
  }
  if (node.type !== "CallExpression" || !TAKES_CONFIGS.test(dottedName(node.callee) ?? ""))
    return undefined;
  const [first, second] = node.arguments;
  if (!first) return undefined;
  const inner = second ? undefined : extend(tree, first, presets);
  return inner ?? appendTo(tree, node, node.arguments, presets);
}

/** Appends to an array or an argument list, one item a line if the list is written so. */
function appendTo(
  tree: ScriptTree,
  list: Node,
  items: readonly (Node | null)[],
  added: readonly string[],
): Edit[] {
  const { text } = tree;
  const close = list.end - 1;
  const last = items.at(-1);
  const end = text.slice(0, close).trimEnd().length;
  const hasComma = !last || withoutComments(tree, last.end, close).includes(",");
  const comma = hasComma ? [] : [insertion(last.end, ",")];
  if (!startsLine(text, close)) {
    return [...comma, insertion(end, `${last ? " " : ""}${added.join(", ")}`)];
  }
  const indent = last ? indentAt(text, last.start) : `${indentAt(text, close)}  `;
  const lines = added.map((item) => lineBreakOf(text) + indent + item).join(",");
  return [...comma, insertion(end, hasComma ? `${lines},` : lines)];
}

/** Whatever a module exports, be it an array, an object or a promise, this extends it. */
function wrap(value: Node, presets: readonly string[]): Edit[] | undefined {
  if (/Function|Class/.test(value.type)) return undefined;
  const isSimple = /^(?:Identifier|CallExpression|MemberExpression|ObjectExpression)$/.test(
    value.type,
  );
  const [open, close] = isSimple ? ["", ""] : ["(", ")"];
  return [
    insertion(value.start, `[await ${open}`),
    insertion(value.end, `${close}, ${presets.join(", ")}].flat()`),
  ];
}

function importEdit(tree: ScriptTree, isModule: boolean): Edit {
  const { quote } = tree.memo(styleOf);
  const source = quote + PACKAGE_NAME + quote;
  const code = isModule ? `import livegate from ${source}` : `const livegate = require(${source})`;
  return insertStatements(tree, blockOf(tree, tree.program), [code], tree.text.length);
}

function withoutComments(tree: ScriptTree, start: number, end: number): string {
  return tree.textOf({ start, end }).replace(/\/\/.*|\/\*[^]*?\*\//g, "");
}
