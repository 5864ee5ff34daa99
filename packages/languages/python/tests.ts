// The tests that pytest and unittest find in a module, and their marks.
import { assignedValue, importedName } from "./scope.js";
import { ancestorsOf, assignmentIn, defAround, elementsIn, writtenName } from "./syntax.js";
import type { PyFunction, PyNode, PythonTree } from "./tree.js";

export function testFunctionsOf(tree: PythonTree): readonly PyFunction[] {
  return tree.memo(findTestFunctions);
}

function findTestFunctions(tree: PythonTree): PyFunction[] {
  const isSuite = (node: PyNode): boolean =>
    node.nodeType !== "ClassDef" ||
    node.name.startsWith("Test") ||
    node.bases.some((base) => /Test/.test(writtenName(base) ?? ""));
  return tree
    .nodes("FunctionDef", "AsyncFunctionDef")
    .filter(
      (node) =>
        node.name.startsWith("test") &&
        !defAround(node) &&
        ancestorsOf(node).every(isSuite) &&
        !isFixture(node),
    );
}

export function isFixture({ decorator_list }: PyFunction): boolean {
  return decorator_list.some((each) =>
    /(?:^|\.)fixture$/.test(writtenName(each.nodeType === "Call" ? each.func : each) ?? ""),
  );
}

/** The decorators of a function or a class, and the `pytestmark` of a class or a module. */
export function marksOn(tree: PythonTree, node: PyNode): PyNode[] {
  const body = node.nodeType === "Module" || node.nodeType === "ClassDef" ? node.body : [];
  const assigned = body
    .map(assignmentIn)
    .flatMap((each) =>
      each?.targets.some((target) => writtenName(target) === "pytestmark") ? each.value : [],
    );
  return [
    ...("decorator_list" in node ? node.decorator_list : []),
    ...assigned.flatMap((each) => elementsIn(assignedValue(tree, each)) ?? each),
  ];
}

/** The names of a test's marks, with `*` if it may have others. */
export function markNamesOf(tree: PythonTree, test: PyFunction): string[] {
  const names = [test, ...ancestorsOf(test)].flatMap((owner) => {
    const isInherited =
      owner.nodeType === "ClassDef" &&
      owner.bases.some((base) => !importedName(tree, base).startsWith("unittest"));
    return [
      ...(isInherited ? ["*"] : []),
      ...marksOn(tree, owner).flatMap((written) => {
        const mark = assignedValue(tree, written);
        const name = importedName(tree, mark.nodeType === "Call" ? mark.func : mark);
        if (/^(?:unittest|mock)\./.test(name)) return [];
        const hasOwn = name.endsWith(".parametrize") && /marks=/.test(tree.text);
        return name.startsWith("pytest.mark.") && !hasOwn ? name.slice("pytest.mark.".length) : "*";
      }),
    ];
  });
  return [...new Set(names)].sort();
}
