import { expect, test } from "vitest";
import { gatesIn, workflow } from "./support.js";

const GATE = `test.skipIf(!process.env.ACME_KEY)("a", () => {});`;
const BASE = {
  ...workflow(["npx vitest", "npx playwright test"], { env: { ACME_KEY: "${{ secrets.KEY }}" } }),
  "src/acme.ts": "export const key = () => process.env.ACME_KEY;",
  "src/index.ts": "export * from './acme';",
};

function found(before: string, files = {}) {
  return gatesIn({ ...BASE, "test/a.test.ts": `${before}\n${GATE}`, ...files });
}

test.each([
  ["", "does not import"],
  ["import type { key } from '../src';", "does not import"],
  ["console.log(process.env.ACME_KEY);", "does not import"],
  [
    "import { execSync } from 'node:child_process'; execSync('docker compose up');",
    "does not import",
  ],
  ["import '../src'; import { chromium } from 'playwright';", "drives"],
])("the product's read is in another process after %j", (before, how) => {
  const [{ messageId, data, related }] = found(before);
  expect(messageId).toBe("wrongProcess");
  expect(data.elsewhere).toMatch(new RegExp(`src/acme.ts:1.*${how}`));
  expect(related).toMatchObject([{ file: "src/acme.ts", line: 1 }]);
});

test.each([
  "import '../src';",
  "await import('../src/acme');",
  "import '../dist/index.js';",
  "import '@acme/sdk';",
  "await vi.importActual('../src/acme');",
  "await import(entry);",
  "import { spawn } from 'node:child_process';",
  "const client = new Client({ key: process.env.ACME_KEY });",
])("the test's own process may use the key after %j", (before) => {
  expect(found(before)).toEqual([]);
});

test("a helper's read counts as a use unless only the gate makes it", () => {
  const files = (more) => ({
    ...BASE,
    "test/keys.ts": `export const KEY = process.env.ACME_KEY;`,
    "test/a.test.ts": `import { KEY } from "./keys"; test.skipIf(!KEY)("a", () => { ${more} });`,
  });
  expect(gatesIn(files(""))).toHaveLength(1);
  expect(gatesIn(files("connect(KEY)"))).toEqual([]);
});

test("knows Playwright behind a fixture", () => {
  const [finding] = gatesIn({
    ...BASE,
    "e2e/fixtures.ts": `import { test as base } from "@playwright/test"; export const test = base.extend({});`,
    "e2e/a.spec.ts": `import { test } from "./fixtures"; import "../src"; test.skip(!process.env.ACME_KEY);`,
  });
  expect(finding.data.elsewhere).toContain("drives");
});

test("a shared gate is judged by what its tests import", () => {
  const files = (more) => ({
    ...BASE,
    "test/live.ts": `export const liveTest = process.env.ACME_KEY ? test : test.skip;`,
    "test/a.test.ts": `import { liveTest } from "./live"; ${more}`,
  });
  expect(gatesIn(files(""))).toMatchObject([{ file: "test/live.ts" }]);
  expect(gatesIn(files("import '../src';"))).toEqual([]);
});

test.each(["scripts/seed.ts", "vitest.config.ts", "test/other.ts"])(
  "%s is not the product",
  (file) => {
    expect(found("", { "src/acme.ts": "", [file]: BASE["src/acme.ts"] })).toEqual([]);
  },
);

test("the server's env in Playwright's configuration does not open the test's gate", () => {
  const [finding] = gatesIn({
    "src/acme.ts": BASE["src/acme.ts"],
    "playwright.config.ts": `export default { webServer: { command: "x", env: { ACME_KEY: "1" } } };`,
    "e2e/a.spec.ts": `import { test } from "@playwright/test"; test.skip(!process.env.ACME_KEY);`,
  });
  expect(finding.messageId).toBe("both");
});

test("a key that is handed on is known through the constants that lead to the gate", () => {
  const code = `const key = process.env.ACME_KEY; const isLive = Boolean(key);
    test.runIf(isLive)("a", () => connect({ key }));`;
  expect(gatesIn({ ...BASE, "test/a.test.ts": code })).toEqual([]);
});
