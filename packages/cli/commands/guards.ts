import fs from "node:fs";
import path from "node:path";
import { checkGuards } from "#guards/check";
import { listVariants } from "#guards/guard";
import { undeclaredTests } from "#guards/undeclared";
import { InputError } from "#support/errors";
import { counted } from "#support/wording";
import { GUARD_RUNNERS, type GuardRunner } from "#tools/guard-run/runners";
import type { Command, ExitStatus, Invocation } from "../command.js";
import { asProblems, guardsAsJson, statusOf } from "../guards/report.js";
import { chooseGuards, targetFromRoot } from "../guards/selection.js";
import { guardsAsText, progressLine, variantsAsText } from "../guards/text.js";
import { printReport } from "../output/report.js";

const DEFAULT_SECONDS = 900;

export default {
  usage: "[paths]",
  formats: ["text", "json", "sarif", "github"],
  options: {
    test: { type: "string", value: "NAME", help: 'Only the test of this name: "suite > name"' },
    changed: {
      type: "string",
      value: "REF",
      bare: "HEAD",
      help: "Only guards that a change since REF can affect (default: HEAD)",
    },
    undeclared: { type: "boolean", help: "List the refusal tests that declare no guard" },
    "allow-none": { type: "boolean", help: "Pass when there is no guard at all" },
    runner: { type: "string", value: "NAME", help: "vitest, jest or node (default: detected)" },
    python: {
      type: "string",
      value: "PATH",
      help: "The interpreter for pytest (default: .venv, the active environment, python3)",
    },
    concurrency: { type: "string", value: "N", help: "Test files to check at once (default: 1)" },
    timeout: {
      type: "string",
      value: "SECONDS",
      help: `Limit for the whole run (default: ${DEFAULT_SECONDS})`,
    },
    file: { type: "string", value: "FILE", help: "Check an undeclared test in this file" },
    target: { type: "string", value: "FILE#PATH", help: "The function that it guards" },
    replace: { type: "string", multiple: true, value: "CORRECT", help: "Text in that function" },
    with: { type: "string", multiple: true, value: "DEFECTIVE", help: "The defect to put there" },
    "list-variants": {
      type: "string",
      value: "FILE#PATH",
      help: "Show a function's generated variants, and run nothing",
    },
  },
  run(invocation) {
    const target = invocation.string("list-variants");
    return target === undefined ? check(invocation) : list(invocation, target);
  },
} satisfies Command;

async function check(invocation: Invocation): Promise<ExitStatus> {
  const settings = {
    runner: runnerOf(invocation),
    python: pythonOf(invocation),
    concurrency: invocation.integer("concurrency", 1) ?? 1,
    seconds: invocation.integer("timeout", 1) ?? DEFAULT_SECONDS,
  };
  const registry = await invocation.registry();
  const { guards, unchecked, anyFound, covers } = chooseGuards(invocation, registry);
  let done = 0;
  if (guards.length > 0) invocation.warn(`Checking ${counted(guards.length, "guard")}.`);
  const [results, undeclared] = await Promise.all([
    checkGuards(registry, guards, {
      ...settings,
      onResult(result) {
        if (guards.length > 1) invocation.warn(progressLine(result, ++done, guards.length));
      },
    }),
    covers && undeclaredTests(registry, covers),
  ]);
  if (!anyFound && unchecked.length === 0 && !invocation.flag("allow-none")) {
    const reason = "no guard was found, so nothing was checked (--allow-none accepts that)";
    unchecked.push({ file: "", reason });
  }
  const listUndeclared = invocation.flag("undeclared");
  const report = { guards: results, unchecked, undeclared, listUndeclared };
  printReport(invocation, {
    findings: asProblems(report),
    unchecked,
    json: () => guardsAsJson(report),
    text: () => guardsAsText(report, invocation.colours),
  });
  return statusOf(report);
}

async function list(invocation: Invocation, given: string): Promise<ExitStatus> {
  const target = targetFromRoot(invocation, given);
  const variants = listVariants(await invocation.registry(), target);
  printReport(invocation, {
    json: () => ({ target, variants }),
    text: () => variantsAsText(variants, invocation.colours),
  });
  return 0;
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
