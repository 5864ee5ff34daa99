// Adds the process that a command starts, once it is known what that is.
import type { Place } from "#sources/facts";
import { fileIn } from "#support/paths";
import { testRunner } from "#tools/all";
import { CLOSED, opened, withDefaults } from "#tools/environment";
import {
  isSuspected,
  type Launch,
  type Likelihood,
  likelihoodOfTests,
  type TestRun,
} from "#tools/launch";
import { packageAround } from "#tools/npm/workspaces";
import { PYTHON_MANIFESTS } from "#tools/python/projects";
import { noteCheck } from "./results.js";
import { lineageOf, startChild } from "./tree.js";
import type { Code, Process, Shell } from "./types.js";
import { withUnfollowedLaunchers } from "./unfollowed.js";

/** How deeply processes may start one another. */
const MAX_DEPTH = 40;

export type LaunchOf<Kind> = Extract<Launch, { kind: Kind }>;

/** For what cannot be followed at all: it may run any test, with anything set. */
export function giveUp(shell: Shell, place: Place, reason: string): void {
  shell.environment = opened(shell.environment, reason, place);
  startUnknown({ ...shell, cwd: "" }, "a script", place, reason, "likely");
}

export function startUnknown(
  shell: Shell,
  name: string,
  place: Place,
  reason: string,
  mayTest?: Likelihood,
  isPython?: true,
): void {
  const { registry, cwd, process, environment } = shell;
  const isProject = ["project.json", ...PYTHON_MANIFESTS].some((manifest) =>
    registry.has(fileIn(cwd ?? "", manifest)),
  );
  const folder =
    cwd === undefined || isProject || isPython
      ? (cwd ?? "")
      : (packageAround(registry, cwd)?.folder ?? cwd);
  // The name of the script that holds a command says more than the command does.
  const named =
    mayTest && /^(?:script|task)$/.test(process.kind)
      ? likelihoodOfTests(process.name.split(" ")[1] ?? "", mayTest)
      : mayTest;
  // A shell file does much beside starting its tests.
  const byOwner = named === "likely" && mayTest !== "likely" && process.code ? "opaque" : named;
  const code: Code = { kind: "unknown", folder, reason, mayTest: byOwner, isPython };
  // What starts the tests may give them anything.
  const given = isSuspected(byOwner)
    ? withDefaults(environment, opened(CLOSED, reason, place))
    : withUnfollowedLaunchers(registry, environment);
  startProgram({ ...shell, environment: given }, name, place, code);
}

export function startTests(shell: Shell, name: string, place: Place, run: TestRun): void {
  if (!run.isInteractive) noteCheck(shell, testRunner(run.runner)?.title ?? name, place);
  startProgram(shell, name, place, run);
}

export function startApp(
  shell: Shell,
  name: string,
  place: Place,
  { reason, app }: LaunchOf<"unknown">,
): void {
  startProgram(shell, name, place, { kind: "unknown", folder: shell.cwd ?? "", reason, app });
}

export function startProgram(shell: Shell, name: string, place: Place, code: Code): void {
  startChild(shell.process, { kind: "program", name, place, code, ...stateOf(shell) });
}

function stateOf(shell: Shell): Omit<Process, "kind" | "name" | "place" | "children"> {
  const { environment, isConditional, doubt, muffle, cwd, mounts, mayHold } = shell;
  return {
    environment,
    isConditional,
    doubt,
    muffle: muffle?.(),
    location: { cwd, mounts, mayHold },
  };
}

/** The shell of a script that this one starts, unless that is running already. */
export function enter(
  shell: Shell,
  parts: Pick<Process, "kind" | "name" | "place" | "code" | "isSpare">,
): Shell | undefined {
  const lineage = lineageOf(shell.process);
  if (lineage.some(({ name }) => name === parts.name)) return undefined;
  if (lineage.length <= MAX_DEPTH)
    return {
      ...shell,
      muffle: undefined,
      variables: new Map(),
      process: startChild(shell.process, { ...parts, ...stateOf(shell) }),
    };
  giveUp({ ...shell }, parts.place, "its scripts call one another too deeply to follow");
  return undefined;
}
