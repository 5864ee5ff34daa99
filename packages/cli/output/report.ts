import fs from "node:fs";
import path from "node:path";
import type { Problem } from "#lint/report";
import type { Unchecked } from "#sources/facts";
import { repositoryOf } from "#sources/find-root";
import { causeOf, InputError } from "#support/errors";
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
  markdown?(): string;
}

export function printReport(invocation: Invocation, report: Report): void {
  const { format, root } = invocation;
  let text: string;
  if (format === "sarif" || format === "github")
    text = formatForCi(format, report.findings ?? [], report.unchecked ?? [], root);
  else if (format === "json") text = JSON.stringify(report.json(), undefined, 2);
  else text = format === "markdown" && report.markdown ? report.markdown() : report.text();
  if (text !== "") invocation.print(text);
  const summary = invocation.string("summary");
  if (summary !== undefined && report.markdown) addTo(summary, report.markdown());
}

function addTo(file: string, markdown: string): void {
  try {
    fs.appendFileSync(file, `\n${markdown}\n`);
  } catch (error) {
    throw new InputError(`--summary ${file}: it cannot be written (${causeOf(error)}).`);
  }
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
  const prefix = (root && projectPath(repositoryOf(root) ?? root, root)) ?? "";
  const locate = (file: string): string =>
    path.isAbsolute(file) || file === "" ? file : path.posix.join(prefix, file);
  return (format === "sarif" ? formatSarif : formatGithub)(problems, unchecked, locate);
}
