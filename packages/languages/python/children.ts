// The programs that a module starts.
import type { ChildStart, FixedText } from "../facts/script.js";
import { copyOfEnviron, isEnviron } from "./accesses.js";
import { assignedValue, importedName } from "./scope.js";
import { argumentOf, elementsIn, textIn } from "./syntax.js";
import type { PyNode, PythonTree } from "./tree.js";

const STARTS =
  /^(?:subprocess\.(?:run|Popen|call|check_call|check_output)|os\.(?:system|popen)|asyncio\.create_subprocess_(?:exec|shell))$/;

export function childrenOfModule(tree: PythonTree): ChildStart[] {
  return tree.nodes("Call").flatMap((call): ChildStart | [] => {
    const name = importedName(tree, call.func);
    const first = STARTS.test(name) ? argumentOf(call, 0, "args") : undefined;
    if (!first) return [];
    const list = name.endsWith("_exec") ? call.args : elementsIn(assignedValue(tree, first));
    const [cwd, env] = ["cwd", "env"].map((keyword) => argumentOf(call, Infinity, keyword));
    const copy = env && copyOfEnviron(tree, env);
    const made = copy ?? (env && assignedValue(tree, env));
    const inherits = !env || copy !== undefined || isEnviron(tree, env);
    return {
      ...tree.span(call),
      words: (list ?? [first]).map((word) => wordOf(tree, word)),
      ...(!list && { isShell: true }),
      ...(cwd && { cwd: wordOf(tree, cwd) }),
      groups: made ? [tree.span(made).start] : [],
      inherits,
      ...(!inherits && (made?.nodeType !== "Dict" || made.keys.includes(null)) && { isOpen: true }),
    };
  });
}

function wordOf(tree: PythonTree, written: PyNode): FixedText {
  const node = assignedValue(tree, written);
  if (importedName(tree, node) === "sys.executable") return ["python"];
  const { start, end } = tree.innerSpan(node);
  return textIn(node) === undefined ? ["*"] : [{ start, end }];
}
