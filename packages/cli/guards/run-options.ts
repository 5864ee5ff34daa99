// The options of the commands that run tests.
import fs from "node:fs";
import path from "node:path";
import type { RunOptions } from "#guards/copy-runner";
import { InputError } from "#support/errors";
import { GUARD_RUNNERS, type GuardRunner } from "#tools/guard-run/runners";
import type { Invocation, Option } from "../command.js";

export function runOptionsWith(seconds: number): Record<string, Option> {
  return {
    runner: { type: "string", value: "NAME", help: "vitest, jest or node (default: detected)" },
    python: {
      type: "string",
      value: "PATH",
      help: "The interpreter for pytest (default: .venv, the active environment, python3)",
    },
    timeout: {
      type: "string",
      value: "SECONDS",
      help: `Limit for the whole run (default: ${seconds})`,
    },
    summary: { type: "string", value: "FILE", help: "Also add the report to FILE, as Markdown" },
  };
}

export function runOptionsOf(invocation: Invocation, seconds: number): RunOptions {
  return {
    runner: runnerOf(invocation),
    python: pythonOf(invocation),
    seconds: invocation.integer("timeout", 1) ?? seconds,
  };
}

function runnerOf(invocation: Invocation): GuardRunner | undefined {
  const given = invocation.string("runner");
  const runner = GUARD_RUNNERS.find((name) => name === given || `${name}:test` === given);
  if (given === undefined || runner) return runner;
  throw new InputError(`--runner must be one of ${GUARD_RUNNERS.join(", ")}, not "${given}".`);
}

/** A bare name is looked for on PATH. A link is kept, as it is what makes a virtual environment. */
function pythonOf(invocation: Invocation): string | undefined {
  const given = invocation.string("python");
  if (given === undefined || path.basename(given) === given) return given;
  const place = path.resolve(invocation.root, given);
  if (!fs.existsSync(place)) throw new InputError(`--python: there is no ${given}.`);
  return place;
}
