// The checks that CI and the package scripts run.
import { isWorkflow } from "#formats/ci/jobs";
import { speaksOfChecks } from "#tools/launch";
import type { Registry } from "../registry.js";
import { isShellFile } from "./entries.js";
import {
  allScriptProcesses,
  ciProcesses,
  ciProcessesAt,
  registryOfProcesses,
  startsCommands,
} from "./processes.js";
import { rootOf, withDescendants } from "./tree.js";
import type { CheckRun, Process } from "./types.js";

export interface StartedCheck extends CheckRun {
  /** The step, script or task whose command it is. */
  owner: Process;
  /** The job or the package script that it all starts from. */
  root: Process;
}

/** Those of CI first, or those of one workflow. */
export function startedChecks(registry: Registry, workflow?: string): readonly StartedCheck[] {
  return registryOfProcesses(registry).memo(findChecks, workflow);
}

/**
 * One file's share of an answer about all commands. A deployment file seldom has any, so typing in
 * one follows every job again only if its saved text had.
 */
export function amongCommands<T>(
  registry: Registry,
  file: string,
  byFile: (registry: Registry, workflow?: string) => Map<string, T[]>,
): T[] {
  if (!registry.hasMark(file, "format") && !startsCommands(file)) return [];
  if (isWorkflow(file)) return registryOfProcesses(registry).memo(byFile, file).get(file) ?? [];
  const isMadeOfCommands =
    startsCommands(file) || isShellFile(registry, file) || registry.facts(file).ci !== undefined;
  if (!isMadeOfCommands && !registry.saved.memo(byFile).has(file)) return [];
  return registryOfProcesses(registry).memo(byFile).get(file) ?? [];
}

/** Whether anyone relies on the status of a job or a script. One that builds or serves is watched by a person. */
export function givesVerdict({ kind, name }: Process): boolean {
  return kind === "job" || speaksOfChecks(name.split(" ")[1] ?? "");
}

function findChecks(registry: Registry, workflow: string | undefined): StartedCheck[] {
  const started = workflow
    ? ciProcessesAt(registry, workflow)
    : [...ciProcesses(registry), ...allScriptProcesses(registry)];
  return started
    .filter(({ owner }) => !owner)
    .flatMap((root) => withDescendants([root]))
    .flatMap((owner) =>
      (owner.checks ?? []).map((check) => ({ ...check, owner, root: rootOf(owner) })),
    );
}
