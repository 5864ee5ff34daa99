import { describe, expect, test } from "vitest";
import { explainDrift, keysNear } from "#checks/drift/explain";
import { externalEntriesInUse } from "#checks/drift/external";
import { registryOf } from "../../support/registry.js";
import { driftIn, example, reads } from "./support.js";

const compose = (image, key) =>
  `services:\n  a:\n    image: ${image}\n    environment:\n      ${key}: x\n`;

describe("a key that is given and never read", () => {
  test.each([
    ["SHOP_QUEU_URL", "SHOP_QUEUE_URL"],
    ["QUEUE_DEPTH", "SHOP_QUEUE_DEPTH"],
    ["MAP_URL", "VITE_MAP_URL"],
    ["VITE_MAP_URL", "NEXT_PUBLIC_MAP_URL"],
    ["LEDGER_API_KEY", "LEDGER_API_TOKEN"],
    ["LEDGER_SYNC_DISABLED", "LEDGER_SYNC_ENABLED"],
    ["OLDNAME_LEDGER_SYNC", "NEWNAME_LEDGER_SYNC"],
    ["OTEL_EXPORTER_OTLP_ENDPIONT", "OTEL_EXPORTER_OTLP_ENDPOINT"],
  ])("%s drifts from %s", (given, read) => {
    expect(driftIn({ ".env.example": example(given), "a.ts": reads(read) })).toEqual([
      `.env.example ${given} > ${read}`,
    ]);
  });

  test.each([
    ["LEDGER_API_KEY", "ATLAS_API_KEY"],
    ["LEDGER_URL", "CACHE_URL"],
    ["LEDGER_SYNC_URL", "LEDGER_SYNC_DELAY"],
    ["VERSION", "LEDGER_VERSION"],
    ["LEDGER_SOURCE_SHARD_HOST", "LEDGER_TARGET_SHARD_HOST"],
    ["LEDGER_SYNC_URL_2", "LEDGER_SYNC_URL"],
  ])("%s is another setting than %s", (given, read) => {
    expect(driftIn({ ".env.example": example(given), "a.ts": reads(read) })).toEqual([]);
  });

  test("is one of a family if a third key has the same frame", () => {
    const files = {
      ".env.example": example("EAST_LEDGER_SYNC"),
      "a.ts": reads("WEST_LEDGER_SYNC", "NORTH_LEDGER_SYNC"),
    };
    expect(driftIn(files)).toEqual([]);
  });

  test("means the closest of several twins", () => {
    const files = {
      ".env.example": example("LEDGER_SYNC_TOKN"),
      "a.ts": reads("LEDGER_SYNC", "LEDGER_SYNC_TOKEN"),
    };
    expect(driftIn(files)).toEqual([".env.example LEDGER_SYNC_TOKN > LEDGER_SYNC_TOKEN"]);
  });

  test("is not kept alive by the test that saves and restores it", () => {
    const files = {
      "a.ts": reads("SHOP_QUEUE_URL"),
      "a.test.ts": "const old = process.env.SHOP_QUEU_URL;\nprocess.env.SHOP_QUEU_URL = old;",
    };
    expect(driftIn(files)).toHaveLength(2);
  });

  test("has a twin in a key that is looked up in an env that is handed in", () => {
    const files = {
      "a.ts": "export const f = (env) => env.SHOP_QUEUE_URL;",
      "a.test.ts": "vi.stubEnv('SHOP_QUEUE_URL', '')",
      "b.test.ts": "vi.stubEnv('SHOP_QUEU_URL', '')",
    };
    expect(driftIn(files)).toEqual(["b.test.ts SHOP_QUEU_URL > SHOP_QUEUE_URL"]);
  });

  test("is right if it has the constant, and the read is reported", () => {
    const files = {
      "a.ts": "const name = 'SHOP_QUEUE_URL'; process.env[name] = '1'",
      "b.ts": reads("SHOP_QUEU_URL"),
    };
    expect(driftIn(files)).toEqual(["b.ts SHOP_QUEU_URL > SHOP_QUEUE_URL"]);
  });
});

test("a read that has a default is a setting of its own, and a bare one has drifted", () => {
  const files = { ".env.example": example("LEDGER_SYNC_URL"), "a.ts": reads("LEDGER_SYNC_URL") };
  expect(driftIn({ ...files, "b.ts": "use(process.env.LEDGER_URL ?? 'x')" })).toEqual([]);
  expect(driftIn({ ...files, "b.ts": reads("LEDGER_URL") })).toEqual([
    "b.ts LEDGER_URL > LEDGER_SYNC_URL",
  ]);
});

describe("a bare string", () => {
  const constant = { "a.ts": 'export const SOURCES_ENV = "LEDGER_SOURCES";' };

  test("counts only as a slip of a constant's key, or a typo of a tool's", () => {
    expect(driftIn({ ...constant, "b.ts": 'f("LEDGER_SOUCRES")' })).toHaveLength(1);
    expect(driftIn({ ...constant, "b.ts": 'f("SAMPLE_LEDGER_SOURCES")' })).toEqual([]);
    expect(driftIn({ "a.ts": reads("LEDGER_SOURCES"), "b.ts": 'f("LEDGER_SOUCRES")' })).toEqual([]);
    expect(driftIn({ "a.ts": reads("AWS_REGION"), "b.ts": 'f("AWS_REGOIN")' })).toHaveLength(1);
  });

  test.each([
    'enum Part { One = "LEDGER_SOURCE" }',
    'f({ code: "LEDGER_SOURCE" })',
    'f({ LEDGER_SOURCE: "LEDGER_SOURCE" })',
    'throw new AppError("LEDGER_SOURCE")',
    'if (result.status === "LEDGER_SOURCE") f()',
    'switch (x) { case "LEDGER_SOURCE": }',
    "export const ErrorCodes = { LEDGER_SOURCE: 1 } as const",
  ])("is no key in %s", (code) => {
    expect(driftIn({ ...constant, "b.ts": code })).toEqual([]);
  });
});

test("a typo in a file that reads the right key too is meant only as its fallback", () => {
  const apart = (key, gap) => ({
    ".env.example": example("LEDGER_BATCH_URL"),
    "a.ts": reads("LEDGER_BATCH_URL") + "\n".repeat(gap) + reads(key),
  });
  expect(driftIn(apart("LEDGER_BACH_URL", 9))).toEqual(["a.ts LEDGER_BACH_URL > LEDGER_BATCH_URL"]);
  expect(driftIn(apart("LEDGER_BACH_URL", 1))).toEqual([]);
  expect(driftIn(apart("LEDGER_PATCH_URL", 9))).toEqual([]);
});

test.each([
  {
    "next.config.js": "const maxRows = process.env.MAX_ROWS;\nexport default { env: { maxRows } };",
  },
  { "turbo.json": '{ "globalEnv": ["MAP_STYLE"] }', "a.ts": reads("NEXT_PUBLIC_MAP_STYLE") },
  {
    ".env": example("STORE_CACHE_DELAY"),
    "a.ts": reads("STORE_DELAY", "STORE_HOST", "STORE_CACHE_HOST"),
  },
])("a leftover that keeps no setting from arriving is no drift (%#)", (files) => {
  expect(driftIn(files)).toEqual([]);
});

test("a wrong read is reported in every file that it was copied to", () => {
  const files = { ".env.example": example("LEDGER_SYNC_URL"), "a.ts": reads("LEDGER_SYNC_URL") };
  expect(
    driftIn({ ...files, "b.ts": reads("LEDGER_URL"), "c.ts": reads("LEDGER_URL") }),
  ).toHaveLength(2);
});

test("code that sets a key with another word in it does so for some library", () => {
  const setting = (key) => ({
    "a.ts": reads("LEDGER_SYNC_URL"),
    "b.ts": `process.env.${key} = url;`,
  });
  expect(driftIn(setting("SYNC_URL"))).toEqual([]);
  expect(driftIn(setting("LEDGER_URL_SYNC"))).toHaveLength(1);
});

test("an unknown name is led to the keys that it may mean", () => {
  const registry = registryOf({ "a.ts": reads("MAIL_PWD", "MAIL_PORT", "MAIL_HOST") });
  expect(keysNear(registry, "MAIL_PASSWORD")).toEqual(["MAIL_PWD"]);
  expect(keysNear(registry, "UNRELATED_THING_ENTIRELY")).toEqual([]);
});

test("a typo beside the schema that has the key is no fallback, but another spelling may be", () => {
  const schema = "z.object({ LEDGER_SYNC_URL: z.string() }).parse(process.env);";
  expect(driftIn({ "a.ts": schema + reads("LEDGER_SNYC_URL") })).toEqual([
    "a.ts LEDGER_SNYC_URL > LEDGER_SYNC_URL",
  ]);
  expect(driftIn({ "a.ts": schema + reads("LEDGER_SYNC_URI") })).toEqual([]);
  const chained = "use(parsed.LEDGER_SYNC_URL ?? process.env.LEDGER_SNYC_URL);";
  expect(driftIn({ "a.ts": schema + chained })).toEqual([]);
  const cast = "use(process.env.LEDGER_SNYC_URL || (settings().LEDGER_SYNC_URL as string));";
  expect(driftIn({ "a.ts": schema + cast })).toEqual([]);
  const comment = `// LEDGER_SYNC_URL || nothing\n${reads("LEDGER_SNYC_URL")}`;
  expect(driftIn({ "a.ts": schema + comment })).toHaveLength(1);
});

test("a key is read through an imported class's method, with a constant of any name", () => {
  const files = {
    "settings.ts": "export class Settings { static get(name) { return process.env[name]; } }",
    "names.ts": 'export const names = { url: "LEDGER_SYNC_URL" };',
    "a.ts":
      'import { Settings } from "./settings"; import { names } from "./names"; Settings.get(names.url);',
    ".env": example("LEDGER_SNYC_URL"),
  };
  expect(driftIn(files)).toEqual([".env LEDGER_SNYC_URL > LEDGER_SYNC_URL"]);
});

describe("beside a twin that works, a changed word is a setting of its own", () => {
  const working = { ".env.example": example("LEDGER_SYNC_URL"), "a.ts": reads("LEDGER_SYNC_URL") };

  test("if its file reads other keys with that word", () => {
    expect(driftIn({ ...working, "b.ts": reads("LEDGER_EDGE_SYNC_URL") })).toHaveLength(1);
    const both = reads("LEDGER_EDGE_SYNC_URL", "LEDGER_EDGE_REGION");
    expect(driftIn({ ...working, "b.ts": both })).toEqual([]);
  });

  test("if that word tells two other keys apart", () => {
    const others = reads("LEDGER_SYNC_DELAY", "LEDGER_DELAY");
    expect(driftIn({ ...working, "b.ts": reads("LEDGER_URL"), "c.ts": others })).toEqual([]);
  });

  test("if it is the longer name, in a project that lists few of its keys", () => {
    const unlisted = reads("ONE_A", "TWO_B", "THREE_C", "FOUR_D");
    expect(
      driftIn({ ...working, "b.ts": reads("LEDGER_EDGE_SYNC_URL"), "c.ts": unlisted }),
    ).toEqual([]);
  });

  test("if only another application's env file gives it", () => {
    const apps = {
      "package.json": '{ "workspaces": ["*"] }',
      "api/package.json": '{ "name": "api" }',
      "api/.env.example": example("EDGE_LEDGER_SYNC_URL"),
      "api/a.ts": reads("EDGE_LEDGER_SYNC_URL"),
      "web/package.json": '{ "name": "web" }',
    };
    expect(driftIn({ ...apps, "api/.env.test": example("LEDGER_SYNC_URL") })).toHaveLength(1);
    expect(driftIn({ ...apps, "web/.env.test": example("LEDGER_SYNC_URL") })).toEqual([]);
  });
});

describe("an innocent explanation is given for", () => {
  const twin = { "a.ts": reads("LEDGER_SYNC_URL") };
  const supplied = { ...twin, ".env.example": example("LEDGER_SYNC_URL") };

  test.each([
    [
      "a well-known key",
      "NODE_OPTIONS",
      { "a.ts": reads("NODE_OPTS"), ".env": example("NODE_OPTIONS") },
      "Node.js reads",
    ],
    [
      "an image from elsewhere",
      "LEDGER_SYNC_URI",
      {
        ...twin,
        ".env": example("LEDGER_SYNC_URI"),
        "compose.yaml": "services: { a: { image: vendor/tool, env_file: .env } }",
      },
      "it goes to vendor/tool",
    ],
    [
      "a computed key",
      "LEDGER_SYNC_URI",
      { ...twin, "b.ts": "process.env[`LEDGER_SYNC_${a}`]", ".env": example("LEDGER_SYNC_URI") },
      "computed key LEDGER_SYNC_*",
    ],
    [
      "one file that sets both",
      "LEDGER_SYNC_URI",
      { ...twin, ".env": example("LEDGER_SYNC_URI", "LEDGER_SYNC_URL") },
      "set together",
    ],
    [
      "a copy under a second name",
      "LEDGER_SYNC_URI",
      { ...supplied, Dockerfile: "FROM node\nENV LEDGER_SYNC_URI=${LEDGER_SYNC_URL}\n" },
      "a copy of the other",
    ],
    [
      "another language",
      "LEDGER_SYNC_URI",
      { ...twin, ".env": example("LEDGER_SYNC_URI"), "main.go": 'os.Getenv("LEDGER_SYNC_URI")' },
      "main.go mentions it",
    ],
    [
      "a file that does not parse",
      "LEDGER_SYNC_URI",
      { ...twin, ".env": example("LEDGER_SYNC_URI"), "b.ts": "get(LEDGER_SYNC_URI" },
      "b.ts mentions it",
    ],
    [
      "a documented read",
      "LEDGER_SYNC_URI",
      { ...supplied, "b.ts": reads("LEDGER_SYNC_URI"), "README.md": "`LEDGER_SYNC_URI`" },
      "README.md names it",
    ],
    [
      "a fallback",
      "LEDGER_SYNC_URI",
      { ...supplied, "b.ts": reads("LEDGER_SYNC_URI", "LEDGER_SYNC_URL") },
      "b.ts reads both",
    ],
    [
      "a public copy",
      "VITE_LEDGER_SYNC_URL",
      { ...supplied, "b.ts": reads("VITE_LEDGER_SYNC_URL") },
      "public copy",
    ],
    [
      "a key passed on under another name",
      "SYNC_URL",
      {
        "next.config.js": "process.env.syncUrl = process.env.SYNC_URL",
        "a.ts": reads("syncUrl"),
      },
      "passes one on",
    ],
  ])("%s", (_name, key, files, reason) => {
    expect(driftIn(files)).toEqual([]);
    expect(explainDrift(registryOf(files), key)[0]).toContain(reason);
  });

  test("no image that has the project's name", () => {
    const files = {
      ...twin,
      "package.json": '{ "name": "tally" }',
      "compose.yaml": compose("acme/tally:1", "LEDGER_SYNC_URI"),
    };
    expect(driftIn(files)).toEqual(["compose.yaml LEDGER_SYNC_URI > LEDGER_SYNC_URL"]);
  });
});

test("keys.external silences what it lists, and only an entry that does so is in use", () => {
  const files = {
    "livegate.config.json":
      '{ "keys": { "external": { "*_URI": "a sidecar", "LEDGER_GONE": "old", "LEDGER_PORT": "fine" } } }',
    "a.ts": reads("LEDGER_SYNC_URL", "LEDGER_PORT"),
    ".env": example("LEDGER_SYNC_URI", "LEDGER_PORT"),
  };
  expect(driftIn(files)).toEqual([]);
  expect([...externalEntriesInUse(registryOf(files))]).toEqual(["*_URI"]);
});
