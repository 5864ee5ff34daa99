import fs from "node:fs";
import path from "node:path";
import type { Problem } from "#lint/report";
import type { Unchecked } from "#registry/types";
import { projectPath } from "#support/paths";
import { formatGithub } from "./github.js";
import { formatSarif } from "./sarif.js";

/**
 * The formats that CI systems read. They look files up from the top of the repository, so given
 * the project's `root`, paths are written from there.
 */
export function formatForCi(
  format: "sarif" | "github",
  problems: readonly Problem[],
  unchecked: readonly Unchecked[],
  root?: string,
): string {
  const prefix = root === undefined ? "" : placeInRepository(root);
  const locate = (file: string): string =>
    path.isAbsolute(file) || file === "" ? file : path.posix.join(prefix, file);
  return (format === "sarif" ? formatSarif : formatGithub)(problems, unchecked, locate);
}

function placeInRepository(root: string): string {
  for (let folder = root; ; folder = path.dirname(folder)) {
    if (fs.existsSync(path.join(folder, ".git"))) return projectPath(folder, root) ?? "";
    if (folder === path.dirname(folder)) return "";
  }
}
