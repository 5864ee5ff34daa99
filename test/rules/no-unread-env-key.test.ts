import rule from "#rules/no-unread-env-key";
import { testRule } from "../support/rule-tester.js";

const setter = '-- a.js --\nprocess.env.SHOP_THEME = "dark";\n';

testRule("no-unread-env-key", rule, {
  valid: [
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
      name: "only prose names it",
      files: `-- README.md --\nSHOP_THEME\n${setter}`,
      errors: [
        { messageId: "unread", data: { key: "SHOP_THEME" }, line: 1, column: 13, endColumn: 23 },
      ],
    },
  ],
});
