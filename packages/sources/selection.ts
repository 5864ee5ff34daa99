import type { Config } from "#config/types";
import { isNegation, pathMatcher } from "#support/globs";

const FIXTURE_FOLDERS = ["fixtures", "__fixtures__", "testdata"];

/** Whether the configuration lets a file be read. */
export function selectionOf({ file: own, include, exclude }: Config): (file: string) => boolean {
  const isIncluded = pathMatcher(include);
  // With nothing excluded, a negation has nothing to take back.
  const isExcluded = pathMatcher(exclude.every(isNegation) ? [] : exclude);
  const fixtures = new RegExp(`(?:^|/)(?:${FIXTURE_FOLDERS.join("|")})/`);
  const isWantedFixture = pathMatcher(include.filter((pattern) => fixtures.test(`${pattern}/`)));
  return (file) =>
    file === own ||
    (isIncluded(file) && !isExcluded(file) && (!fixtures.test(file) || isWantedFixture(file)));
}
