import fs from "node:fs";
import path from "node:path";
import { remember } from "#support/collections";
import { causeOf, codeOf, InputError } from "#support/errors";
import { projectPath } from "#support/paths";
import type { LoadedReport } from "#tools/reports/types";
import { parseReport } from "./parse-report.js";
import { isAbsolute } from "./same-file.js";

/** Reads a report, and names its test files as the project does wherever they can be found. */
export function loadReport(root: string, file: string): LoadedReport {
  const contents = parseReport(readBytes(file));
  const located = new Map<string, string>();
  for (const test of [...contents.tests, ...(contents.suitesThatRan ?? [])]) {
    const written = test.file;
    if (written) test.file = remember(located, written, () => locate(root, file, written));
  }
  return { ...contents, file: projectPath(root, file) ?? file };
}

function readBytes(file: string): Buffer {
  try {
    return fs.readFileSync(file);
  } catch (error) {
    if (codeOf(error) === "EISDIR") throw new InputError("it is a folder; name the reports in it");
    throw new InputError(`it cannot be read (${causeOf(error)})`);
  }
}

/** A report may come from another machine and system, or from one package of a workspace. */
function locate(root: string, report: string, written: string): string {
  const file = path.posix.normalize(written.replace(/^file:\/\//, "").replaceAll("\\", "/"));
  const candidates: string[] = [];
  if (isAbsolute(file)) {
    const parts = file.split("/");
    for (let start = 1; start < parts.length; start++) {
      candidates.push(path.join(root, ...parts.slice(start)));
    }
  } else {
    let folder = path.dirname(report);
    for (; projectPath(root, folder); folder = path.dirname(folder)) {
      candidates.push(path.join(folder, file));
    }
    candidates.push(path.join(root, file));
  }
  const inRoot = path.isAbsolute(file) ? projectPath(root, file) : undefined;
  const found = candidates.find((candidate) => fs.existsSync(candidate));
  return inRoot ?? (found && projectPath(root, found)) ?? file;
}
