import { describe, expect, test } from "vitest";
import { driftIn, example, reads } from "./support.js";

const workspace = {
  "package.json": '{ "workspaces": ["*"] }',
  "api/package.json": '{ "name": "api", "dependencies": { "core": "*" } }',
  "bot/package.json": '{ "name": "bot" }',
  "core/package.json": '{ "name": "core" }',
};

describe("an env file stands for its unit", () => {
  const listed = { ...workspace, "api/.env.example": example("PARCEL_HOOK_URLS") };

  test.each([
    ["api/a.js", 1],
    ["core/a.js", 1],
    ["bot/a.js", 0],
  ])("and the units that it uses: %s", (file, count) => {
    expect(driftIn({ ...listed, [file]: reads("PARCEL_HOOK_URL") })).toHaveLength(count);
  });

  test("so another program's read does not keep its key alive", () => {
    const files = { ...listed, "api/a.js": reads("PARCEL_HOOK_URL") };
    expect(driftIn({ ...files, "bot/a.js": reads("PARCEL_HOOK_URLS") })).toEqual([
      "api/.env.example PARCEL_HOOK_URLS > PARCEL_HOOK_URL",
    ]);
    expect(driftIn({ ...files, "core/a.js": reads("PARCEL_HOOK_URLS") })).toEqual([
      "api/a.js PARCEL_HOOK_URL > PARCEL_HOOK_URLS",
    ]);
  });

  test("and for a library behind a path alias", () => {
    const files = {
      "tsconfig.json": '{ "compilerOptions": { "paths": { "@x/core": ["./libs/core/a.ts"] } } }',
      "apps/api/project.json": "{}",
      "apps/api/.env.example": example("PARCEL_HOOK_URLS"),
      "apps/api/a.ts": reads("PARCEL_HOOK_URL"),
      "apps/api/README.md": "PARCEL_HOOK_URL",
      "libs/core/project.json": "{}",
      "libs/core/a.ts": reads("PARCEL_HOOK_URLS"),
    };
    expect(driftIn(files)).toEqual([]);
  });
});

test("the root's env file stands for the units below it, but not for a sample project", () => {
  const root = { ...workspace, ".env.example": example("PARCEL_HOOK_URLS") };
  expect(driftIn({ ...root, "bot/a.js": reads("PARCEL_HOOK_URL") })).toHaveLength(1);
  expect(driftIn({ ...root, "examples/chat/a.js": reads("PARCEL_HOOK_URL") })).toEqual([]);
});

test("a sample project's env file stands for it alone", () => {
  const sample = {
    ...workspace,
    "examples/chat/package.json": '{ "dependencies": { "core": "*" } }',
    "examples/chat/.env.example": example("PARCEL_HOOK_URLS"),
  };
  expect(driftIn({ ...sample, "examples/chat/a.js": reads("PARCEL_HOOK_URL") })).toHaveLength(1);
  expect(driftIn({ ...sample, "core/a.js": reads("PARCEL_HOOK_URL") })).toEqual([]);
});

describe("two services of one package", () => {
  const service = (name, key) =>
    `  ${name}:\n    build: .\n    command: node ${name}.js\n    environment:\n      ${key}: x\n`;
  const project = (web, cron) => ({
    "package.json": "{}",
    Dockerfile: "FROM node\nWORKDIR /app\nCOPY . .\n",
    "compose.yaml": `services:\n${service("web", web)}${service("cron", cron)}`,
    "web.js": reads("PARCEL_TOPIC"),
    "cron.js": reads("PARCEL_TOPICS"),
  });

  test("are two findings if each has the other's spelling", () => {
    expect(driftIn(project("PARCEL_TOPICS", "PARCEL_TOPIC"))).toEqual([
      "compose.yaml PARCEL_TOPICS > PARCEL_TOPIC",
      "compose.yaml PARCEL_TOPIC > PARCEL_TOPICS",
    ]);
  });

  test("may each have a spelling of its own", () => {
    expect(driftIn(project("PARCEL_TOPIC", "PARCEL_TOPICS"))).toEqual([]);
  });
});

test("a package script's key is for the file that it starts", () => {
  const project = (file) => ({
    "package.json": JSON.stringify({ scripts: { seed: `PARCEL_ROWS=5 node ${file}` } }),
    "seed.js": reads("PARCEL_ROW"),
    "other.js": "",
  });
  expect(driftIn(project("seed.js"))).toEqual(["package.json PARCEL_ROWS > PARCEL_ROW"]);
  expect(driftIn(project("other.js"))).toEqual([]);
});

describe("a program that reads keys without naming them", () => {
  const files = { ".env.example": example("PARCEL_ZONES"), "a.js": reads("PARCEL_ZONE") };

  test.each([
    "export const all = new Proxy({}, { get: (_, name) => process.env[name.toUpperCase()] });",
    "for (const [name, value] of Object.entries(process.env)) configure(name.toLowerCase(), value);",
    "const get = (name) => process.env[name]; for (const name of wanted()) get(name);",
  ])("may read any: %s", (code) => {
    expect(driftIn(files)).toHaveLength(1);
    expect(driftIn({ ...files, "b.js": code })).toEqual([]);
  });

  test("is still held to a list whose other keys it names", () => {
    const many = Array.from({ length: 25 }, (_, index) => `SETTING_${index}`);
    const large = {
      ...files,
      "b.js": "use(process.env[process.argv[2]]);",
      "c.js": reads(...many),
    };
    const unnamed = many.map((key) => `PLUGIN_X_${key}`);
    expect(
      driftIn({ ...large, ".env.example": example("EAST_PARCEL_ZONE", ...many) }),
    ).toHaveLength(1);
    expect(driftIn({ ...large, ".env.example": example("EAST_PARCEL_ZONE", ...unnamed) })).toEqual(
      [],
    );
  });

  test("may ask its Proxy for a key of one word", () => {
    const many = Array.from({ length: 25 }, (_, index) => `SETTING_${index}`);
    const large = { ".env.example": example("DEPOTS", ...many), "c.js": reads("DEPOT", ...many) };
    const proxy = "export const all = new Proxy({}, { get: (_, name) => process.env[name] });";
    expect(driftIn(large)).toHaveLength(1);
    expect(driftIn({ ...large, "b.js": proxy })).toEqual([]);
  });
});

test("a framework's key is alive in a unit that has the framework", () => {
  const files = {
    ".env.example": example("NUXT_PARCEL_TOKEN"),
    "web/nuxt.config.ts":
      "export default { runtimeConfig: { parcelToken: process.env.PARCEL_TOKEN } };",
  };
  expect(driftIn(files)).toHaveLength(1);
  expect(driftIn({ ...files, "web/package.json": '{ "dependencies": { "nuxt": "*" } }' })).toEqual(
    [],
  );
});

test("a dependency may read the key that is named after it", () => {
  const files = {
    ".env.example": example("COURIER_API_KEY"),
    "a.js": reads("ALERT_COURIER_API_KEY"),
  };
  expect(driftIn(files)).toHaveLength(1);
  expect(
    driftIn({ ...files, "package.json": '{ "dependencies": { "@courier/sdk": "*" } }' }),
  ).toEqual([]);
});

test.each([
  ['"fixtures/child.js"', 0],
  ['"-e", "console.log(process.env.PARCEL_ZONES)"', 0],
  ['"a.js"', 1],
])("a test's key for the child node %s", (words, count) => {
  const spawning = `import { spawn } from "node:child_process";\nspawn("node", [${words}], { env: { PARCEL_ZONES: "1" } });`;
  expect(driftIn({ "a.js": reads("PARCEL_ZONE"), "a.test.js": spawning })).toHaveLength(count);
});

test("a key for a CI job's database, or for an image from elsewhere, is not for our code", () => {
  const container = "{ image: vendor/store, env: { STORE_PASS: x } }";
  const files = {
    "a.js": reads("STORE_PASSWORD"),
    ".github/workflows/ci.yml": `on: push\njobs: { a: { services: { db: ${container} }, steps: [run: node a.js] } }`,
    "compose.yaml": `services: { db: ${container.replace("env", "environment")} }`,
  };
  expect(driftIn(files)).toEqual([]);
  expect(driftIn({ ...files, "package.json": '{ "name": "store" }' })).toHaveLength(2);
});

test("a wrapper's test may make up a key that it sets and reads through the wrapper", () => {
  const files = {
    "on.js": 'export const on = (name) => process.env[name] === "1"; on("PARCEL_ZONE");',
    "on.test.js":
      'import { on } from "./on.js"; process.env.PARCEL_ZONES = "1"; on("PARCEL_ZONES");',
  };
  expect(driftIn(files)).toEqual([]);
});

test("what a test gives to its own child says nothing of another file's read", () => {
  const files = {
    "a.js": reads("PARCEL_ZONE"),
    "child.js": reads("PARCEL_ZONES"),
    "a.test.js": 'spawn("node", ["child.js"], { env: { PARCEL_ZONES: "1" } });',
  };
  expect(driftIn(files)).toEqual([]);
});

test("a folder with a Dockerfile may import the code around it", () => {
  const files = {
    "api/Dockerfile": "FROM node\nENV PARCEL_ZONES=1\n",
    "api/a.js": reads("PARCEL_ZONE"),
    "README.md": "PARCEL_ZONE",
  };
  expect(driftIn(files)).toHaveLength(1);
  expect(driftIn({ ...files, "shared/b.js": reads("PARCEL_ZONES") })).toEqual([]);
});

test("an env file also stands for a unit that reads its other keys", () => {
  const files = {
    ...workspace,
    "api/.env.example": example("PARCEL_ZONES", "BOT_CHANNEL"),
    "bot/a.js": reads("PARCEL_ZONE", "BOT_CHANNEL"),
  };
  expect(driftIn(files)).toEqual(["api/.env.example PARCEL_ZONES > PARCEL_ZONE"]);
  expect(driftIn({ ...files, "api/a.js": reads("BOT_CHANNEL") })).toEqual([]);
});

test("a CI key is for the task that Turborepo keeps it from", () => {
  const files = {
    ...workspace,
    "turbo.json": '{ "tasks": { "seed": { "env": ["PARCEL_ZONE"] } } }',
    "bot/package.json": '{ "name": "bot", "scripts": { "seed": "node a.js" } }',
    "bot/a.js": reads("PARCEL_ZONE"),
    "other.js": "",
    ".github/workflows/ci.yml":
      "on: push\njobs: { a: { env: { PARCEL_ZNOE: x }, steps: [run: node other.js, run: npx turbo run seed] } }",
  };
  expect(driftIn(files)).toEqual([".github/workflows/ci.yml PARCEL_ZNOE > PARCEL_ZONE"]);
});

test("a key of a platform's family is no slip of one outside it", () => {
  const given = (key: string, read: string) =>
    driftIn({ ".env.example": example(key), "a.js": reads(read) });
  expect(given("FLY_UPLOAD_TOKEN", "FLIMSY_UPLOAD_TOKEN")).toEqual([]);
  expect(given("FLY_UPLOAD_TOKNE", "FLY_UPLOAD_TOKEN")).toHaveLength(1);
});

test("a plain word is no typo of a well-known key of one word", () => {
  const code = `${reads("PATH", "NODE_OPTIONS")}\nconst TOOL = { method: "PATCH" }; send(TOOL, "NODE_OPTOINS");`;
  expect(driftIn({ "a.js": code })).toEqual(["a.js NODE_OPTOINS > NODE_OPTIONS"]);
});

test("an env file in a folder of its own is not taken to be for a shell script elsewhere", () => {
  const files = { "hosting/.env.example": example("PARCEL_HOST_PORT") };
  const script = 'serve "$PARCEL_PORT"\n';
  expect(driftIn({ ...files, "scripts/dev.sh": script })).toEqual([]);
  expect(driftIn({ ...files, "hosting/up.sh": script })).toHaveLength(1);
});

test("a block of keys that this code mostly does not read is for another program", () => {
  const beside = "ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT"
    .split(" ")
    .map((word) => `PARCEL_${word}_SIZE`);
  const files = (...read: string[]) => ({
    "package.json": '{ "name": "parcel" }',
    "compose.yaml": `services:\n  api:\n    image: parcel/api\n    environment: [PARCEL_HOOK_LOGO, ${beside.join()}]\n`,
    "a.js": reads("PARCEL_HOOK_LOGO_URL", ...read),
  });
  expect(driftIn(files(...beside))).toHaveLength(1);
  expect(driftIn(files())).toEqual([]);
});

test("in a custom resource, the image beside an env may stand one level down", () => {
  const running = (image: string) =>
    driftIn({
      "package.json": '{ "name": "parcel" }',
      "template.yaml": `apiVersion: host.example/v1\nkind: Template\nspec:\n  source: { image: ${image} }\n  env:\n    QUEUE_URI: { default: a }\n`,
      "a.js": reads("QUEUE_URL"),
    });
  expect(running("acme/parcel")).toHaveLength(1);
  expect(running("rabbitmq")).toEqual([]);
});
