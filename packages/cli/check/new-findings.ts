import { append } from "#support/collections";
import type { Recorded } from "./stages.js";

/** The findings that no earlier one accounts for. One that has only moved is not among them. */
export function newFindings(
  now: readonly Recorded[],
  before: readonly Recorded[],
  isGone: (file: string) => boolean,
): Set<Recorded> {
  const isSameFile = (old: Recorded, found: Recorded): boolean =>
    old.problem.file === found.problem.file;
  // The surest matches are made first, so that it is the new one that is left over.
  const matchers: ((old: Recorded, found: Recorded) => boolean)[] = [
    (old, found) => isSameFile(old, found) && old.digest === found.digest,
    (old, found) => old.digest === found.digest,
    isSameFile,
    (old) => isGone(old.problem.file),
  ];
  const earlier = bySubject(before);
  const left = [...bySubject(now)].flatMap(([subject, current]) => {
    const unused = earlier.get(subject) ?? [];
    return matchers.reduce(
      (unmatched, matches) =>
        unmatched.filter((found) => {
          const index = unused.findIndex((old) => matches(old, found));
          if (index >= 0) unused.splice(index, 1);
          return index < 0;
        }),
      current,
    );
  });
  return new Set(left);
}

function bySubject(all: readonly Recorded[]): Map<string, Recorded[]> {
  const groups = new Map<string, Recorded[]>();
  for (const found of all) for (const subject of found.subjects) append(groups, subject, found);
  return groups;
}
