import rule from "#rules/no-unrun-test";
import { testRule } from "../support/rule-tester.js";

const project = (file: string) => `
  -- package.json --
  { "scripts": { "test": "jest" }, "jest": { "roots": ["src"] } }
  -- ${file} --
  it("fires", () => {});
  it("cools", () => {});
`;

testRule("no-unrun-test", rule, {
  valid: [{ name: "a file that the runner takes", files: project("src/kiln.test.js") }],
  invalid: [
    {
      name: "a file outside the runner's roots",
      files: project("lib/kiln.test.js"),
      errors: [
        {
          messageId: "folder",
          data: { why: "Jest looks only in src (package.json:1)" },
          line: 1,
          column: 1,
          endLine: 1,
          endColumn: 23,
        },
      ],
    },
  ],
});
