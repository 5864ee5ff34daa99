import rule from "#rules/no-host-env-gate";
import { testRule } from "../support/rule-tester.js";

const project = (env: string, condition: string, report = "suspect") => `
  -- livegate.config.json --
  { "gates": { "report": "${report}" } }
  -- .github/workflows/ci.yml --
  jobs:
    unit:
      env: { ${env} }
      steps:
        - run: npx vitest
  -- test/a.test.js --
  test.skipIf(${condition})("a", () => {});
  test("b", () => {});
`;
const AT = { line: 1, column: 13, endLine: 1, endColumn: 34 };
const WORKFLOW = ".github/workflows/ci.yml";

testRule("no-host-env-gate", rule, {
  valid: [
    { name: "CI sets the key", files: project("ACME_KEY: x", "!process.env.ACME_KEY") },
    { name: "an opt-in that no job has", files: project("", "!process.env.ACME_KEY") },
    { name: "a fact about the host", files: project("", "!process.env.CI", "dormant") },
  ],
  invalid: [
    {
      name: "the job has the key under a misspelt name",
      files: project("ACME_KYE: x", "!process.env.ACME_KEY"),
      errors: [
        {
          messageId: "otherName",
          data: { key: "ACME_KEY", keys: "ACME_KEY", name: "ACME_KYE", given: `${WORKFLOW}:3` },
          ...AT,
        },
      ],
    },
    {
      name: "no job sets the key",
      files: project("", "!process.env.ACME_KEY", "dormant"),
      errors: [
        {
          messageId: "neverSet",
          data: { key: "ACME_KEY", keys: "ACME_KEY", step: `${WORKFLOW}:5`, also: "" },
          ...AT,
        },
      ],
    },
    {
      name: "CI itself shuts the gate",
      files: project("", "process.env.CI", "dormant"),
      errors: [{ messageId: "shutByCi", line: 1, column: 13, endColumn: 27 }],
    },
  ],
});
