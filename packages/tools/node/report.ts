// What is peculiar to node:test's JUnit report.
import path from "node:path";

/**
 * Whether node:test wrote a test case. Up to Node 22 its `classname` is always `test`. Later it is
 * the titles of its suites joined by dots, and `file` is an absolute path.
 */
export function isNodeTestCase(
  { classname, file = "" }: Partial<Record<string, string>>,
  suites: readonly string[],
  isFileName: (name: string) => boolean,
): boolean {
  if (classname === "test") return true;
  if (classname !== suites.join(".")) return false;
  // Other runners name both a file's one suite and its cases' class after that file.
  const mayBeFile = suites.length === 1 && isFileName(classname);
  return !mayBeFile || (file !== classname && path.win32.isAbsolute(file));
}

/** It escapes a quotation mark twice. */
export function unescapeQuotes(text: string): string {
  return text.replaceAll("&quot;", '"');
}
