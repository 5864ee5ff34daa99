const TEST_PATH =
  /(?:^|\/)(?:(?:[\w.]+[-_])?tests?|__tests__|__mocks__|specs?|e2e|cypress|testing|evals?|test[-_](?:utils?|helpers?|support))\/|[._-](?:tests?|specs?|e2e|cy|eval|bench)\.[^/]+$|(?:^|\/)(?:(?:vitest|jest|tests?)[.-]setup|setup[-.]?[tT]ests?|test)\.[^/]+$/;

/** Whether a path is, by the usual conventions, that of a test or of code that supports tests. */
export function isTestPath(file: string): boolean {
  return TEST_PATH.test(file);
}
