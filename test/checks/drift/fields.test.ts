import { describe, expect, test } from "vitest";
import { driftIn, example } from "./support.js";

const schema = (fields, input = "process.env") =>
  `import { z } from "zod";\nexport const env = z.object({ ${fields.map((key) => `${key}: z.string()`).join()} }).parse(${input});`;
const uses = (...keys) =>
  `import { env } from "./env";\n${keys.map((key) => `use(env.${key});`).join("")}`;

test.each([
  ["RELAY_PWD", "RELAY_PASSWORD"],
  ["RELAY_SECRET", "RELAY_SIGNING_SECRET"],
])("a rename from %s to %s that forgot only the schema is reported there", (old, name) => {
  const files = { "a.ts": uses(name), ".env.example": example(name) };
  expect(driftIn({ ...files, "env.ts": schema([old]) })).toEqual([`env.ts ${old} > ${name}`]);
  expect(driftIn({ ...files, "env.ts": schema([name]) })).toEqual([]);
});

test("a slip in a use of the parsed object is reported, also beside a right use", () => {
  expect(
    driftIn({ "env.ts": schema(["RELAY_HOST"]), "a.ts": uses("RELAY_HOST", "RELAY_HOTS") }),
  ).toEqual(["a.ts RELAY_HOTS > RELAY_HOST"]);
});

describe("a runtime map", () => {
  const fed = (field, value, more = {}) =>
    driftIn({
      "env.ts": schema(
        ["RELAY_HOST", field],
        `{ RELAY_HOST: process.env.RELAY_HOST, ${field}: ${value} }`,
      ),
      ...more,
    });

  test("that fills a field from a slip of its name reports the slip", () => {
    expect(fed("RELAY_REGION", "process.env.RELAY_REGOIN")).toEqual([
      "env.ts RELAY_REGOIN > RELAY_REGION",
    ]);
  });

  test("may fill a field from the name that the project sets, or fall back on it", () => {
    expect(
      fed("RELAY_DATABASE", "process.env.RELAY_DB", { ".env.example": example("RELAY_DB") }),
    ).toEqual([]);
    expect(fed("RELAY_DATABASE", "process.env.RELAY_DATABASE ?? process.env.RELAY_DB")).toEqual([]);
  });

  test("that fills a field from another field's key is a drift", () => {
    expect(fed("RELAY_USER", "process.env.RELAY_HOST")).toEqual(["env.ts RELAY_HOST > RELAY_USER"]);
    expect(
      fed("CACHE_HOST", "process.env.RELAY_HOST", { ".env.example": example("CACHE_HOST") }),
    ).toHaveLength(1);
  });

  test.each([
    ["CACHE_HOST", "process.env.RELAY_HOST"],
    ["VITE_RELAY_HOST", "process.env.RELAY_HOST"],
    ["RELAY_USER", "process.env.RELAY_USER ?? process.env.RELAY_HOST"],
    ["RELAY_ENABLED", "Boolean(process.env.RELAY_HOST)"],
  ])("may fill %s from %s", (field, value) => {
    expect(fed(field, value)).toEqual([]);
  });
});

test("a schema and its runtime map may be put together by another file", () => {
  const files = {
    "shape.ts": `import { z } from "zod";
      export const shape = z.object({ RELAY_REGION: z.string() });
      export const input = { RELAY_REGION: process.env.RELAY_REGOIN };`,
    "env.ts": 'import { input, shape } from "./shape"; export const env = shape.parse(input);',
  };
  expect(driftIn(files)).toEqual(["shape.ts RELAY_REGOIN > RELAY_REGION"]);
});

test("a field that is still used is not the forgotten half of a rename", () => {
  const found = driftIn({
    "env.ts": schema(["RELAY_HOST"]),
    "a.ts": uses("RELAY_HOST"),
    "b.ts": uses("RELAY_HOSTS"),
    ".env.example": "RELAY_HOSTS=",
  });
  expect(found.filter((finding) => finding.startsWith("env.ts"))).toEqual([]);
});
