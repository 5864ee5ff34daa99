import { checkGuards } from "#guards/check";
import { listVariants } from "#guards/guard";
import { undeclaredTests } from "#guards/undeclared";
import { counted } from "#support/wording";
import type { Command, ExitStatus, Invocation } from "../command.js";
import { printGuards } from "../guards/report.js";
import { checkRevert } from "../guards/revert.js";
import { runOptionsOf, runOptionsWith } from "../guards/run-options.js";
import { chooseGuards, targetFromRoot } from "../guards/selection.js";
import { progressLine, variantsAsText } from "../guards/text.js";
import { printReport } from "../output/report.js";

const DEFAULT_SECONDS = 900;

export default {
  usage: "[paths]",
  formats: ["text", "json", "sarif", "github", "markdown"],
  options: {
    test: { type: "string", value: "NAME", help: 'Only the test of this name: "suite > name"' },
    changed: {
      type: "string",
      value: "REF",
      bare: "HEAD",
      help: "Only guards that a change since REF can affect (default: HEAD)",
    },
    revert: {
      type: "string",
      value: "REF",
      help: "Run the tests that are new since REF against the code as it was there",
    },
    undeclared: { type: "boolean", help: "List the refusal tests that declare no guard" },
    "allow-none": { type: "boolean", help: "Pass when there is no guard at all" },
    ...runOptionsWith(DEFAULT_SECONDS),
    concurrency: { type: "string", value: "N", help: "Test files to check at once (default: 1)" },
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
    const [target, ref] = [invocation.string("list-variants"), invocation.string("revert")];
    if (ref !== undefined)
      return checkRevert(invocation, ref, runOptionsOf(invocation, DEFAULT_SECONDS));
    return target === undefined ? check(invocation) : list(invocation, target);
  },
} satisfies Command;

async function check(invocation: Invocation): Promise<ExitStatus> {
  const settings = {
    ...runOptionsOf(invocation, DEFAULT_SECONDS),
    concurrency: invocation.integer("concurrency", 1) ?? 1,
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
  return printGuards(invocation, { guards: results, unchecked, undeclared, listUndeclared });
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
