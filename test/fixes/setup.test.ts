import { describe, expect, test } from "vitest";
import { addPresets } from "#fixes/setup/eslint-config";
import { withCheckScript, withOxlintPlugin } from "#fixes/setup/json-files";
import { parseScript } from "#languages/javascript/parse";
import { applyEdits } from "#support/edits";

const IMPORT = `import livegate from "eslint-plugin-livegate";`;
const BOTH = "livegate.configs.recommended, livegate.configs.deployment";

function wire(text: string) {
  const edits = addPresets(parseScript("eslint.config.ts", text).tree);
  return edits && applyEdits(text, edits);
}

describe("an ESLint configuration", () => {
  test.each([
    [`export default [];`, `${IMPORT}\n\nexport default [${BOTH}];`],
    [
      `import js from '@eslint/js' // core\r\n\r\nexport default [\r\n\tjs.configs.all // a, b\r\n]`,
      `import js from '@eslint/js' // core\r\nimport livegate from 'eslint-plugin-livegate'\r\n\r\nexport default [\r\n\tjs.configs.all, // a, b\r\n\tlivegate.configs.recommended,\r\n\tlivegate.configs.deployment\r\n]`,
    ],
    [
      `import a from "a";\nexport default defineConfig([\n  a,\n]);`,
      `import a from "a";\n${IMPORT}\nexport default defineConfig([\n  a,\n  livegate.configs.recommended,\n  livegate.configs.deployment,\n]);`,
    ],
    [
      `export default tseslint.config(a, ...b);`,
      `${IMPORT}\n\nexport default tseslint.config(a, ...b, ${BOTH});`,
    ],
    [
      `// @ts-check\n/** @type {Config[]} */\nconst all = [a] satisfies X;\nexport default all;`,
      `// @ts-check\n${IMPORT}\n\n/** @type {Config[]} */\nconst all = [a, ${BOTH}] satisfies X;\nexport default all;`,
    ],
    [
      `"use strict";\nconst a = require("a");\nmodule.exports = [a];`,
      `"use strict";\nconst a = require("a");\nconst livegate = require("eslint-plugin-livegate");\nmodule.exports = [a, ${BOTH}];`,
    ],
    [
      `import shared from "a";\nexport default shared;`,
      `import shared from "a";\n${IMPORT}\nexport default [await shared, ${BOTH}].flat();`,
    ],
    [`export default make({});`, `${IMPORT}\n\nexport default [await make({}), ${BOTH}].flat();`],
    [
      `export default ci ? a : b;`,
      `${IMPORT}\n\nexport default [await (ci ? a : b), ${BOTH}].flat();`,
    ],
    [
      `import gate from "eslint-plugin-livegate";\nexport default [gate.configs.strict];`,
      `import gate from "eslint-plugin-livegate";\nexport default [gate.configs.strict, gate.configs.deployment];`,
    ],
  ])("%j gains the presets once", (before, after) => {
    expect(wire(before)).toBe(after);
    expect(wire(after)).toBe(after);
  });

  test.each([
    `export { default } from "shared";`,
    `module.exports = require("shared");`,
    `export default async function () {}`,
    `const livegate = 1; export default [];`,
    `${IMPORT} export default [{ plugins: { livegate }, rules: { "livegate/backend-parity": "off" } }];`,
  ])("%j is left to its owner", (text) => {
    expect(wire(text)).toBeUndefined();
  });
});

describe("an oxlint configuration", () => {
  test("keeps its plugins, comments and severities", () => {
    const text = withOxlintPlugin(
      `{\n  // ours\n  "jsPlugins": ["./a.js"],\n  "rules": { "livegate/backend-parity": "off" }\n}`,
    );
    expect(JSON.parse(text.replace("// ours\n", ""))).toMatchObject({
      jsPlugins: ["./a.js", "eslint-plugin-livegate"],
      rules: { "livegate/backend-parity": "off", "livegate/no-drifted-env-key": "error" },
    });
    expect(text).toContain("// ours");
    expect(withOxlintPlugin(text)).toBe(text);
  });

  test("keeps one plugin a line", () => {
    expect(withOxlintPlugin(`{ "jsPlugins": [\n  "a",\n] }`)).toContain(
      `"a",\n  "eslint-plugin-livegate",\n]`,
    );
  });

  test.each([`export default {}`, `{ "rules": [] }`, `{ "jsPlugins": null }`, `{`])(
    "%j is left alone",
    (text) => {
      expect(withOxlintPlugin(text)).toBeUndefined();
    },
  );
});

test("package.json gains a script unless one runs livegate", () => {
  const text = withCheckScript(`{\n  "name": "a"\n}\n`);
  expect(text).toBe(
    `{\n  "name": "a",\n  "scripts": {\n    "livegate": "livegate check"\n  }\n}\n`,
  );
  expect(withCheckScript(text)).toBe(text);
});
