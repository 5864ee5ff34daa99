// Why nothing takes a test file, in words for a message or a listing.
import type { Process } from "#model/processes/types";
import type { Registry } from "#model/registry";
import { canRun, testFileOf } from "#model/tests/files";
import type { TestReach } from "#model/tests/reach";
import { at, type Place } from "#sources/facts";
import { fileIn, isWithin } from "#support/paths";
import { TEST_RUNNERS, testRunner } from "#tools/all";
import { workspaceOf } from "#tools/npm/members";
import { dependenciesOf, packageOf } from "#tools/npm/packages";
import { packageAround } from "#tools/npm/workspaces";

export interface Unrun {
  cause: "excluded" | "folder" | "pattern" | "arguments" | "shellGlob" | "noScript" | "noRunner";
  /** A clause. It does not name the file, so that files with one cause can be listed together. */
  why: string;
  place?: Place;
}

const LONGEST_PATTERN = 120;

export function whyUnrun(
  registry: Registry,
  file: string,
  { nearest }: Extract<TestReach, { by: "nothing" }>,
): Unrun {
  const owner = packageOf(registry, file);
  const homes = [owner?.folder, owner && workspaceOf(registry, owner)?.folder].filter(
    (each) => each !== undefined,
  );
  const isOwn = ({ code }: Process): boolean =>
    code?.kind === "tests" &&
    (code.runner === "pytest" ? isWithin(code.cwd ?? "", file) : homes.includes(code.folder));
  if (
    nearest &&
    (nearest.verdict.is === "excluded" || nearest.verdict.cause !== "folder" || isOwn(nearest.run))
  ) {
    const { run, verdict } = nearest;
    const runner =
      testRunner(run.code?.kind === "tests" ? run.code.runner : undefined)?.title ?? run.name;
    const { text, place = run.place } = verdict.by;
    const shown = text.length > LONGEST_PATTERN ? `${text.slice(0, LONGEST_PATTERN)}…` : text;
    const cause = verdict.is === "excluded" ? "excluded" : verdict.cause;
    const why = {
      excluded: `${at(place)} excludes ${shown}`,
      folder: `${runner} looks only in ${shown || "its projects"} (${at(place)})`,
      pattern: `${runner} takes only ${shown}${verdict.by.place ? "" : " by default"} (${at(place)})`,
      arguments: `${runner} is given only ${shown} (${at(place)})`,
      shellGlob: `the shell expands ${shown} before ${runner} sees it, and takes ** for one folder (${at(place)})`,
    }[cause];
    return { cause, why, place };
  }
  if (registry.hasMark(file, "python"))
    return { cause: "noRunner", why: "no job, script or configuration starts pytest on it" };
  const installed = homes
    .flatMap((folder) => packageAround(registry, folder) ?? [])
    .flatMap(dependenciesOf);
  const runner = TEST_RUNNERS.find(
    ({ runner, packages }) =>
      packages?.some((name) => installed.includes(name)) &&
      canRun(runner, testFileOf(registry, file)),
  );
  const manifest = fileIn(owner?.folder ?? "", "package.json");
  return runner
    ? {
        cause: "noScript",
        why: `no script of ${manifest} and no CI step starts ${runner.title} on it`,
      }
    : { cause: "noRunner", why: `${owner ? manifest : "the project"} has no runner for it` };
}
