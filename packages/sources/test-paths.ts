const TEST_PATH =
  /(?:^|\/)(?:(?:[\w.]+[-_])?tests?|__tests__|__mocks__|specs?|e2e|cypress|testing|evals?|test[-_](?:utils?|helpers?|support))\/|[._-](?:tests?|specs?|e2e|cy|eval|bench)\.[^/]+$|(?:^|\/)(?:(?:vitest|jest|tests?)[.-]setup|setup[-.]?[tT]ests?|test)\.[^/]+$/;

const PYTHON_TEST = /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests)\.py$/;

/** Whether a path is, by the usual conventions, that of a test or of code that supports tests. */
export function isTestPath(file: string): boolean {
  return TEST_PATH.test(file) || PYTHON_TEST.test(file) || /(?:^|\/)conftest\.py$/.test(file);
}

/** A file of tests, which nothing imports, unlike the code that supports them. */
export function isTestFile(file: string): boolean {
  return /\.(?:test|spec)\.[^/]+$/.test(file) || PYTHON_TEST.test(file);
}

/** More loosely: `base-test.ts` is as likely to be a fixture that tests import. */
export function isNamedAsTest(file: string): boolean {
  return /[._-](?:test|spec|cy)\.[^/]+$/.test(file) || PYTHON_TEST.test(file);
}

/** A tool's configuration, which the tool loads and the product does not. */
export function isToolConfig(file: string): boolean {
  return /(?:\.config|rc)\.[^/]+$/.test(file);
}

/** In a project that is there to be copied, shown or worked on by a test. Its own tests are not meant to run here. */
export function isSpecimen(file: string): boolean {
  return /(?:^|\/)_*(?:\w+[-_])?(?:examples?|samples?|templates?|starters?|fixtures?|testdata|vendor|third[-_]party)_*\//.test(
    file,
  );
}
