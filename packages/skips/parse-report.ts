import { isUtf8 } from "node:buffer";
import { getDotPath, isValiError } from "valibot";
import { InputError } from "#support/errors";
import { decode, isGarbled } from "#support/text";
import { listOf } from "#support/wording";
import { JSON_REPORTS } from "#tools/reports/json-reports";
import { readJunit } from "#tools/reports/junit";
import type { TestReport, TestResult } from "#tools/reports/types";

const RUNNERS = JSON_REPORTS.flatMap(({ runners }) => runners);
const KNOWN = `JUnit XML or a JSON report of ${listOf(RUNNERS, "or")}`;

/** Tells the format by the content. Throws an `InputError` that says what is wrong with "it". */
export function parseReport(bytes: Buffer): TestReport {
  const text = decode(bytes).trim();
  if (text === "") throw new InputError("it is empty");
  if (!/^[<{]/.test(text)) {
    throw new InputError(
      `it is not ${KNOWN}. If it is redirected output, have the runner write the file itself`,
    );
  }
  const contents = text.startsWith("<") ? readJunit(text) : readJson(text);
  if (contents.tests.length === 0) throw new InputError(contents.gaps[0] ?? "it holds no test");
  const isMisread = ({ outcome, titles, reason = "" }: TestResult): boolean =>
    outcome !== "ran" && [...titles, reason].some(isGarbled);
  if (contents.tests.some(isMisread) && !isUtf8(bytes))
    throw new InputError("a skipped test's title or reason is not UTF-8; save the report as UTF-8");
  return contents;
}

function readJson(text: string): TestReport {
  let json: object;
  try {
    json = JSON.parse(text) as object;
  } catch {
    // The parser's message quotes the report, which may hold a test's output.
    throw new InputError("it is cut off or is not valid JSON");
  }
  const format = JSON_REPORTS.find(({ field }) => field in json);
  if (!format) throw new InputError(`it is not ${KNOWN}`);
  try {
    return format.read(json);
  } catch (error) {
    if (error instanceof RangeError) throw new InputError("its suites are nested too deeply");
    if (!isValiError(error)) throw error;
    const field = getDotPath(error.issues[0]) ?? format.field;
    throw new InputError(
      `its ${field} is missing or is not what ${listOf(format.runners, "or")} writes`,
    );
  }
}
