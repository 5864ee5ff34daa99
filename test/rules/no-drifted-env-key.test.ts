import rule from "#rules/no-drifted-env-key";
import { testRule } from "../support/rule-tester.js";

const keys = `-- keys.js --
export const DEADLINE_ENV = "ORCHARD_PICK_DEADLINE";
export const deadline = () => process.env[DEADLINE_ENV];
`;
const reader = "-- read.js --\nuse(process.env.ORCHARD_CRATE_SIZE);\n";
const blunt = '-- livegate.config.json --\n{ "keys": { "match": "token-run" } }\n';
const file = (code) => `-- a.js --\n${code}\n`;
/** Both suggestions: the code with the constant, and with the right name written out. */
const cures = (withConstant, withName) => [
  {
    messageId: "useConstant",
    output: `import { DEADLINE_ENV } from "./keys.js";\n\n${withConstant}\n`,
  },
  { messageId: "useName", output: `${withName}\n` },
];

testRule("no-drifted-env-key", rule, {
  valid: [
    { name: "both sides agree", files: reader + file('process.env.ORCHARD_CRATE_SIZE = "1";') },
    { name: "an orphan with no twin", files: reader + file('process.env.BARN_DOOR = "1";') },
    { name: "a number differs", files: reader + file('process.env.ORCHARD_CRATE_SIZE_2 = "1";') },
    {
      name: "both are set together",
      files:
        reader +
        file('spawn("a", { env: { ORCHARD_CRATE_SIZE: "1", ORCHARD_CRATE_SIZES: "1" } });'),
    },
    {
      name: "it is external",
      files: `-- livegate.config.json --\n{ "keys": { "external": { "*_SIZES": "why" } } }\n${reader}${file('process.env.ORCHARD_CRATE_SIZES = "1";')}`,
    },
    {
      name: "each has a constant, and a word is swapped",
      files: keys + file('const WASH_ENV = "ORCHARD_WASH_DEADLINE";\nprocess.env[WASH_ENV] = "1";'),
    },
    { name: "a comment", files: keys + file("// ORCHARD_PICK_DEADLNE") },
    { name: "a run of words, by default", files: keys + file('use("next_pick_deadline_at");') },
    { name: "one shared word, bluntly", files: blunt + keys + file('use("LATE_DEADLINE");') },
    { name: "an operand, bluntly", files: blunt + keys + file('use("ORCHARD_PICK_" + name);') },
    {
      name: "a template's part, bluntly",
      files: blunt + keys + file("use(`ORCHARD_PICK_${name}`);"),
    },
  ],
  invalid: [
    {
      name: "a setter misspells a constant's key",
      files: keys + file('spawn("a", { env: { ORCHARD_PICK_DEADLNE: "5" } });'),
      errors: [
        {
          messageId: "neverRead",
          data: {
            key: "ORCHARD_PICK_DEADLNE",
            twin: "ORCHARD_PICK_DEADLINE",
            where: "declared as DEADLINE_ENV at keys.js:1",
            cure: "Use DEADLINE_ENV",
          },
          line: 1,
          column: 21,
          endColumn: 41,
          suggestions: cures(
            'spawn("a", { env: { [DEADLINE_ENV]: "5" } });',
            'spawn("a", { env: { ORCHARD_PICK_DEADLINE: "5" } });',
          ),
        },
      ],
    },
    {
      name: "a reader misspells a key that is supplied and read",
      files: `-- .env.example --\nORCHARD_CRATE_SIZE=1\n${reader}${file("use(process.env.ORCHARD_CRAET_SIZE);")}`,
      errors: [
        {
          messageId: "neverSet",
          line: 1,
          column: 17,
          suggestions: [{ messageId: "useName", output: "use(process.env.ORCHARD_CRATE_SIZE);\n" }],
        },
      ],
    },
    {
      name: "a bare string is a slip from a constant",
      files: keys + file('stamp("ORCH_PICK_DEADLINE");'),
      errors: [
        {
          messageId: "lookalike",
          suggestions: cures("stamp(DEADLINE_ENV);", 'stamp("ORCHARD_PICK_DEADLINE");'),
        },
      ],
    },
    {
      name: "a run of words, bluntly",
      files: blunt + keys + file('use("next_pick_deadline_at");'),
      errors: [
        {
          messageId: "tokenRun",
          column: 6,
          suggestions: cures("use(DEADLINE_ENV);", 'use("ORCHARD_PICK_DEADLINE");'),
        },
      ],
    },
  ],
});
