// `--base` and `--staged`: which version of the project is judged, and against which others.
import { CHANGE_RULE, onlyRules, type Severities } from "#config/rules";
import type { Project } from "#model/registry/project";
import { blobsOfCommit, mergeBaseWith, parentsOfNextCommit, stagedBlobs } from "#sources/history";
import { InputError } from "#support/errors";
import { lazy } from "#support/lazy";
import type { Invocation, Option } from "../command.js";
import { newFindings } from "./new-findings.js";
import { inOrder, type Results, resultsOf } from "./results.js";

export const CHANGE_OPTIONS: Record<string, Option> = {
  base: {
    type: "string",
    value: "REF",
    help: "Report only what was brought since this branch left REF",
  },
  staged: { type: "boolean", help: "Check what git has staged, and report only what that brings" },
};
const WRITING_FLAGS = ["fix", "suppress-all", "prune-suppressions"];

export interface CheckedChange {
  /** The version that is judged. */
  project: Project;
  /** Each keeps its own last results, since a person may use both in turn. */
  topic: "branch" | "staged";
  commits: readonly string[];
  bases: () => readonly Project[];
  /** A hook has named the staged files, which must not hide what they break elsewhere. */
  ignoresPaths: boolean;
  /** A hook has named other files too, and so asks for all their findings. */
  showsOld: boolean;
}

/** Undefined if the whole project is meant. The project on disk must have been scanned. */
export function changeOf(invocation: Invocation): CheckedChange | undefined {
  const [ref, isStaged] = [invocation.string("base"), invocation.flag("staged")];
  if (ref === undefined && !isStaged) return undefined;
  const clash =
    ref !== undefined && isStaged ? "base" : WRITING_FLAGS.find((flag) => invocation.flag(flag));
  if (clash)
    throw new InputError(
      `--${clash} and --${isStaged ? "staged" : "base"} cannot be used together.`,
    );

  const { root, project: disk } = invocation;
  const commits = ref === undefined ? parentsOfNextCommit(root) : [mergeBaseWith(root, ref)];
  const trees = lazy(() => commits.map((commit) => blobsOfCommit(root, commit)));
  const bases = lazy(() => trees().map((blobs) => disk.at(blobs)));
  if (!isStaged)
    return { project: disk, topic: "branch", commits, bases, ignoresPaths: false, showsOld: false };
  const staged = stagedBlobs(root);
  const project = disk.at(staged);
  project.refresh();
  if (project.configError) throw project.configError;
  const isChanged = (file: string): boolean =>
    trees().length === 0 || trees().some((blobs) => blobs.get(file)?.id !== staged.get(file)?.id);
  const ignoresPaths = invocation.paths().every(isChanged);
  return { project, topic: "staged", commits, bases, ignoresPaths, showsOld: !ignoresPaths };
}

/** With the positions, in `found`, of those that were there before. */
export function resultsOfChange(
  { project, topic, commits, bases }: CheckedChange,
  severities: Severities,
): Promise<Results & { old: number[] }> {
  return project.recall(topic, [severities, commits], async () => {
    const results = await resultsOf(project, severities, "now");
    project.compareWith(bases());
    const { registry } = project;
    const { findingsOf } = await import("./stages.js");
    const left = findingsOf(registry, onlyRules(severities, [CHANGE_RULE]));
    const found = inOrder([...results.found, ...left]);
    const old = new Set<number>();
    // With nothing found, nothing has to be known of the past.
    for (const base of found.length > 0 ? bases() : []) {
      const before = await resultsOf(base, severities, "base");
      const brought = newFindings(found, before.found, (file) => !registry.has(file));
      for (const [index, each] of found.entries()) if (!brought.has(each)) old.add(index);
    }
    return { ...results, found, old: [...old] };
  });
}
