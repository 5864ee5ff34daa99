import type { Registry } from "#model/registry";
import type { Project } from "#model/registry/project";
import { type Blobs, blobsOfCommit, changedSince, mergeBaseWith } from "#sources/history";

/** The project where this branch left `ref`. */
export interface Past {
  ref: string;
  registry: Registry;
  blobs: Blobs;
  /** The files that differ from it. */
  changed: ReadonlySet<string>;
}

export function pastOf(project: Project, ref: string): Past {
  const commit = mergeBaseWith(project.root, ref);
  const blobs = blobsOfCommit(project.root, commit);
  const changed = changedSince(project.root, commit);
  return { ref, blobs, registry: project.at(blobs).registry, changed };
}
