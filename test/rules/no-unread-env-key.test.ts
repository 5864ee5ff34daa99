import rule from "#rules/no-unread-env-key";
import { testRule } from "../support/rule-tester.js";

const setter = '-- a.js --\nprocess.env.SHOP_THEME = "dark";\n';
const schema = "-- env.js --\nexport const env = cleanEnv(process.env, { SHOP_THEME: str() });\n";
const user = (code) => `-- b.js --\nimport { env } from "./env.js";\n${code}\n`;

testRule("no-unread-env-key", rule, {
  valid: [
    { name: "a field is used", files: user("use(env.SHOP_THEME);") + schema },
    { name: "a field may be used", files: user("start(env);") + schema },
    {
      name: "a field's key is read directly",
      files: user("use(process.env.SHOP_THEME);") + schema,
    },
    { name: "a setting has a field, which is the one reported", files: schema + setter },
    { name: "it is read", files: `-- b.js --\nuse(process.env.SHOP_THEME);\n${setter}` },
    { name: "another language may read it", files: `-- b.rb --\nENV["SHOP_THEME"]\n${setter}` },
    { name: "a tool reads it", files: '-- a.js --\nprocess.env.NODE_OPTIONS = "";\n' },
    {
      name: "it is external",
      files: `-- livegate.config.json --\n{ "keys": { "external": { "SHOP_*": "why" } } }\n${setter}`,
    },
    {
      name: "it is reported as drifted",
      files: `-- b.js --\nuse(process.env.SHOP_THEMES);\n${setter}`,
    },
  ],
  invalid: [
    {
      name: "only a runtime map and an example name a field",
      files: `-- .env.example --\nSHOP_THEME=\n-- env.js --
export const env = createEnv({ server: { SHOP_THEME: z.string() }, runtimeEnv: { SHOP_THEME: process.env.SHOP_THEME } });\n`,
      errors: [{ messageId: "unusedField", data: { key: "SHOP_THEME" }, line: 1, column: 42 }],
    },
    {
      name: "only prose names it",
      files: `-- README.md --\nSHOP_THEME\n${setter}`,
      errors: [
        { messageId: "unread", data: { key: "SHOP_THEME" }, line: 1, column: 13, endColumn: 23 },
      ],
    },
  ],
});
