import type { Runner } from "#languages/javascript/test-calls";
import type { Place } from "#sources/facts";
import type { Environment } from "./environment.js";

/** One command that runs tests, or may. */
export interface Run {
  /** Unknown if the command could not be followed. */
  runner?: Runner;
  /** No test outside this folder is run. */
  folder: string;
  /** If present, only files that match one of these are run. */
  paths?: readonly string[];
  environment: Environment;
  /** The step, or the job's line, that leads to it. */
  at: Place;
  /** It names its own configuration or project, so it probably runs only some of the tests. */
  isSpecial?: boolean;
  /** Nothing suggests that it runs tests, so it counts only where it supplies a gate's key. */
  doubtful?: true;
}
