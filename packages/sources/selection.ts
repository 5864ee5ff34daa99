import type { Config } from "#config/types";
import { isNegation, pathMatcher } from "#support/globs";

const FIXTURES = /(?:^|\/)(?:fixtures|__fixtures__|testdata)\//;

/** Whether the configuration lets a file be read. */
export function selectionOf({ file: own, include, exclude }: Config): (file: string) => boolean {
  const isIncluded = pathMatcher(include);
  // With nothing excluded, a negation has nothing to take back.
  const isExcluded = pathMatcher(exclude.every(isNegation) ? [] : exclude);
  const isWantedFixture = pathMatcher(include.filter((pattern) => isInFixtures(`${pattern}/`)));
  return (file) =>
    file === own ||
    (isIncluded(file) && !isExcluded(file) && (!isInFixtures(file) || isWantedFixture(file)));
}

export function isInFixtures(path: string): boolean {
  return FIXTURES.test(path);
}
