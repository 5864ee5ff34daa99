import { expect } from "vitest";
import { Project } from "#model/registry/project";
import { blobsOfCommit } from "#sources/history";
import { Lines } from "#support/lines";
import { committedProject } from "./git.js";
import { createProject, type Files } from "./project.js";

/** The registry of a project that lasts until the test ends. */
export function registryOf(files: Files | string) {
  const project = new Project(createProject(files).root, { cache: false });
  const { registry } = project;
  if (project.configError) throw project.configError;
  return registry;
}

/** The registry of a committed project with a change on top, compared with that commit. */
export function registryAfter(before: Files, change: Files) {
  const { root, write } = committedProject(before);
  write(change);
  const project = new Project(root, { cache: false });
  project.refresh();
  project.compareWith([project.at(blobsOfCommit(root, "HEAD"))]);
  return project.registry;
}

/** Runs a check on every file. Each finding gains its `file`, `line` and the `text` that it covers. */
export function findingsOf(check, files: Files | string) {
  const registry = registryOf(files);
  return registry.files.flatMap((file) =>
    check(registry, file).map((finding) => {
      // As ESLint's next run will read it from the cache.
      const kept = { ...finding, related: undefined };
      expect(JSON.parse(JSON.stringify(kept))).toEqual(kept);
      const lines = new Lines(registry.text(file));
      const text = lines.text.slice(finding.start, finding.end);
      return { ...finding, file, line: lines.lineAt(finding.start), text };
    }),
  );
}
