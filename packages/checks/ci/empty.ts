import { amongCommands, startedChecks } from "#model/processes/checks";
import { ciProcesses, ciProcessesAt } from "#model/processes/processes";
import { lineageOf, rootOf, withFollowed } from "#model/processes/tree";
import type { Process } from "#model/processes/types";
import type { Registry } from "#model/registry";
import { runsByHandOf } from "#model/tests/by-hand";
import { mayHoldTests } from "#model/tests/files";
import { isPlainlyRun } from "#model/tests/reach";
import { isBuilt, selectsNothing } from "#model/tests/selection";
import type { Place } from "#sources/facts";
import { isSpecimen } from "#sources/test-paths";
import { groupBy } from "#support/collections";
import { didYouMean } from "#support/wording";
import { type Emptiness, speaksOfChecks, type TestRun } from "#tools/launch";
import { packageOf } from "#tools/npm/packages";
import type { Check, Finding } from "../types.js";

export interface EmptyCheck extends Finding<Emptiness["cause"] | "noTests"> {
  file: string;
  emptiness?: Emptiness;
}

export const findEmptyChecks: Check<EmptyCheck> = (registry, file) => {
  const here = isSpecimen(file) ? [] : amongCommands(registry, file, emptyChecks);
  return [...groupBy(here, ({ start }) => start).values()].flatMap((alike) => alike.slice(0, 1));
};

function emptyChecks(registry: Registry, workflow?: string): Map<string, EmptyCheck[]> {
  const runs = workflow
    ? ciProcessesAt(registry, workflow)
    : [...ciProcesses(registry), ...runsByHandOf(registry)];
  const found = [...idleCommands(registry, workflow), ...idleRuns(registry, runs)];
  return groupBy(found, ({ file }) => file);
}

function idleCommands(registry: Registry, workflow: string | undefined): EmptyCheck[] {
  return startedChecks(registry, workflow).flatMap(
    ({ name, place, emptiness, isConditional, owner, root }) => {
      if (!emptiness) return [];
      const { cause, task } = emptiness;
      // A script may look for the package first. In CI a build that builds nothing is no proof either.
      if (cause !== "onlyReferences" && isConditional) return [];
      const isCheck =
        cause === "onlyReferences" ||
        speaksOfChecks(task) ||
        (cause === "noPackage" && root.kind === "job");
      if (!isCheck || owner.doubt !== undefined) return [];
      const wanted = emptiness.cause === "noPackage" ? emptiness.filter : "";
      if (cause !== "onlyReferences" && mayBeHidden(registry, wanted)) return [];
      const data = {
        program: name,
        task,
        ...(cause === "noPackage" && {
          filter: emptiness.filter,
          hint: didYouMean(emptiness.nearest),
        }),
        ...(cause === "onlyReferences" && { config: emptiness.config }),
      };
      const otherFiles = cause === "onlyReferences" ? [emptiness.config] : [];
      return [{ ...spanOf(place), messageId: cause, data, emptiness, otherFiles }];
    },
  );
}

/** Whether the configuration may keep the package that a filter means from being read. */
function mayBeHidden({ config }: Registry, filter: string): boolean {
  const name = /[\w-]+(?=\W*$)/.exec(filter)?.[0];
  return (
    !config.include.includes("**") ||
    config.exclude.some((glob) => name !== undefined && glob.includes(name))
  );
}

/** Runs that are told to pass with no tests, and whose filter leaves them none. */
function idleRuns(registry: Registry, runs: readonly Process[]): EmptyCheck[] {
  const isIdle = (run: TestRun): boolean =>
    run.passesEmpty === true &&
    run.filters.length > 0 &&
    !run.filters.some(isBuilt) &&
    selectsNothing(registry, run);
  return runs.flatMap((process) => {
    const { code, doubt, name } = process;
    if (
      code?.kind !== "tests" ||
      doubt !== undefined ||
      !isIdle(code) ||
      testsOf(registry, code.folder).length === 0
    )
      return [];
    // One filter may be handed to every package, for the few that it fits.
    const isShared = ({ code: other }: Process): boolean =>
      other?.kind === "tests" &&
      other.filters.join() === code.filters.join() &&
      !selectsNothing(registry, other);
    if (withFollowed([rootOf(process)]).some(isShared)) return [];
    // Or every package may have the script, while this one's tests are run by another.
    const isCovered = testsOf(registry, code.folder).every((file) => isPlainlyRun(registry, file));
    if (isCovered && runsByHandOf(registry).some(isShared)) return [];
    const data = { program: name, filter: code.filters.join(" ") };
    const otherFiles = lineageOf(process).map(({ place }) => place.file);
    return [
      {
        ...spanOf(code.filteredAt ?? process.place),
        messageId: "noTests" as const,
        data,
        otherFiles,
      },
    ];
  });
}

function testsOf(registry: Registry, folder: string): string[] {
  return registry
    .filesMarked("test")
    .filter(
      (file) =>
        mayHoldTests(registry, file) && (packageOf(registry, file)?.folder ?? "") === folder,
    );
}

function spanOf({ file, start, end }: Place): Pick<EmptyCheck, "file" | "start" | "end"> {
  return { file, start, end };
}
