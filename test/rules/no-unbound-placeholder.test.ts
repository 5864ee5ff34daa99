import rule from "#rules/no-unbound-placeholder";
import { testRule } from "../support/rule-tester.js";

const project = (file: string, token: string) => `
  -- livegate.config.jsonc --
  { "parity": { "kiln": { "payload": ["src"], "placeholders": "@[A-Z]+@",
    "backends": { "gas": { "files": ["gas"] }, "wood": { "files": ["wood"] } } } } }
  -- ${file} --
  export const host = "${token}";
`;

testRule("no-unbound-placeholder", rule, {
  valid: [
    { name: "text that the pattern does not match", files: project("gas/a.js", "@host@") },
    { name: "a token in the payload", files: project("src/a.js", "@HOST@") },
  ],
  invalid: [
    {
      name: "a token in a backend",
      files: project("gas/a.js", "@HOST@"),
      errors: [
        {
          messageId: "unbound",
          data: { placeholder: "@HOST@", backends: "gas" },
          column: 22,
          endColumn: 28,
        },
      ],
    },
  ],
});
