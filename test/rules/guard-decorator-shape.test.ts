import rule from "#rules/guard-decorator-shape";
import { testRule } from "../support/rule-tester.js";

const declaring = (declaration: string) => `
  -- src/auth.js --
  export const allows = (user) => user === "owner";
  -- test/auth.test.js --
  import { guards as pins } from "eslint-plugin-livegate/test";
  ${declaration}
  `;

testRule("guard-decorator-shape", rule, {
  valid: [
    {
      name: "a declaration that can be checked",
      files: declaring(
        'test("a", pins("../src/auth.js#allows", { replace: [["===", "!=="]] }, () => {}));',
      ),
    },
  ],
  invalid: [
    {
      name: "a misspelt function is reported at the target",
      files: declaring('test("a", pins("../src/auth.js#alows", () => {}));'),
      errors: [
        {
          messageId: "unknownFunction",
          data: { file: "src/auth.js", path: "alows", hint: " Did you mean allows?" },
          ...{ line: 2, column: 16, endColumn: 38 },
        },
      ],
    },
    {
      name: "each fault is reported at its own part",
      files: declaring(`test.skip("a", pins("../src/auth.js#allows", {
    replace: [["user", "0"], ["===", "==="]],
    mustKill: ["negate-if#1"],
  }, () => {}));`),
      errors: [
        { messageId: "skipped", line: 2, column: 16, endColumn: 20 },
        { messageId: "occurrences", line: 3, column: 14, endColumn: 20 },
        { messageId: "unchanged", line: 3, column: 36, endColumn: 41 },
        { messageId: "unknownVariant", line: 4, column: 14, endColumn: 27 },
      ],
    },
  ],
});
