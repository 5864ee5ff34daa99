// What each `@pytest.mark.guards` says, as far as its own file shows.
import type { Offsets } from "#support/offsets";
import { fault, type GuardFault } from "../../guards/faults.js";
import { OPTION_SHAPES, unknownOption } from "../../guards/options.js";
import type { DeclaredOptions, Written } from "../../guards/types.js";
import { assignedValue, importedName } from "../scope.js";
import { ancestorsOf, elementsIn, textIn } from "../syntax.js";
import { markNamesOf, marksOn, testFunctionsOf } from "../tests.js";
import { parentOf, type Py, type PyFunction, type PyNode, type PythonTree } from "../tree.js";

export interface GuardMark {
  /** The mark as it stands over its test, which may be a variable's name. */
  written: Offsets;
  test?: PyFunction;
  target?: Written;
  options: DeclaredOptions;
  faults: GuardFault[];
}

const OPTIONS = { replace: OPTION_SHAPES.replace, must_kill: OPTION_SHAPES.mustKill };

/** A mark on a class or a module is one for each of its tests. */
export function guardMarksIn(tree: PythonTree): GuardMark[] {
  const owners = [tree.module, ...tree.nodes("ClassDef", "FunctionDef", "AsyncFunctionDef")];
  const marks = owners.flatMap((owner) =>
    marksOn(tree, owner).flatMap((node): GuardMark[] => {
      const mark = assignedValue(tree, node);
      if (importedName(tree, mark.nodeType === "Call" ? mark.func : mark) !== "pytest.mark.guards")
        return [];
      const written = tree.span(node.nodeType === "Call" ? node.func : node);
      const tests = testFunctionsOf(tree).filter(
        (test) => test === owner || ancestorsOf(test).includes(owner),
      );
      return (tests.length > 0 ? tests : [undefined]).map((test) => {
        const read = readMark(tree, mark);
        if (!test) read.faults.push(fault(written, "notOnATest"));
        else if (markNamesOf(tree, test).includes("skip"))
          read.faults.push(fault(written, "skipped"));
        return { ...read, written, test };
      });
    }),
  );
  return marks.sort((a, b) => a.written.start - b.written.start);
}

/** `TestLease > test_release`. */
export function pythonTestName(test: PyFunction | Py<"ClassDef">): string {
  const owner = parentOf(test);
  return owner?.nodeType === "ClassDef" ? `${pythonTestName(owner)} > ${test.name}` : test.name;
}

function readMark(tree: PythonTree, mark: PyNode): Omit<GuardMark, "written"> {
  const options: DeclaredOptions = { replace: [], mustKill: [] };
  const faults: GuardFault[] = [];
  const written = (node: PyNode): Written | undefined => {
    const text = textIn(assignedValue(tree, node));
    return text === undefined ? undefined : { ...tree.span(node), text };
  };
  const add = (option: keyof typeof OPTIONS, item: PyNode): boolean => {
    if (option === "must_kill") {
      const id = written(item);
      return id !== undefined && options.mustKill.push(id) > 0;
    }
    const [correct, defective, ...more] = elementsIn(assignedValue(tree, item))?.map(written) ?? [];
    return (
      !!correct &&
      !!defective &&
      more.length === 0 &&
      options.replace.push({ correct, defective }) > 0
    );
  };
  const [first, extra] = mark.nodeType === "Call" ? mark.args : [];
  const target = first && written(first);
  if (!target || extra) faults.push(fault(tree.span(extra ?? first ?? mark), "badMark"));
  for (const keyword of mark.nodeType === "Call" ? mark.keywords : []) {
    const { arg, value } = keyword;
    const [place, items] = [tree.span(value), elementsIn(assignedValue(tree, value))];
    if (arg !== "replace" && arg !== "must_kill")
      faults.push(arg ? unknownOption(place, arg, Object.keys(OPTIONS)) : fault(place, "badMark"));
    else if (items?.length === 0) faults.push(fault(place, "emptyList", { option: arg }));
    else if (!items?.every((item) => add(arg, item)))
      faults.push(fault(place, "notStaticOption", { what: arg, shape: OPTIONS[arg] }));
  }
  return { target, options, faults };
}
