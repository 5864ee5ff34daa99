import { describe, expect, test } from "vitest";
import { findDriftedKeys } from "#checks/drift/drifted";
import { findRetypedKeys } from "#checks/keys/retyped";
import { suggestForDriftedKey } from "#fixes/keys/drifted";
import { exportAndImport } from "#fixes/keys/export-constant";
import { fixAllRetypedKeys, importConstant, suggestForRetypedKey } from "#fixes/keys/retyped";
import { renameKey } from "#fixes/keys/spelling";
import { keysOf } from "#model/keys/keys";
import { applyEdits } from "#support/edits";
import { registryOf } from "../support/registry.js";

const KEYS = `export const PORT_ENV = "MILL_PORT";\nexport const HOST_ENV = "MILL_HOST";\n`;
const lines = (...parts) => `${parts.join("\n")}\n`;

function fixed(file, text, beside = {}) {
  const registry = registryOf({ "package.json": "{}", "keys.ts": KEYS, ...beside, [file]: text });
  return applyEdits(text, fixAllRetypedKeys(registry, file));
}

function hazardsIn(file, text, beside = {}) {
  const registry = registryOf({ "keys.ts": KEYS, ...beside, [file]: text });
  return findRetypedKeys(registry, file).map(
    (finding) => suggestForRetypedKey(registry, file, finding)[0]?.messageId,
  );
}

describe("components", () => {
  test("the import goes into the block of the use, with its indent", () => {
    const component = (...code) =>
      lines(
        "<script module>",
        "  export const a = 1",
        "</script>",
        `<script lang="ts">`,
        ...code,
        "</script>",
      );
    expect(fixed("A.svelte", component("  let port = process.env.MILL_PORT"))).toBe(
      component(`  import { PORT_ENV } from "./keys"`, "", "  let port = process.env[PORT_ENV]"),
    );
  });

  test("a block that ends in an import with no semicolon keeps its edits", () => {
    const component = (...code) =>
      lines(
        "<script>",
        "import a from 'a'",
        ...code,
        "</script>",
        "<script setup>",
        "a()",
        "</script>",
      );
    expect(fixed("A.vue", component("f('MILL_PORT')"))).toBe(
      component("import { PORT_ENV } from './keys'", "f(PORT_ENV)"),
    );
  });

  test("setup uses what the module block imports", () => {
    const component = (use) =>
      lines(
        "<script>",
        `import { PORT_ENV } from "./keys"`,
        "</script>",
        `<script setup>f(${use})</script>`,
      );
    expect(fixed("A.vue", component(`"MILL_PORT"`))).toBe(component("PORT_ENV"));
  });

  test("a name that the template uses is taken", () => {
    const template = "<template>{{ PORT_ENV }}</template>";
    expect(fixed("A.vue", `<script setup>f("MILL_PORT");</script>${template}`)).toBe(
      `<script setup>import { PORT_ENV as PORT_ENV_2 } from "./keys"; f(PORT_ENV_2);</script>${template}`,
    );
  });

  test("Astro's front matter and its scripts import apart", () => {
    expect(
      fixed(
        "a.astro",
        lines("---", `f("MILL_PORT");`, "---", "<script>", `f("MILL_PORT");`, "</script>"),
      ),
    ).toBe(
      lines(
        "---",
        `import { PORT_ENV } from "./keys";`,
        "",
        "f(PORT_ENV);",
        "---",
        "<script>",
        `import { PORT_ENV as PORT_ENV_2 } from "./keys";`,
        "",
        "f(PORT_ENV_2);",
        "</script>",
      ),
    );
  });

  test("an inline Astro script is no module", () => {
    expect(hazardsIn("a.astro", `<script is:inline>f("MILL_PORT")</script>`)).toEqual([
      "classicScript",
    ]);
  });
});

describe("disable comments", () => {
  const [silent, loud] = [`f("MILL_HOST");`, `f("MILL_PORT");`];
  test.each([
    ["the next line", ["// eslint-disable-next-line livegate/no-retyped-env-key -- why", silent]],
    ["this line", [`${silent} // eslint-disable-line`]],
    ["no rule, with a reason", ["// eslint-disable-next-line -- a/b", silent]],
    [
      "a list, under another name",
      ["/* eslint-disable-next-line a,", `"lg/no-retyped-env-key" */`, silent],
    ],
    [
      "a stretch",
      ["/* eslint-disable */", silent, "/* eslint-enable livegate/no-retyped-env-key */"],
    ],
    ["oxlint", ["// oxlint-disable-next-line", silent]],
  ])("%s", (_name, code) => {
    expect(fixed("a.ts", lines("f();", ...code, loud))).toBe(
      lines(`import { PORT_ENV } from "./keys";`, "", "f();", ...code, "f(PORT_ENV);"),
    );
  });

  test("another rule's comment silences nothing", () => {
    expect(fixed("a.ts", `${loud} // eslint-disable-line no-undef`)).toContain("f(PORT_ENV);");
  });
});

describe("places where only a literal is sure to compile", () => {
  const names = { "keys.ts": `export const Names = { PORT_ENV: "MILL_PORT" } as const;` };

  test("an object's member does not narrow", () => {
    const code = "if (process.env.MILL_PORT) f(process.env.MILL_PORT.length);";
    expect(hazardsIn("a.ts", code, names)).toEqual(["needsLiteral", "needsLiteral"]);
    expect(hazardsIn("a.ts", "f(process.env.MILL_PORT, process.env.MILL_PORT);", names)).toEqual([
      undefined,
      undefined,
    ]);
  });

  test("a decorated field", () => {
    expect(hazardsIn("a.ts", `class A { @Field() "MILL_PORT" = 1 }`)).toEqual(["needsLiteral"]);
  });
});

test.each([
  ["a namespace's own", `export namespace N { const PORT_ENV = "MILL_PORT"; }`],
  ["in an instance's field", `export class A { names = { PORT_ENV: "MILL_PORT" }; }`],
  ["under a name with a dot", `export const N = { "a.b": { PORT_ENV: "MILL_PORT" } };`],
])("a constant that is %s is never imported", (_name, declaration) => {
  const registry = registryOf({ "keys.ts": declaration, "a.ts": "process.env.MILL_PORT;" });
  const [finding] = findRetypedKeys(registry, "a.ts");
  expect(importConstant(registry, "a.ts", finding)).toBeUndefined();
  expect(suggestForRetypedKey(registry, "a.ts", finding)).toEqual([]);
});

test("an editor can fix one finding alone", () => {
  const text = `f("MILL_PORT", "MILL_HOST");`;
  const registry = registryOf({ "keys.ts": KEYS, "a.ts": text });
  const [, second] = findRetypedKeys(registry, "a.ts");
  expect(applyEdits(text, importConstant(registry, "a.ts", second))).toBe(
    `import { HOST_ENV } from "./keys.js";\n\nf("MILL_PORT", HOST_ENV);`,
  );
});

describe("export, then import", () => {
  const cure = (files) => {
    const registry = registryOf(files);
    const file = Object.keys(files).at(-1);
    const edits = exportAndImport(registry, file, findRetypedKeys(registry, file)[0]);
    return edits && [...edits].map(([name, each]) => applyEdits(files[name], each));
  };
  const declaration = `const PORT_ENV = "MILL_PORT"`;

  test.each([
    [`/** Doc. */\n${declaration};\n`, `/** Doc. */\nexport ${declaration};\n`],
    [`${declaration}, b = 1;`, `${declaration}, b = 1;\nexport { PORT_ENV };\n`],
  ])("an ES module: %j", (before, after) => {
    expect(cure({ "keys.ts": before, "a.ts": "process.env.MILL_PORT;" })).toEqual([
      after,
      `import { PORT_ENV } from "./keys.js";\n\nprocess.env[PORT_ENV];`,
    ]);
  });

  test.each([
    [
      `${declaration};\nmodule.exports = { a };\n`,
      `${declaration};\nmodule.exports = { a, PORT_ENV };\n`,
    ],
    [
      `${declaration};\nexports.a = 1;\n`,
      `${declaration};\nexports.a = 1;\nexports.PORT_ENV = PORT_ENV;\n`,
    ],
    [
      `${declaration};\nmodule.exports = f;\n`,
      `${declaration};\nmodule.exports = f;\nmodule.exports.PORT_ENV = PORT_ENV;\n`,
    ],
  ])("CommonJS: %j", (before, after) => {
    expect(cure({ "keys.js": before, "a.js": "process.env.MILL_PORT;" })).toEqual([
      after,
      `const { PORT_ENV } = require("./keys");\n\nprocess.env[PORT_ENV];`,
    ]);
  });

  test("another package's constant, if its entry would pass it on", () => {
    const packages = (index) => ({
      "core/package.json": `{ "name": "core", "exports": "./index.ts" }`,
      "core/index.ts": index,
      "core/keys.ts": declaration,
      "app/package.json": `{ "dependencies": { "core": "*" } }`,
      "app/a.ts": "process.env.MILL_PORT;",
    });
    expect(cure(packages(`export * from "./keys";`))[1]).toContain(`from "core"`);
    expect(cure(packages("export {};"))).toBeUndefined();
  });

  test("a private field has no such cure", () => {
    const keys = `export class A { static #PORT_ENV = "MILL_PORT"; }`;
    expect(cure({ "keys.ts": keys, "a.ts": "process.env.MILL_PORT;" })).toBeUndefined();
  });
});

test.each([
  ["a.ts", "const { OLD_KEY = 1 } = process.env;", "const { NEW_KEY: OLD_KEY = 1 } = process.env;"],
  ["a.ts", "const { OLD_KEY: a } = process.env;", "const { NEW_KEY: a } = process.env;"],
  ["a.ts", "run({ env: { OLD_KEY } });", "run({ env: { NEW_KEY: OLD_KEY } });"],
  ["a.ts", "process.env['OLD_KEY'];", "process.env['NEW_KEY'];"],
  [
    "a.ts",
    `import { OLD_KEY } from "$env/static/private";`,
    `import { NEW_KEY as OLD_KEY } from "$env/static/private";`,
  ],
  [".env", "OLD_KEY=1\n", "NEW_KEY=1\n"],
])("renaming in %s: %j", (file, before, after) => {
  const registry = registryOf({ [file]: before });
  const [place] = keysOf(registry).placesOf("OLD_KEY");
  expect(applyEdits(before, [renameKey(registry, file, place, "NEW_KEY")])).toBe(after);
  expect(renameKey(registry, file, { ...place, key: "ANOTHER" }, "NEW_KEY")).toBeUndefined();
});

describe("a drifted key", () => {
  const reader = lines(
    `export const LIMIT_ENV = "MILL_QUEUE_LIMIT";`,
    "export const f = () => process.env[LIMIT_ENV];",
  );
  const cures = (file, text, keys = reader) => {
    const registry = registryOf({ "keys.ts": keys, [file]: text });
    const [finding] = findDriftedKeys(registry, file);
    return Object.fromEntries(
      suggestForDriftedKey(registry, file, finding).map(({ messageId, edits }) => [
        messageId,
        applyEdits(text, edits),
      ]),
    );
  };

  test("gets the constant or the name", () => {
    expect(cures("a.ts", "run({ env: { MILL_QUEUE_LIMT } });")).toEqual({
      useConstant: `import { LIMIT_ENV } from "./keys.js";\n\nrun({ env: { [LIMIT_ENV]: MILL_QUEUE_LIMT } });`,
      useName: "run({ env: { MILL_QUEUE_LIMIT: MILL_QUEUE_LIMT } });",
    });
  });

  test("needs no import in the constant's own module", () => {
    const own = reader.replace("export ", "");
    expect(cures("keys.ts", `${own}vi.stubEnv("MILL_QUEUE_LIMT");`).useConstant).toBe(
      `${own}vi.stubEnv(LIMIT_ENV);`,
    );
  });

  test.each([
    [
      "compose.yaml",
      "services:\n  a:\n    build: .\n    environment:\n      MILL_QUEUE_LIMT: 1\n",
      reader,
    ],
    [".env.example", "MILL_QUEUE_LIMT=1\n", reader],
    ["private.ts", "process.env.MILL_QUEUE_LIMT = '1';", reader.replace("export ", "")],
    ["hoisted.test.ts", "vi.hoisted(() => (process.env.MILL_QUEUE_LIMT = '1'));", reader],
  ])("gets only the name in %s", (file, text, keys) => {
    expect(cures(file, text, keys)).toEqual({ useName: text.replace("LIMT", "LIMIT") });
  });
});
