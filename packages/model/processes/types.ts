import type { Runner } from "#languages/javascript/test-calls";
import type { Place } from "#sources/facts";
import type { Environment } from "./environment.js";

/** Anything that a committed file starts. */
export interface Process {
  kind: "job" | "step" | "script" | "task" | "service" | "stage" | "program";
  /** For people: `job test`, `script build of api`, `service worker`, `vitest`. */
  name: string;
  /** The line that starts it. */
  place: Place;
  /** The process that started it. */
  owner?: Process;
  children: Process[];
  /** What it runs itself. One with no code only starts its children. */
  code?: Code;
  environment: Environment;
  /** Its failure is known not to fail its owner. */
  ignored?: true;
}

export type Code =
  /** It certainly runs this file, and what that imports. */
  | { kind: "file"; file: string }
  | TestRun
  /** It possibly runs anything in this folder's unit, and in the units that that uses. */
  | { kind: "unknown"; folder: string; reason: string; mayTest?: true }
  /** An image or an action from elsewhere, which runs nothing of this repository. */
  | { kind: "foreign"; name: string };

export interface TestRun {
  kind: "tests";
  runner: Runner;
  /** No test outside this folder is run. */
  folder: string;
  /** If present, only files that match one of these are run. */
  paths?: readonly string[];
  /** The configuration that its command names. */
  config?: string;
}
