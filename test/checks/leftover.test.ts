import { expect, test } from "vitest";
import { findLeftoverKeys } from "#checks/keys/leftover";
import { registryAfter } from "../support/registry.js";

const READ = { "src/mail.ts": "use(process.env.MAIL_SENDER);", ".env.example": "MAIL_SENDER=\n" };
const REMOVED = { "src/mail.ts": "" };
const schema = (fields: string) =>
  `import { z } from "zod"; export const env = z.object({ ${fields} }).parse(process.env);`;

/** Each as its file, and the key that took its place. */
function leftovers(before: object, change: object) {
  const registry = registryAfter({ ...READ, ...before }, change);
  return registry.files.flatMap((file) =>
    findLeftoverKeys(registry, file).map(({ data }) => `${file} ${data.successor}`.trim()),
  );
}

test("every place that sets, lists or documents the key is reported", () => {
  const places = {
    ".github/workflows/ci.yml":
      "jobs:\n  a:\n    env: { MAIL_SENDER: a }\n    steps: [{ run: npm test }]\n",
    "docs/setup.md": "Set `MAIL_SENDER`, but not MAIL_SENDER_NAME.",
    "env.d.ts": "interface ProcessEnv { MAIL_SENDER: string }",
    "test/a.test.ts": 'process.env.MAIL_SENDER = "a";',
    "turbo.json": '{ "globalEnv": ["MAIL_SENDER"] }',
  };
  expect(leftovers(places, REMOVED)).toEqual([".env.example", ...Object.keys(places)]);
});

test.each([
  ["use(process.env.POST_FROM);", ".env.example POST_FROM"],
  [
    "use(process.env.QUEUE_URL, process.env.MAIL_SENDER_ADDRESS);",
    ".env.example MAIL_SENDER_ADDRESS",
  ],
  ["use(process.env.QUEUE_URL, process.env.POST_FROM);", ".env.example"],
])("the key that took its place is named if it can be told: %s", (code, found) => {
  expect(leftovers({}, { "src/mail.ts": code })).toEqual([found]);
});

test("a rename of a constant's value is seen, though no read was edited", () => {
  const constant = (key: string) => ({ "src/keys.ts": `export const SENDER_ENV = "${key}";` });
  const reader = {
    "src/mail.ts": 'import { SENDER_ENV } from "./keys"; use(process.env[SENDER_ENV]);',
  };
  expect(leftovers({ ...constant("MAIL_SENDER"), ...reader }, constant("POST_FROM"))).toEqual([
    ".env.example POST_FROM",
  ]);
});

test("a schema's field is left over when its last use goes", () => {
  const before = {
    "src/env.ts": schema("MAIL_SENDER: z.string()"),
    "src/mail.ts": 'import { env } from "./env"; use(env.MAIL_SENDER);',
  };
  expect(leftovers(before, REMOVED)).toEqual([".env.example", "src/env.ts"]);
});

test.each([
  ["another file reads it", { "src/other.ts": "use(process.env.MAIL_SENDER);" }, REMOVED],
  ["code in another language names it", { "main.go": 'os.Getenv("MAIL_SENDER")' }, REMOVED],
  [
    "another maker's image gets it",
    { "compose.yaml": "services:\n  smtp:\n    image: postfix\n    environment: [MAIL_SENDER]\n" },
    REMOVED,
  ],
  [
    "it is listed as external",
    { "livegate.config.jsonc": '{ "keys": { "external": { "MAIL_*": "the mailer" } } }' },
    REMOVED,
  ],
  ["a family now reads it", {}, { "src/mail.ts": "use(process.env[`MAIL_${name}`]);" }],
  [
    "a loop now reads it",
    {},
    {
      "src/mail.ts":
        "for (const [name, value] of Object.entries(process.env)) set(camel(name), value);",
    },
  ],
  ["its reader does not parse", {}, { "src/mail.ts": "use(process.env.A" }],
])("nothing is, where %s", (_, before, change) => expect(leftovers(before, change)).toEqual([]));

test("pages about the past, samples and a line that tells of the change keep the old name", () => {
  const pages = [
    "CHANGELOG.md",
    "docs/upgrading.md",
    "site/blog/launch.md",
    "examples/bare/README.md",
  ];
  const before = {
    ...Object.fromEntries(pages.map((page) => [page, "MAIL_SENDER"])),
    "examples/bare/package.json": "{}",
  };
  expect(leftovers(before, { ...REMOVED, "README.md": "MAIL_SENDER is gone." })).toEqual([
    ".env.example",
  ]);
});
