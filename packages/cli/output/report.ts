import path from "node:path";
import type { Problem } from "#lint/report";
import type { Unchecked } from "#sources/facts";
import { repositoryOf } from "#sources/find-root";
import { projectPath } from "#support/paths";
import type { Invocation } from "../command.js";
import { formatGithub } from "./github.js";
import { formatSarif } from "./sarif.js";

/** What a command found. Only the format that was asked for is worked out. */
export interface Report {
  findings?: readonly Problem[];
  unchecked?: readonly Unchecked[];
  json(): object;
  /** For people. */
  text(): string;
}

export function printReport(invocation: Invocation, report: Report): void {
  const text = formatted(invocation, report);
  if (text !== "") invocation.print(text);
}

function formatted({ format, root }: Invocation, report: Report): string {
  if (format === "sarif" || format === "github") {
    return formatForCi(format, report.findings ?? [], report.unchecked ?? [], root);
  }
  return format === "json" ? JSON.stringify(report.json(), undefined, 2) : report.text();
}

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
  return projectPath(repositoryOf(root) ?? root, root) ?? "";
}
