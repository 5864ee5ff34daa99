import { parseXml, XmlElement, XmlError } from "@rgrove/parse-xml";
import { InputError } from "#support/errors";
import { REASON_ANNOTATION, splitTitle } from "#test/skip-reason";
import { isNodeTestCase, unescapeQuotes } from "../node/report.js";
import { pytestResult } from "../pytest/report.js";
import type { TestReport, TestResult } from "./types.js";

const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|vue|svelte|feature)$/;
const SKIP_PROPERTIES = [REASON_ANNOTATION, "fixme"];
const SKIP_STATUS = /^(?:skip(?:ped)?|pending|disabled|notrun)$/i;
// Runners copy a test's output into the report, colour codes included, which XML forbids.
// eslint-disable-next-line no-control-regex -- a colour code starts with the escape character
const COLOUR = /(?:\x1b|&#(?:x1b|27);)\[[\d;]*m/gi;
const FORBIDDEN =
  // eslint-disable-next-line no-control-regex -- these are the characters to remove
  /[\0-\b\v\f\x0e-\x1f\ufffe\uffff]|&#(?:x0*(?:1[\da-f]|[0-8bcef])|0*(?:[0-8]|1[124-9]|2\d|3[01]));/gi;

export function readJunit(text: string): TestReport {
  const root = parse(text);
  if (!root || !isSuite(root)) {
    throw new InputError(`it is not a JUnit report: its root element is <${root?.name ?? ""}>`);
  }
  const contents: Required<TestReport> = { tests: [], suitesThatRan: [], gaps: [] };
  let runs = 0;

  function visit(suite: XmlElement, outer: XmlElement[]): void {
    const suites = suite.name === "testsuite" ? [...outer, suite] : outer;
    const first = contents.tests.length;
    const run = runs++;
    for (const child of elementsOf(suite)) {
      if (isSuite(child)) visit(child, suites);
      if (child.name !== "testcase") continue;
      const test = readCase(child, suites);
      const suiteIsFile = test.file !== undefined && !isFromNode(child, suites);
      contents.tests.push({ ...test, run: suiteIsFile ? run : undefined });
    }
    const within = contents.tests.slice(first);
    const ran = within.filter((test) => test.outcome === "ran");
    const [example] = ran;
    if (example) contents.suitesThatRan.push({ ...example, titles: suiteTitles(suites) });
    const [counted, listed] = [Number(suite.attributes.skipped), within.length - ran.length];
    if (counted > listed) {
      contents.gaps = [
        `it counts ${counted} skipped but lists ${listed}; have the reporter list them`,
      ];
    }
  }

  visit(root, []);
  return contents;
}

function parse(text: string): XmlElement | null {
  try {
    return parseXml(text.replace(COLOUR, "").replace(FORBIDDEN, ""), {
      ignoreUndefinedEntities: true,
    }).root;
  } catch (error) {
    if (error instanceof RangeError) throw new InputError("its elements are nested too deeply");
    if (!(error instanceof XmlError)) throw error;
    // The lines after the first quote the report, which may hold a test's output.
    throw new InputError(
      `it is cut off or is not valid XML: ${error.message.split("\n")[0] ?? ""}`,
    );
  }
}

function readCase(element: XmlElement, suites: XmlElement[]): TestResult {
  const { name = "", classname = "", file, line, status = "" } = element.attributes;
  const skipped = elementsOf(element, "skipped")[0];
  if (suites.some((suite) => suite.attributes.name === "pytest"))
    return pytestResult(name, classname, skipped && { ...skipped.attributes, text: skipped.text });
  const isSkipped = skipped !== undefined || SKIP_STATUS.test(status);
  const { title, reason } = isSkipped ? splitTitle(name) : { title: name, reason: undefined };
  const isNodes = isFromNode(element, suites);
  const group = isSkipped ? splitTitle(classname).title : classname;
  const files = [classname, ...suites.map((suite) => suite.attributes.name ?? "")];
  const test = {
    titles: titlesOf(unescapeQuotes(title), isNodes ? "" : group, suites),
    file:
      file ??
      suites.findLast((suite) => suite.attributes.file)?.attributes.file ??
      // In node:test, a suite that is named after a file is still only a title.
      (isNodes ? undefined : files.find((each) => SOURCE_FILE.test(each))),
    line: Number(line) || undefined,
  };
  if (!isSkipped) return { ...test, outcome: "ran" };
  return {
    ...test,
    outcome: skipped?.attributes.type === "todo" ? "todo" : "skipped",
    reason: reason ?? reasonOf(element, skipped),
  };
}

/** Each reporter uses `classname` in its own way. */
function titlesOf(title: string, classname: string, suites: XmlElement[]): string[] {
  if (SOURCE_FILE.test(classname)) return [title];
  if (classname === "") return [...suiteTitles(suites), title];
  const repeatsTitle = title === classname || title.endsWith(` ${classname}`);
  return repeatsTitle ? [title] : [classname, title];
}

function isFromNode({ attributes }: XmlElement, suites: XmlElement[]): boolean {
  const names = suites.map((suite) => suite.attributes.name ?? "");
  return isNodeTestCase(attributes, names, (name) => SOURCE_FILE.test(name));
}

function suiteTitles(suites: XmlElement[]): string[] {
  return suites
    .map((suite) => unescapeQuotes(suite.attributes.name ?? ""))
    .filter((name) => name !== "" && name !== "Mocha Tests");
}

function reasonOf(element: XmlElement, skipped: XmlElement | undefined): string | undefined {
  const properties = elementsOf(element, "properties")
    .flatMap((list) => elementsOf(list, "property"))
    .filter((property) => SKIP_PROPERTIES.includes(property.attributes.name ?? ""))
    .map((property) => property.attributes.value ?? property.text);
  // node:test writes "true" for a skip with no reason.
  const reason = [skipped?.attributes.message, skipped?.text, ...properties].find(
    (text) => text?.trim() && text !== "true",
  );
  return reason && unescapeQuotes(reason);
}

function isSuite({ name }: XmlElement): boolean {
  return name === "testsuites" || name === "testsuite";
}

function elementsOf(parent: XmlElement, name?: string): XmlElement[] {
  return parent.children
    .filter((child) => child instanceof XmlElement)
    .filter((child) => name === undefined || child.name === name);
}
