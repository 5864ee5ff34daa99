import type { WrittenTest } from "../../guards/types.js";
import { assignedValue, pyReferenceOf } from "../scope.js";
import { ancestorsOf } from "../syntax.js";
import { marksOn, testFunctionsOf } from "../tests.js";
import { descendantsOf, parentOf, type PythonTree } from "../tree.js";
import { pythonTestName } from "./marks.js";

export function writtenPythonTests(tree: PythonTree): WrittenTest[] {
  return testFunctionsOf(tree).map((test) => {
    const marks = [test, ...ancestorsOf(test)].flatMap((owner) => marksOn(tree, owner));
    const tables = marks
      .flatMap((mark) => descendantsOf(mark))
      .filter(({ nodeType }) => nodeType === "Name")
      .map((name) => assignedValue(tree, name));
    return {
      start: tree.span(test).start,
      name: pythonTestName(test),
      texts: [test, ...marks, ...tables].map((node) => tree.textOf(tree.span(node))),
      imported: descendantsOf(test).flatMap((node) => {
        const reference = pyReferenceOf(tree, node);
        if (reference?.from === undefined) return [];
        const parent = parentOf(node);
        return { reference, isCalled: parent?.nodeType === "Call" && parent.func === node };
      }),
    };
  });
}
