// Whether a process runs a test file.
import { remember } from "#support/collections";
import { isWithin } from "#support/paths";
import type { TestRun } from "#tools/launch";
import type { Missed, Selected } from "#tools/selection/verdicts";
import { rootOf } from "../processes/tree.js";
import type { Process } from "../processes/types.js";
import type { Registry } from "../registry.js";
import { canRun, testFileOf } from "./files.js";

/** Undefined if the process runs no test of this kind, or none here. */
export function selectionBy(
  registry: Registry,
  process: Process,
  file: string,
): Selected | undefined {
  const { code, doubt } = process;
  if (code?.kind === "unknown")
    return code.mayTest &&
      isWithin(code.folder, file) &&
      (!code.isPython || registry.hasMark(file, "python"))
      ? { is: "unknown", reason: code.reason }
      : undefined;
  if (code?.kind !== "tests") return undefined;
  if ((code.runner === "pytest") !== registry.hasMark(file, "python")) return undefined;
  const verdict = code.selects(file);
  // A runner fails on another's test that it is given, so a run that passes is given none.
  if (verdict.is === "selected")
    return doubt === undefined ? verdict : { is: "unknown", reason: doubt };
  if (verdict.is === "missed" && !isWithin(code.folder, file)) return undefined;
  if (!canRun(code.runner, testFileOf(registry, file))) return undefined;
  const reason =
    "its command finds no test among the project's files, so its tests may be built first";
  return verdict.is === "missed" &&
    isWithin(code.cwd ?? "", file) &&
    isUnaccountedFor(registry, process, code, verdict)
    ? { is: "unknown", reason }
    : verdict;
}

/** Whether a process is a test run that may select a file, or is not followed and may be one. */
export function maySelect(registry: Registry, process: Process, file: string): boolean {
  const { code } = process;
  const test = registry.hasMark(file, "gate") ? testFileOf(registry, file) : undefined;
  if (code?.kind === "tests" && test && !code.filters.includes(file) && !canRun(code.runner, test))
    return false;
  // A helper's gate applies to tests in any folder.
  if (test?.isHelper) return code?.kind === "tests" || (code?.kind === "unknown" && !!code.mayTest);
  const verdict = selectionBy(registry, process, file)?.is;
  return verdict === "selected" || verdict === "unknown";
}

const emptyRuns = new WeakMap<TestRun, boolean>();

export function selectsNothing(registry: Registry, run: TestRun): boolean {
  return remember(emptyRuns, run, () => findsNoFile(registry, run));
}

/** A runner that finds no test fails, so one in CI finds some that we cannot see. A script may be stale. */
function isUnaccountedFor(
  registry: Registry,
  process: Process,
  run: TestRun,
  { by }: Missed,
): boolean {
  const namesFiles =
    run.filters.length > 0 &&
    run.filters.every((each) => /^[^*]+\.(?:[cm]?[jt]sx?|py)$/.test(each));
  const mustFind =
    !run.passesEmpty && run.runner !== "pytest" && !namesFiles && rootOf(process).kind === "job";
  return (mustFind || [...run.filters, by.text].some(isBuilt)) && selectsNothing(registry, run);
}

export function isBuilt(filter: string): boolean {
  return /(?:^|\/)(?:dist|build|lib|out|\.\w[^/]*)(?:[-_]\w+)?(?:\/|$)/.test(filter);
}

function findsNoFile(registry: Registry, { selects, folder }: TestRun): boolean {
  const isTaken = (file: string): boolean => /^(?:selected|unknown)$/.test(selects(file).is);
  const likely = registry.filesMarked("test").filter((file) => isWithin(folder, file));
  return !likely.some(isTaken) && !registry.filesMarked("script").some(isTaken);
}
