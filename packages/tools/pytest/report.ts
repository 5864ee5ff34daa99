// What is particular to the JUnit report that pytest writes.
import type { TestResult } from "../reports/types.js";

interface Skipped {
  type?: string;
  message?: string;
  text: string;
}

/** `classname` is the module's dotted name, and then the classes that hold the test. */
export function pytestResult(
  name: string,
  classname: string,
  skipped: Skipped | undefined,
): TestResult {
  // A module that is skipped whole has its own name in the test's place.
  const parts = (classname === "" ? name : classname).split(".");
  const firstClass = parts.findIndex(
    (part, index) => index > 0 && /^_?[A-Z]/.test(part) && /test/i.test(parts[index - 1] ?? ""),
  );
  const classes = firstClass < 0 ? [] : parts.splice(firstClass);
  const test = { titles: [...classes, name], file: `${parts.join("/")}.py` };
  // An expected failure did run.
  if (!skipped || skipped.type === "pytest.xfail") return { ...test, outcome: "ran" };
  const whole = /["']Skipped: (.*)["']\)$/s.exec(skipped.text)?.[1];
  const reason = (whole ?? skipped.message)?.replace(/^(?:Skipped|unconditional skip)$/, "");
  const [, file = "", line] = /^(.+?\.py):(\d+):/.exec(skipped.text) ?? [];
  return {
    ...test,
    outcome: "skipped",
    reason: reason === "" ? undefined : reason,
    line: file.endsWith(test.file) ? Number(line) : undefined,
  };
}
