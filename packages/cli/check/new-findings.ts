import { append } from "#support/collections";
import type { Found } from "./results.js";

/** The findings that no earlier one accounts for. One that has only moved is not among them. */
export function newFindings(
  now: readonly Found[],
  before: readonly Found[],
  isGone: (file: string) => boolean,
): Set<Found> {
  const isSameFile = (old: Found, found: Found): boolean => old.problem.file === found.problem.file;
  // The surest matches are made first, so that it is the new one that is left over.
  const matchers: ((old: Found, found: Found) => boolean)[] = [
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

function bySubject(all: readonly Found[]): Map<string, Found[]> {
  const groups = new Map<string, Found[]>();
  for (const found of all) for (const subject of found.subjects) append(groups, subject, found);
  return groups;
}
