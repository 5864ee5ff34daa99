import rule from "#rules/backend-parity";
import { testRule } from "../support/rule-tester.js";

const project = (wood: string, code: string) => `
  -- livegate.config.jsonc --
  { "parity": { "kiln": { "payload": ["src"], "backends": {
    "gas": { "files": ["gas"], "mustNotContain": ["chimney"] }, "wood": { "files": ["wood"] } } } } }
  -- gas/kiln.env --
  KILN_VALVE=1
  -- wood/kiln.env --
  ${wood}
  -- src/heat.js --
  export const heat = process.env.KILN_HEAT;
  ${code}
`;
const READ = "-- src/valve.js --\n  export const valve = process.env.KILN_VALVE;";

testRule("backend-parity", rule, {
  valid: [
    { name: "both backends supply the key", files: project("KILN_VALVE=2", READ) },
    {
      name: "another backend's forbidden text",
      files: project("", "-- wood/a.js --\n  // chimney"),
    },
    { name: "no configuration", files: READ },
  ],
  invalid: [
    {
      name: "one backend lacks the key",
      files: project("", READ),
      errors: [
        {
          messageId: "key",
          data: {
            code: "The code",
            name: "KILN_VALVE",
            having: "gas (gas/kiln.env:1)",
            lacking: "wood",
            tables: "parity.kiln.keys",
          },
          line: 1,
          column: 34,
          endColumn: 44,
        },
      ],
    },
    {
      name: "forbidden text",
      files: project("", "-- gas/a.js --\n  // chimney"),
      errors: [
        {
          messageId: "forbidden",
          data: { text: "chimney", backends: "gas" },
          column: 4,
          endColumn: 11,
        },
      ],
    },
  ],
});
