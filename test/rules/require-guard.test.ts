import rule from "#rules/require-guard";
import { testRule } from "../support/rule-tester.js";

testRule("require-guard", rule, {
  valid: [
    {
      name: "a declared refusal, and a test that promises none",
      files: `
        -- auth.test.js --
        import { guards } from "eslint-plugin-livegate/test";
        test("denies a guest", guards("./auth.js#allows", () => {}));
        test("lets the owner in", () => {});
      `,
    },
  ],
  invalid: [
    {
      name: "an undeclared refusal is reported at its title",
      files: `
        -- auth.test.js --
        test("denies a guest", () => {});
      `,
      errors: [
        { messageId: "undeclared", data: { word: "denies" }, line: 1, column: 6, endColumn: 22 },
      ],
    },
  ],
});
