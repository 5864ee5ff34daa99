import type { Config } from "#config/types";
import { pathMatcher } from "#support/globs";

const FIXTURE_FOLDERS = ["fixtures", "__fixtures__", "testdata"];

/** Whether the configuration lets a file be read. */
export function selectionOf({ file: own, include, exclude }: Config): (file: string) => boolean {
  const isIncluded = pathMatcher(include);
  const isExcluded = pathMatcher(exclude);
  const fixtures = new RegExp(`(?:^|/)(?:${FIXTURE_FOLDERS.join("|")})/`);
  const isWantedFixture = pathMatcher(include.filter((pattern) => fixtures.test(`${pattern}/`)));
  return (file) =>
    file === own ||
    (isIncluded(file) && !isExcluded(file) && (!fixtures.test(file) || isWantedFixture(file)));
}
