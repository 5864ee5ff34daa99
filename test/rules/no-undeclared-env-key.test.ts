import rule from "#rules/no-undeclared-env-key";
import { testRule } from "../support/rule-tester.js";

const reader = "-- a.js --\nuse(process.env.SHOP_THEME);\n";
const error = { messageId: "undeclared", data: { key: "SHOP_THEME" } };

testRule("no-undeclared-env-key", rule, {
  valid: [
    { name: "an example lists it", files: `-- .env.example --\n# SHOP_THEME=\n${reader}` },
    {
      name: "turbo.json lists it",
      files: `-- turbo.json --\n{ "globalEnv": ["SHOP_*"] }\n${reader}`,
    },
    {
      name: "a schema has it",
      files: `-- b.js --\ncleanEnv(process.env, { SHOP_THEME: str() });\n${reader}`,
    },
    { name: "a test sets it", files: `-- a.test.js --\nvi.stubEnv("SHOP_THEME", "");\n${reader}` },
    { name: "the platform sets it", files: "-- a.js --\nuse(process.env.HOME);\n" },
  ],
  invalid: [
    {
      name: "nothing has it",
      files: reader,
      errors: [{ ...error, line: 1, column: 17, endColumn: 27 }],
    },
    {
      name: "a constant only names it",
      files: '-- a.js --\nconst THEME_ENV = "SHOP_THEME";\nuse(process.env[THEME_ENV]);\n',
      errors: [{ ...error, line: 2, column: 17, endColumn: 26 }],
    },
  ],
});
