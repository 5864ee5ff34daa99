import { Lines } from "#support/lines";
import type { YamlNode } from "../yaml/nodes.js";
import { readAction, readWorkflow } from "./github-jobs.js";
import { readGitLab } from "./gitlab-jobs.js";
import type { CiFacts } from "./types.js";

export function isWorkflow(file: string): boolean {
  return /^\.github\/workflows\/[^/]+\.ya?ml$/.test(file);
}

/** The jobs of a GitHub workflow or action. Any other file is taken for part of a GitLab pipeline. */
export function readCiJobs(
  file: string,
  text: string,
  documents: readonly YamlNode[],
): CiFacts | undefined {
  // GitLab puts a `spec` document first.
  const document = documents.findLast(({ kind }) => kind === "map");
  if (!document) return undefined;
  const lines = new Lines(text);
  if (isWorkflow(file)) return readWorkflow(lines, document);
  if (/(?:^|\/)action\.ya?ml$/.test(file)) return readAction(lines, document);
  return readGitLab(lines, document);
}
