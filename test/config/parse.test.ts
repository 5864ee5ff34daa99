import { toJsonSchema } from "@valibot/to-json-schema";
import { describe, expect, test } from "vitest";
import { DEFAULT_CONFIG } from "#config/defaults";
import { ConfigError, parseConfig } from "#config/parse";
import { configSchema } from "#config/schema";
import { InputError } from "#support/errors";
import { run } from "../support/cli.js";
import { CHECKOUT } from "../support/project.js";

const FILE = "livegate.config.jsonc";
const BACKENDS = `"backends": { "a": { "files": ["a"] }, "b": { "files": ["b"] } }`;
const group = (more: string) =>
  `{ "parity": { "g": { "payload": ["src"], ${BACKENDS}, ${more} } } }`;

function refusal(text: string) {
  try {
    parseConfig(FILE, text);
  } catch (error) {
    if (error instanceof ConfigError) return error;
    throw error;
  }
  throw new Error("The configuration was accepted.");
}

describe("a valid configuration", () => {
  test("has the defaults for what it leaves out", () => {
    expect(parseConfig(FILE, `{ "$schema": "x" }`)).toEqual({ ...DEFAULT_CONFIG, file: FILE });
  });

  test("may have comments, trailing commas and CRLF", () => {
    const text = `// why\r\n{ "gates": { "optIn": {\r\n "RUN_SLOW": " nightly ", /* too */ }, }, }`;
    const start = text.indexOf("RUN_SLOW");
    expect(parseConfig(FILE, text).gates).toEqual({
      report: "suspect",
      optIn: [
        {
          name: "RUN_SLOW",
          reason: "nightly",
          table: ["gates", "optIn"],
          start,
          end: start + 8,
          line: 3,
        },
      ],
    });
  });

  test("gives every setting", () => {
    const config = parseConfig(
      FILE,
      JSON.stringify({
        include: ["src"],
        exclude: ["app/\\[id\\]"],
        rules: { "require-guard": "warn" },
        keys: { constantNames: [], readers: ["config.get"], writers: ["put"], match: "token-run" },
        gates: { report: "all" },
        skips: { allow: { "needs a key": "forks" } },
        parity: {
          api: {
            payload: ["src"],
            backends: {
              vm: { files: ["vm"], mustNotContain: ["kubectl"] },
              k8s: { files: ["k8s"], service: "api" },
            },
            keys: { internal: { JOB_ID: "handed on" } },
            services: false,
            placeholders: "@\\w+@",
          },
        },
      }),
    );
    expect(config).toMatchObject({
      include: ["src"],
      exclude: ["app/\\[id\\]"],
      rules: { "require-guard": "warn" },
      keys: { constantNames: [], readers: ["config.get"], writers: ["put"], match: "token-run" },
      gates: { report: "all" },
      skips: { allow: [{ name: "needs a key", reason: "forks" }] },
      parity: [
        {
          name: "api",
          match: ["*"],
          shared: [],
          backends: [
            { name: "vm", files: ["vm"], mustNotContain: ["kubectl"] },
            { name: "k8s", files: ["k8s"], service: "api", mustNotContain: [] },
          ],
          keys: { byDesign: [], internal: [{ table: ["parity", "api", "keys", "internal"] }] },
          services: false,
          placeholders: "@\\w+@",
        },
      ],
    });
  });

  test("keeps repeated exceptions, and names that every object has", () => {
    const text = `{ "keys": { "external": { "A": "1", "A": "2", "__proto__": "3" } } }`;
    const { external } = parseConfig(FILE, text).keys;
    expect(external.map(({ name, reason }) => name + reason)).toEqual(["A1", "A2", "__proto__3"]);
  });

  test("may name its backends like properties of every object", () => {
    const text = group(`"shared": []`).replace(`"a":`, `"constructor":`);
    expect(parseConfig(FILE, text).parity[0].backends[0].name).toBe("constructor");
  });
});

describe("a faulty configuration", () => {
  test.each([
    [
      `{ "keys": { "raeders": [] } }`,
      `"raeders"`,
      `Unknown setting keys.raeders. Did you mean "readers"?`,
    ],
    [
      `{ "toString": 1 }`,
      `"toString"`,
      "Unknown setting toString. The choices are include, exclude,",
    ],
    [
      `{ "rules": { "livegate/require-guard": "off" } }`,
      `"livegate/require-guard"`,
      `Did you mean "require-guard"?`,
    ],
    [
      `{ "rules": { "require-guard": 2 } }`,
      "2",
      `rules.require-guard must be one of "off", "warn", "error".`,
    ],
    [`{ "exclude": "dist" }`, `"dist"`, "exclude must be a list"],
    [`{ "exclude": ["a", 7] }`, "7", "exclude[1] must be a string."],
    [`{ "exclude": [""] }`, `""`, "inside the root"],
    [`{ "exclude": ["../x"] }`, `"../x"`, "inside the root"],
    [`{ "exclude": ["/x"] }`, `"/x"`, "inside the root"],
    [`{ "exclude": ["src\\\\old"] }`, `"src\\\\old"`, "written with /"],
    [`{ "include": [] }`, "[]", "include must not be empty."],
    [`{ "keys": [] }`, "[]", "keys must be an object."],
    [`[]`, "[]", "The configuration must be an object."],
    [`{ "gates": { "optIn": ["A"] } }`, `["A"]`, `{ "name": "reason" }`],
    [`{ "gates": { "optIn": { "A": " " } } }`, `" "`, "gates.optIn.A needs a reason"],
    [`{ "gates": { "optIn": { "A": true, "A": "x" } } }`, "true", "gates.optIn.A needs a reason"],
    [`{ "skips": { "allow": { "a b": null } } }`, "null", `skips.allow["a b"] needs a reason`],
    [`{ "skips": { "allow": { "": "all" } } }`, `""`, "skips.allow holds a blank name."],
    [`{ "exclude": [], "exclude": [] }`, `"exclude"`, "exclude is given twice"],
    [`{ "parity": { "g": { ${BACKENDS} } } }`, `"g"`, `parity.g needs "payload".`],
    [
      `{ "parity": { "g": { "payload": ["a"], "backends": {} } } }`,
      "{}",
      "needs two backends or more",
    ],
    [group(`"services": true`), "true", "parity.g.services must be an object or false."],
    [
      group(`"services": { "internal": {} }`),
      `"internal"`,
      "Unknown setting parity.g.services.internal.",
    ],
    [
      group(`"placeholders": "(@"`),
      `"(@"`,
      "parity.g.placeholders cannot be used. Invalid regular",
    ],
    [group(`"placeholders": "@*"`), `"@*"`, "matches empty text"],
    [`{ "exclude": [] "include": [] }`, `"include"`, "a comma is missing"],
    [`{ keys: {} }`, "keys", "straight double quotes"],
    [`{\u00a0"keys": {} }`, "\u00a0", "no-break space"],
    [`{ "keys": {`, "", "a } is missing"],
    [`// nothing\n`, "", "The file is empty."],
    ["{\0}\0", "", "not UTF-8"],
    [`{ "\\u001b[2J": 1 }`, `"\\u001b[2J"`, `["\\u001b[2J"]`],
  ])("%j", (text, culprit, message) => {
    const { problems } = refusal(text);
    expect(problems).toHaveLength(1);
    expect(problems[0].message).toContain(message);
    expect(text.slice(problems[0].start, problems[0].end)).toBe(culprit);
  });

  test("nested without end is refused, not a crash", () => {
    expect(refusal("[".repeat(200_000)).message).toContain("nested too deeply");
  });

  test("is an input error that lists every fault with its file and line", () => {
    const error = refusal(`{\n"exlude": [],\n"gates": { "report": "most" },\n"rule": {}\n}`);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message.split("\n")).toEqual([
      `${FILE}:2: Unknown setting exlude. Did you mean "exclude"?`,
      `${FILE}:3: gates.report must be one of "suspect", "dormant", "all".`,
      `${FILE}:4: Unknown setting rule. Did you mean "rules"?`,
    ]);
  });
});

test("the JSON Schema describes each setting and allows no others", () => {
  const schema = toJsonSchema(configSchema);
  expect(schema).toMatchObject({
    additionalProperties: false,
    properties: {
      gates: {
        properties: { report: { enum: ["suspect", "dormant", "all"], default: "suspect" } },
      },
      parity: { additionalProperties: { required: ["payload", "backends"] } },
    },
  });
  for (const setting of Object.values(schema.properties))
    expect(setting).toHaveProperty("description");
});

test("the libraries are loaded only when there is a configuration to parse", async () => {
  const script = `
    const loaded = () => Object.keys(require.cache).filter((file) => /valibot|jsonc/.test(file)).length;
    const { parseConfig } = require("#config/parse");
    const before = loaded();
    parseConfig("f", "{}");
    console.log(JSON.stringify([before, loaded() > 0]));`;
  expect((await run(CHECKOUT, process.execPath, ["-e", script])).json()).toEqual([0, true]);
});

test("bytes that were not UTF-8 are refused in a name or a list, and harmless in a reason", () => {
  for (const text of [
    '{ "exclude": ["caf\uFFFD"] }',
    '{ "skips": { "allow": { "\uFFFD": "a" } } }',
  ])
    expect(refusal(text).message).toContain("Save the file as UTF-8");
  const harmless = '// \uFFFD\n{ "keys": { "external": { "A_B": "\uFFFD" } } }';
  expect(parseConfig(FILE, harmless).keys.external).toHaveLength(1);
});
