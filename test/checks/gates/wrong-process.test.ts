import { describe, expect, test } from "vitest";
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
  "",
  "import type { key } from '../src';",
  "console.log(process.env.ACME_KEY);",
  "import { execSync } from 'node:child_process'; execSync('docker compose up');",
  "import '../src'; import { chromium } from 'playwright';",
])("the product's read is in another process after %j", (before) => {
  expect(found(before)).toMatchObject([
    { messageId: "wrongProcess", related: [{ file: "src/acme.ts", line: 1 }] },
  ]);
});

test.each([
  "import '../src';",
  "await import('../src/acme');",
  "import '../dist/index.js';",
  "import '@acme/sdk';",
  "await vi.importActual('../src/acme');",
  "await import(entry);",
  "import { spawn } from 'node:child_process'; spawn('node', ['server.js']);",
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
  expect(finding.messageId).toBe("wrongProcess");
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
  expect(finding.messageId).toBe("noJob");
});

test("a key that is handed on is known through the constants that lead to the gate", () => {
  const code = `const key = process.env.ACME_KEY; const isLive = Boolean(key);
    test.runIf(isLive)("a", () => connect({ key }));`;
  expect(gatesIn({ ...BASE, "test/a.test.ts": code })).toEqual([]);
});

describe("by default", () => {
  const JOURNEY = `test.skipIf(!process.env.ACME_KEY)("a", () => fetch("http://localhost:80/"));`;
  const BROWSER = `import { test } from "@playwright/test"; test.skip(!process.env.ACME_KEY);`;
  const SERVICE = {
    "compose.yaml": "services:\n  api:\n    build: .\n    env_file: .env\n",
    Dockerfile: `FROM node\nCOPY . .\nCMD ["node", "src/index.ts"]\n`,
  };
  const SOURCES = { "src/acme.ts": BASE["src/acme.ts"], "src/index.ts": BASE["src/index.ts"] };
  const messages = (files) =>
    gatesIn({ ...SOURCES, "test/a.test.ts": JOURNEY, ...files }, "suspect").map(
      ({ message }) => message,
    );

  test("names the service that reads the key", () => {
    expect(messages(SERVICE)).toEqual([
      expect.stringContaining("src/acme.ts:1 by service api (compose.yaml:2)"),
    ]);
  });

  test("a job that starts no server shows that the server is elsewhere", () => {
    expect(messages(workflow(["npx vitest"], { env: { ACME_KEY: "1" } }))).toHaveLength(1);
  });

  test.each([
    ["nothing says how the server starts", {}],
    ["the test sends no request", { ...SERVICE, "test/a.test.ts": GATE }],
    [
      "the request goes to a vendor",
      { ...SERVICE, "test/a.test.ts": JOURNEY.replace("localhost:80", "api.example.com") },
    ],
    [
      "the job starts the server",
      {
        ...SERVICE,
        ...workflow(["node src/index.ts &", "npx vitest"], { env: { ACME_KEY: "1" } }),
      },
    ],
    [
      "the runner starts the server",
      {
        ...SERVICE,
        "test/a.test.ts": BROWSER,
        "playwright.config.ts": "export default { webServer: { command: 'npm start' } };",
      },
    ],
    [
      "Compose hands the job's key on",
      {
        ...SERVICE,
        "compose.yaml": "services:\n  api:\n    build: .\n    environment: [ACME_KEY]\n",
        ...workflow(["docker compose up -d", "npx vitest"], { env: { ACME_KEY: "1" } }),
      },
    ],
  ])("is silent where %s", (_, files) => expect(messages(files)).toEqual([]));

  test("a comment about a server starts none", () => {
    const files = {
      "test/a.test.ts": BROWSER,
      "playwright.config.ts": "// no webServer\nexport default {};",
    };
    expect(messages({ ...SERVICE, ...files })).toHaveLength(1);
  });
});
