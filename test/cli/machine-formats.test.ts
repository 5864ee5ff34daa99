import { describe, expect, test } from "vitest";
import { formatForCi } from "#cli/output/report";
import { RULE_NAMES } from "#config/rules";
import { livegate } from "../support/cli.js";
import { createProject } from "../support/project.js";
import { sarifErrors } from "../support/sarif.js";

const range = { line: 3, column: 5, endLine: 3, endColumn: 9 };
const drift = {
  ...range,
  rule: "no-drifted-env-key",
  severity: "error",
  file: "app/[id]/é #1, a:b.ts",
  message: "100% {0} [x](https://example.com)\n::warning::\u001b[2J",
  key: "API_ULR",
  related: [{ ...range, file: "src/env.ts", message: "API_URL" }],
};
const guard = {
  ...range,
  endLine: 8,
  rule: "guards",
  severity: "warning",
  file: "a.test.ts",
  message: "It passes.",
};
const unchecked = [{ file: "compose.yaml", reason: "It does not parse." }];

describe("SARIF", () => {
  const log = (...args) => JSON.parse(formatForCi("sarif", ...args));

  test("is valid, with findings and without", () => {
    expect(
      sarifErrors(log([drift, guard], [...unchecked, { file: "", reason: "No files." }])),
    ).toEqual([]);
    expect(sarifErrors(log([], []))).toEqual([]);
    expect(sarifErrors(log([{ ...drift, severity: "fatal" }], []))).not.toEqual([]);
  });

  test("places each finding, and keeps its message as text", () => {
    const [{ results, tool }] = log([drift, guard], []).runs;
    expect(results[0]).toMatchObject({
      level: "error",
      message: { text: "100% {{0}} \\[x\\](https://example.com)\n::warning::\\\\u001b\\[2J" },
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: "app/%5Bid%5D/%C3%A9%20%231%2C%20a%3Ab.ts" },
            region: { startLine: 3, startColumn: 5, endLine: 3, endColumn: 9 },
          },
        },
      ],
      relatedLocations: [{ physicalLocation: { artifactLocation: { uri: "src/env.ts" } } }],
    });
    expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual([
      "no-drifted-env-key",
      "guards",
    ]);
  });

  test.each([...RULE_NAMES, "guards", "unallowed-skip", "never-ran"])(
    "describes %s as GitHub asks, with no local path",
    (rule) => {
      const report = log([{ ...drift, rule }], []);
      const sentence = { text: expect.stringMatching(/^[A-Z][^\n]{20,1022}\.$/) };
      expect(report.runs[0].tool.driver.rules).toEqual([
        {
          id: rule,
          shortDescription: sentence,
          fullDescription: sentence,
          help: { text: expect.stringMatching(/\w/), markdown: expect.not.stringContaining("](") },
        },
      ]);
      expect(sarifErrors(report)).toEqual([]);
    },
  );

  test("is no success when a file was not checked", () => {
    expect(log([], []).runs[0].invocations[0].executionSuccessful).toBe(true);
    expect(log([], unchecked).runs[0].invocations[0]).toMatchObject({
      executionSuccessful: false,
      toolExecutionNotifications: [
        { message: { text: "Not checked: compose.yaml: It does not parse." } },
      ],
    });
  });
});

describe("GitHub", () => {
  test("gets one command a line, whatever the text holds", () => {
    expect(formatForCi("github", [drift, guard], unchecked).split("\n")).toEqual([
      "::error file=compose.yaml,title=livegate%3A not checked::compose.yaml: It does not parse.",
      "::error file=app/[id]/é #1%2C a%3Ab.ts,line=3,endLine=3,col=5,endColumn=9,title=livegate/no-drifted-env-key::100%25 {0} [x](https://example.com)%0A::warning::\\u001b[2J",
      "::warning file=a.test.ts,line=3,endLine=8,title=livegate/guards::It passes.",
    ]);
  });

  test("gets paths from the top of the repository", () => {
    const project = createProject({ "apps/web/a.test.ts": "" }, { git: true });
    expect(formatForCi("github", [guard], [], project.path("apps/web"))).toContain(
      "file=apps/web/a.test.ts,",
    );
  });
});

test("a finding about several keys lists them in JSON and SARIF", async () => {
  const { root } = createProject({
    "livegate.config.json": '{ "gates": { "report": "all" } }',
    "a.test.js": `import { test } from "vitest";
      test.skipIf(!process.env.MAIL_SANDBOX || !process.env.MAIL_TOKEN)("sends", () => {});`,
  });
  const expected = { key: "MAIL_SANDBOX", keys: ["MAIL_SANDBOX", "MAIL_TOKEN"] };
  expect((await livegate(root, "--format", "json")).json().findings).toMatchObject([expected]);
  const { runs } = (await livegate(root, "--format", "sarif")).json();
  expect(runs[0].results).toMatchObject([{ properties: expected }]);
});
