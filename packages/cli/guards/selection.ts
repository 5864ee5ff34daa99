// From the command line to the guards that it asks for.
import fs from "node:fs";
import path from "node:path";
import { affectedBy } from "#guards/affected";
import { adHocGuard, declaredGuards, type Guard } from "#guards/guard";
import type { Registry } from "#model/registry";
import type { Unchecked } from "#sources/facts";
import { changedSince, mergeBaseWith } from "#sources/history";
import { InputError } from "#support/errors";
import { projectPath } from "#support/paths";
import { isSelected } from "#tools/guard-run/protocol";
import type { Invocation } from "../command.js";
import { pathsNotRead } from "../not-read.js";

export interface Chosen {
  guards: Guard[];
  unchecked: Unchecked[];
  /** Whether there was any guard before `--changed` narrowed them. */
  anyFound: boolean;
  /** The test files that the summary speaks of. Undefined for an ad-hoc check. */
  covers?: (file: string) => boolean;
}

export function chooseGuards(invocation: Invocation, registry: Registry): Chosen {
  const isAdHoc = ["file", "target"].some((name) => invocation.string(name) !== undefined);
  if (isAdHoc) return { guards: [adHoc(invocation, registry)], unchecked: [], anyFound: true };
  if (["replace", "with"].some((name) => invocation.strings(name).length > 0)) {
    throw new InputError("--replace and --with need --file, --test and --target.");
  }
  const { root } = invocation;
  const covers = invocation.pathFilter();
  const name = invocation.string("test");
  const ref = invocation.string("changed");
  const { guards, unchecked } = declaredGuards(registry);
  const found = guards
    .filter(
      ({ file, subject }) =>
        covers(file) || ("target" in subject && covers(subject.target.tree.file)),
    )
    .filter(({ test }) => name === undefined || isSelected({ name, exact: false }, test, false));
  // A hook may pass nothing but a README, which is no reason to fail.
  const ofNoInterest = guards.length > 0 && !registry.filesMarked("script").some(covers);
  return {
    guards:
      ref === undefined
        ? found
        : found.filter(affectedBy(registry, changedSince(root, mergeBaseWith(root, ref)))),
    unchecked: [
      ...unchecked.filter(({ file }) => covers(file)),
      ...(invocation.positionals.length > 0 ? pathsNotRead(invocation, registry) : []),
    ],
    anyFound: found.length > 0 || ofNoInterest,
    covers,
  };
}

/** `FILE#PATH`, with the file as the project names it. */
export function targetFromRoot({ root }: Invocation, target: string): string {
  const index = target.indexOf("#", 1);
  if (index < 0) return target;
  return (
    (existingFile(root, target.slice(0, index)) ?? target.slice(0, index)) + target.slice(index)
  );
}

function adHoc(invocation: Invocation, registry: Registry): Guard {
  const [given, test, target] = ["file", "test", "target"].map((name) => invocation.string(name));
  if (!given || !test || !target) {
    throw new InputError("An undeclared test needs all of --file, --test and --target.");
  }
  if (invocation.positionals.length > 0 || invocation.string("changed") !== undefined) {
    throw new InputError("--file checks one test, so it takes no paths and no --changed.");
  }
  const [correct, defective] = [invocation.strings("replace"), invocation.strings("with")];
  if (correct.length !== defective.length) throw new InputError("Each --replace needs one --with.");
  const file = existingFile(invocation.root, given);
  if (file === undefined) throw new InputError(`${given} is not a file in ${invocation.root}.`);
  const replace = correct.map((text, index) => [text, defective[index] ?? ""] as const);
  return adHocGuard(registry, { file, test, target: targetFromRoot(invocation, target), replace });
}

function existingFile(root: string, given: string): string | undefined {
  const absolute = path.resolve(root, given);
  return fs.existsSync(absolute) ? projectPath(root, fs.realpathSync(absolute)) : undefined;
}
