import { describe, expect, test } from "vitest";
import { parseReport } from "#skips/parse-report";
import { InputError } from "#support/errors";

const parse = (report) =>
  parseReport(Buffer.from(typeof report === "string" ? report : JSON.stringify(report)));
const junit = (cases) => `<testsuites>${cases}</testsuites>`;

describe("JUnit", () => {
  test.each([
    ['<skipped message="no GPU"/>', "no GPU"],
    ["<skipped>no GPU</skipped>", "no GPU"],
    ['<skipped message=""><![CDATA[no <GPU>]]></skipped>', "no <GPU>"],
    ['<properties><property name="fixme" value="no GPU"/></properties><skipped/>', "no GPU"],
    ['<properties><property name="issue" value="no GPU"/></properties><skipped/>', undefined],
    ["<system-out>no GPU</system-out><skipped/>", undefined],
    ['<skipped message="true"/>', undefined],
  ])("finds the reason in %s", (content, reason) => {
    const { tests } = parse(junit(`<testcase name="a">${content}</testcase>`));
    expect(tests).toMatchObject([{ outcome: "skipped", reason }]);
  });

  test("takes a failed test to have run, and reads a skip from a status", () => {
    const cases = '<testcase name="a"><failure/></testcase><testcase name="b" status="notrun"/>';
    expect(parse(junit(cases)).tests.map(({ outcome }) => outcome)).toEqual(["ran", "skipped"]);
  });

  test("splits the reason from a title that is repeated as the class", () => {
    const name = "shop pays [skipped: no key (a: [1])]";
    const { tests } = parse(
      junit(`<testcase classname="${name}" name="${name}"><skipped/></testcase>`),
    );
    expect(tests).toMatchObject([{ titles: ["shop pays"], reason: "no key (a: [1])" }]);
  });

  test("survives colour codes in a test's output", () => {
    const failure = "<failure>\x1b[31mred&#x1B;[0m&#27;&#10;</failure>";
    expect(parse(junit(`<testcase name="a">${failure}</testcase>`)).tests).toHaveLength(1);
  });

  test("notices skips that are counted and left out", () => {
    const { gaps } = parse(
      '<testsuites skipped="2"><testsuite><testcase name="a"/></testsuite></testsuites>',
    );
    expect(gaps).toEqual([expect.stringContaining("counts 2 skipped but lists 0")]);
  });
});

test.each([
  ["UTF-8 with a mark", (text) => Buffer.from(`\uFEFF${text}`)],
  ["UTF-16LE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["UTF-16BE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
])("reads %s", (_, encode) => {
  const text = `\r\n<?xml version="1.0"?>\r\n${junit('<testcase name="café"/>')}`;
  expect(parseReport(encode(text)).tests).toMatchObject([{ titles: ["café"] }]);
});

test("bytes that are not UTF-8 are named where they could change the result", () => {
  const read = (body) => parseReport(Buffer.from(junit(body), "latin1"));
  expect(read('<testcase name="café"/>').tests).toHaveLength(1);
  expect(() => read('<testcase name="a"><skipped message="café"/></testcase>')).toThrow(
    "save the report as UTF-8",
  );
});

test("an interrupted run and a file that did not load are gaps", () => {
  const testResults = [
    { name: "a.test.js", assertionResults: [{ title: "a", status: "passed" }] },
    { name: "b.test.js", status: "failed", assertionResults: [] },
  ];
  expect(parse({ testResults, wasInterrupted: true }).gaps).toEqual([
    "the run was interrupted",
    "b.test.js failed before its tests were listed",
  ]);
});

test.each([
  ["nothing", " \n", "it is empty"],
  ["no test", "<testsuites><testsuite/></testsuites>", "it holds no test"],
  ["no test in JSON", { testResults: [] }, "it holds no test"],
  ["other XML", "<coverage/>", "its root element is <coverage>"],
  ["other JSON", { name: "app" }, "it is not JUnit XML or a JSON report"],
  ["a log before the report", '> app@1 test\n{"testResults":[]}', "redirected output"],
  ["two reports", junit('<testcase name="a"/>').repeat(2), "not valid XML"],
  ["endless nesting", "<testsuite>".repeat(100_000), "nested too deeply"],
  [
    "an unknown status",
    { testResults: [{ assertionResults: [{ title: "a", status: "ignored" }] }] },
    "testResults.0.assertionResults.0.status",
  ],
])("refuses %s", (_, report, fault) => {
  expect(() => parse(report)).toThrow(InputError);
  expect(() => parse(report)).toThrow(fault);
});

test.each(["<testsuites><system-out>TOKEN=hunter2</oops>", '{"output": TOKEN=hunter2}'])(
  "does not quote the broken report %s",
  (report) => {
    expect(() => parse(report)).toThrow(/^it is cut off(?!.*TOKEN)/s);
  },
);
