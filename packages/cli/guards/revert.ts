// `guards --revert`: does the new test fail without the fix?
import type { RunOptions } from "#guards/copy-runner";
import { pastOf } from "#guards/past";
import { splitChange } from "#guards/revert/change";
import { checkReverted } from "#guards/revert/check";
import { InputError } from "#support/errors";
import { counted } from "#support/wording";
import { isSelected } from "#tools/guard-run/protocol";
import type { ExitStatus, Invocation } from "../command.js";
import { printGuards } from "./report.js";

const OTHER_WAYS = ["changed", "file", "target", "replace", "with", "list-variants"];

export async function checkRevert(
  invocation: Invocation,
  ref: string,
  options: RunOptions,
): Promise<ExitStatus> {
  const clash = OTHER_WAYS.find((name) => invocation.string(name) !== undefined);
  if (clash) throw new InputError(`--revert and --${clash} cannot be used together.`);
  const registry = await invocation.registry();
  const past = pastOf(invocation.project, ref);
  const change = splitChange(registry, past);
  const [covers, name] = [invocation.pathFilter(), invocation.string("test")];
  const tests = change.tests.filter(
    ({ file, test }) =>
      covers(file) && (name === undefined || isSelected({ name, exact: false }, test, false)),
  );
  if (name !== undefined && tests.length === 0)
    throw new InputError(`No test named "${name}" is new or edited since ${ref}.`);
  const unchecked = change.unchecked.filter(({ file }) => covers(file));
  const report = { unchecked, undeclared: undefined, listUndeclared: false, oneSuffices: true };
  if (tests.length === 0 || change.product.length === 0) {
    const lack = tests.length === 0 ? "no new or edited test" : "no product edit";
    const note = `The change since ${ref} has ${lack}, so there is nothing to check.`;
    return printGuards(invocation, { ...report, guards: [], note });
  }
  invocation.warn(`Running ${counted(tests.length, "test")} with and without the change.`);
  const guards = await checkReverted(registry, past, { ...change, tests }, options);
  return printGuards(invocation, { ...report, guards });
}
