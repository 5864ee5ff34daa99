import { expect, test } from "vitest";
import { livegate } from "../support/cli.js";
import { createProject } from "../support/project.js";

const SHOP = {
  "api/Dockerfile": 'FROM node\nCOPY . .\nCMD ["node", "main.js"]\n',
  "api/env.js": `export const env = z.object({
    SHOP_URL: z.string(),
    SHOP_MODE: z.enum(["fast", "safe"]).default("safe"),
    SHOP_PORT: z.coerce.number().default(8080),
    SHOP_HOST: z.string().default("db.internal"),
    SHOP_PIN: z.coerce.number().default(4711),
  }).parse(process.env);`,
  "api/main.js":
    'import { env } from "./env.js";\nlisten(env.SHOP_URL, env.SHOP_PORT, process.env.SHOP_ZONE);',
  "mail/Dockerfile": 'FROM node\nCOPY . .\nCMD ["node", "main.js"]\n',
  "mail/main.js": 'const from = process.env.MAIL_FROM;\nif (!from) throw new Error("no sender");',
  "mail/main.test.js": 'vi.stubEnv("MAIL_FAKE", "1");',
  "compose.yaml": `services:
  api: { build: api, environment: { SHOP_URL: x, SHOP_OLD: "77" } }
  mailer: { build: mail }
`,
};
const keys = (files, ...args) => livegate(createProject(files).root, "keys", ...args);
const rowsOf = ({ stdout }) =>
  stdout
    .split("\n")
    .filter((line) => /^[A-Z]+_/.test(line))
    .map((line) => line.split(/ {2,}/));

test("a row a key, with only harmless defaults", async () => {
  expect(rowsOf(await keys(SHOP))).toEqual([
    ["MAIL_FAKE", "unread", "-", "-", "mail/main.test.js"],
    ["MAIL_FROM", "needed", "-", "mail/main.js", "-"],
    ["SHOP_HOST", "optional", "yes", "schema only", "-"],
    ["SHOP_MODE", "optional", "safe", "schema only", "-"],
    ["SHOP_OLD", "unread", "-", "-", "api"],
    ["SHOP_PIN", "optional", "yes", "schema only", "-"],
    ["SHOP_PORT", "optional", "8080", "api/main.js", "-"],
    ["SHOP_URL", "needed", "-", "api/main.js", "api"],
    ["SHOP_ZONE", "expected", "-", "api/main.js", "-"],
  ]);
});

test.each([
  [
    ["SHOP_P*", "*_FROM"],
    ["MAIL_FROM", "SHOP_PIN", "SHOP_PORT"],
  ],
  [["--service", "mailer"], ["MAIL_FROM"]],
  [["--service", "api", "*_O*"], ["SHOP_OLD"]],
])("%s narrows the list", async (args, expected) => {
  const listed = (await keys(SHOP, ...args, "--format", "json")).json().keys;
  expect(listed.map(({ key }) => key)).toEqual(expected);
});

test("an unknown service is exit 2, with the nearest names", async () => {
  const { status, stderr } = await keys(SHOP, "--service", "mail");
  expect([status, stderr]).toEqual([2, expect.stringContaining("mailer and api")]);
});

test("a long path is cut to fit, and a key is not", async () => {
  const key = `SHOP_${"LONG_".repeat(8)}KEY`;
  const { stdout } = await keys({ [`${"folder/".repeat(20)}a.js`]: `use(process.env.${key})` });
  expect(stdout).toMatch(new RegExp(`${key} .* ….*/a\\.js`));
  expect(Math.max(...stdout.split("\n").map(({ length }) => length))).toBeLessThanOrEqual(120);
});

test("the Markdown stays the same when lines move, and a file's name stays text", async () => {
  const files = { ...SHOP, "api/a|`b`.js": "use(process.env.SHOP_ODD)" };
  const { stdout } = await keys(files, "--format", "markdown");
  const moved = await keys(
    { ...files, "api/main.js": `\n\n${SHOP["api/main.js"]}` },
    "--format",
    "markdown",
  );
  expect(moved.stdout).toBe(stdout);
  expect(stdout).toContain(
    "| `SHOP_URL` | needed |  | `api/env.js`, `api/main.js` | `compose.yaml` to api |",
  );
  expect(stdout).toContain("``api/a\\|`b`.js``");
  expect(stdout).not.toContain("MAIL_FAKE");
});
