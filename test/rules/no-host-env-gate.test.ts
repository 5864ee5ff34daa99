import rule from "#rules/no-host-env-gate";
import { testRule } from "../support/rule-tester.js";

const project = (env: string, condition: string, server = "") => `
  -- .github/workflows/ci.yml --
  jobs:
    unit:
      env: { ${env} }
      steps:
        - run: npx vitest
  -- src/server.js --
  ${server}
  -- test/a.test.js --
  test.skipIf(${condition})("a", () => {});
`;
const SERVER = "export const key = process.env.ACME_KEY;";
const AT = { line: 1, column: 13, endLine: 1, endColumn: 34 };
const SHUT =
  "CI always shuts this gate, since no job that may run the test sets ACME_KEY (see .github/workflows/ci.yml:5)";
const ELSEWHERE = "the product reads it at src/server.js:1, which this test does not import";

testRule("no-host-env-gate", rule, {
  valid: [
    { name: "CI sets the key", files: project("ACME_KEY: x", "!process.env.ACME_KEY") },
    { name: "a fact about the host", files: project("", "!process.env.CI") },
  ],
  invalid: [
    {
      name: "no job sets the key",
      files: project("", "!process.env.ACME_KEY"),
      errors: [{ messageId: "neverRuns", data: { shut: SHUT }, ...AT }],
    },
    {
      name: "only the server reads the key",
      files: project("ACME_KEY: x", "!process.env.ACME_KEY", SERVER),
      errors: [
        { messageId: "wrongProcess", data: { key: "ACME_KEY", elsewhere: ELSEWHERE }, ...AT },
      ],
    },
    {
      name: "both",
      files: project("", "!process.env.ACME_KEY", SERVER),
      errors: [
        { messageId: "both", data: { key: "ACME_KEY", elsewhere: ELSEWHERE, shut: SHUT }, ...AT },
      ],
    },
    {
      name: "CI itself shuts the gate",
      files: project("", "process.env.CI"),
      errors: [{ messageId: "shutByCi", line: 1, column: 13, endColumn: 27 }],
    },
  ],
});
