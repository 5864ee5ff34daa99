// A path or a command's word, as far as the source fixes it.
import type { FixedText } from "../facts/script.js";
import { bindingOf, initialValue, isConst, isGlobal } from "./scope.js";
import { calleeName, dottedName, literalOffsets, memberChain, unwrap } from "./syntax.js";
import type { Node, ScriptTree } from "./tree.js";

const MAX_STEPS = 12;
const UNKNOWN: FixedText = ["*"];
const META: Record<string, FixedText | undefined> = {
  dirname: ["dir"],
  dir: ["dir"],
  filename: ["file"],
  url: ["file"],
};
/** Calls that give their argument's path back in another form. */
const SAME_PATH = /^(?:fileURLToPath|pathToFileURL|normalize|realpathSync|String|stringify)$/;

export function fixedTextOf(
  tree: ScriptTree,
  expression: Node | null | undefined,
  steps = 0,
): FixedText {
  if (!expression || steps > MAX_STEPS) return UNKNOWN;
  const node = unwrap(expression);
  const follow = (next: Node | undefined): FixedText => fixedTextOf(tree, next, steps + 1);
  const literal = literalOffsets(node);
  if (literal) return [literal];
  switch (node.type) {
    case "TemplateLiteral":
      return node.quasis.flatMap(({ start, value, tail }, index) => {
        // Whether a part's span takes in its delimiters depends on the dialect.
        const at = tree.text.indexOf(
          value.raw,
          start + Number(/[`}]/.test(tree.text.charAt(start))),
        );
        const text = { start: at, end: at + value.raw.length };
        return tail ? [text] : [text, ...follow(node.expressions[index])];
      });
    case "BinaryExpression":
      return node.operator === "+" ? [...follow(node.left), ...follow(node.right)] : UNKNOWN;
    case "Identifier": {
      if (isGlobal(tree, node, "__dirname")) return ["dir"];
      if (isGlobal(tree, node, "__filename")) return ["file"];
      const binding = bindingOf(tree, node);
      return isConst(binding) ? follow(initialValue(binding)) : UNKNOWN;
    }
    case "MemberExpression": {
      const { root, path } = memberChain(node);
      if (root.type === "MetaProperty") return META[path.join(".")] ?? UNKNOWN;
      if (dottedName(node) === "process.execPath") return ["node"];
      return /^(?:pathname|href)$/.test(path.join(".")) ? follow(root) : UNKNOWN;
    }
    case "NewExpression": {
      const [path, base] = node.arguments;
      if (dottedName(node.callee) !== "URL" || !base) return UNKNOWN;
      const from = follow(base);
      return from.at(-1) === "file" ? ["dir", "/", ...follow(path)] : UNKNOWN;
    }
    case "CallExpression":
      return pathCall(node.callee, calleeName(node) ?? "", node.arguments, follow);
    default:
      return UNKNOWN;
  }
}

function pathCall(
  callee: Node,
  name: string,
  given: Node[],
  follow: (node: Node | undefined) => FixedText,
): FixedText {
  const dotted = dottedName(callee);
  if (dotted === "process.cwd") return ["."];
  if (SAME_PATH.test(name)) return follow(given[0]);
  if (name === "dirname") return [...follow(given[0]), "/.."];
  if (dotted === "require.resolve") return ["dir", "/", ...follow(given[0])];
  // A list has a `join` too.
  const isPath = /^(?:\w*[pP]ath\.)?(?:posix\.)?(?:join|resolve)$/.test(dotted ?? "");
  if (!isPath) return UNKNOWN;
  const parts = given.map(follow);
  const anchor = parts.findLastIndex(([first]) => first === "dir" || first === "file");
  return parts
    .slice(Math.max(anchor, 0))
    .flatMap((part, index) => (index > 0 ? ["/", ...part] : part));
}

/** The elements of a list, or the one thing that stands in its place. */
export function fixedTextsOf(tree: ScriptTree, expression: Node, steps = 0): FixedText[] {
  const node = unwrap(expression);
  const binding = bindingOf(tree, node);
  const initial = isConst(binding) && steps < MAX_STEPS ? initialValue(binding) : undefined;
  if (initial) return fixedTextsOf(tree, initial, steps + 1);
  if (node.type !== "ArrayExpression") return [fixedTextOf(tree, node)];
  return node.elements.flatMap((element) =>
    element?.type === "SpreadElement"
      ? fixedTextsOf(tree, element.argument, steps + 1)
      : [fixedTextOf(tree, element)],
  );
}
