import { describe, expect, test } from "vitest";
import { keysOf } from "#model/keys/keys";
import { childrenStartedBy, computedImportsOf, envFilesLoadedBy } from "#model/keys/scripts";
import { registryOf } from "../../support/registry.js";

const FILE = "app/src/a.ts";
const NO_PLACE = { file: undefined, start: undefined, end: undefined, line: undefined };
const withoutPlace = (fact) => ({ ...fact, ...NO_PLACE });

describe("a set", () => {
  test.each([
    ["process.env.SHOP_URL = 'a'", { value: "a" }],
    ["const url = 'a'; process.env.SHOP_URL = url", { value: "a" }],
    ["process.env.SHOP_URL = 'a\\n'", {}],
    ["process.env.SHOP_URL += 'a'", {}],
    ["process.env.SHOP_URL /* why */ ??= 'a'", { value: "a", isDefault: true }],
    ["process.env.SHOP_URL = process.env.SHOP_URL || 'a'", { value: "a", isDefault: true }],
    ["if (!process.env.SHOP_URL) { process.env.SHOP_URL = 'a' }", { value: "a", isDefault: true }],
    ["if (local) process.env.SHOP_URL = 'a'", { value: "a", conditional: true }],
    ["delete process.env.SHOP_URL", { deletes: true }],
    ["vi.stubEnv('SHOP_URL', undefined)", { deletes: true }],
    ["Reflect.deleteProperty(process.env, 'SHOP_URL')", { deletes: true }],
    ["Object.assign(process.env, { SHOP_URL: 1 })", { value: "1", holder: "process.env" }],
    [
      "export default define({ test: { env: { SHOP_URL: 'a' } } })",
      { value: "a", holder: "test.env" },
    ],
    [
      "export default { test: { projects: [{ test: { env: { SHOP_URL: url() } } }] } }",
      { holder: "test.projects.*.test.env" },
    ],
    [
      "const env = { SHOP_URL: 'a' }; const webServer = { env }; export default { webServer }",
      { value: "a", holder: "webServer.env" },
    ],
    [
      "const more = { SHOP_URL: 'a' }; export default { env: { ...(ci ? more : {}) } }",
      { value: "a", holder: "env", conditional: true },
    ],
    [
      "run({ env: { SHOP_URL: 'a', ...process.env } })",
      { value: "a", holder: "env", isDefault: true },
    ],
  ])("%s", (code, expected) => {
    const places = keysOf(registryOf({ [FILE]: code })).inFile(FILE);
    const { value, isDefault, deletes, conditional, holder } = places.find(
      ({ role }) => role === "set",
    );
    const text = value && code.slice(value.start, value.end);
    expect({ value: text, isDefault, deletes, conditional, holder }).toEqual(expected);
  });
});

describe("env files", () => {
  const cascade = (folder, mode = "*") =>
    [`.env.${mode}.local`, ".env.local", `.env.${mode}`, ".env"].map((name) => folder + name);

  test.each([
    ["import 'dotenv/config'", { paths: [".env"] }],
    ["if (dev) require('dotenv').config()", { paths: [".env"], conditional: true }],
    [
      "import { config as load } from 'dotenv'; load({ path: path.resolve(__dirname, '../.env.test') })",
      { paths: ["/app/.env.test"] },
    ],
    [
      "import dotenvx from '@dotenvx/dotenvx'; dotenvx.config({ path: ['a.env', `.env.${mode}`], overload: true })",
      { paths: [".env.*", "a.env"], overrides: true },
    ],
    ["process.loadEnvFile(new URL('../../.env', import.meta.url))", { paths: ["/.env"] }],
    ["import 'dotenv-flow/config'", { paths: cascade("") }],
    [
      "import { loadEnvConfig } from '@next/env'; loadEnvConfig(process.cwd())",
      { paths: cascade("") },
    ],
    [
      "import { loadEnv } from 'vite'; const here = dirname(fileURLToPath(import.meta.url)); loadEnv('test', here, '')",
      { paths: cascade("/app/src/", "test"), prefixes: [""], returned: true },
    ],
    ["// import 'dotenv/config'", undefined],
  ])("%s", (code, expected) => {
    const loads = envFilesLoadedBy(registryOf({ [FILE]: code }), FILE).map(withoutPlace);
    expect(loads).toEqual(expected ? [expected] : []);
  });
});

describe("a child", () => {
  const imports = "import cp, { fork } from 'node:child_process'; import { execa } from 'execa';";

  test.each([
    [
      "cp.spawn(process.execPath, [join(__dirname, 'b.js'), port])",
      { words: ["node", "/app/src/b.js", "*"], inherits: true },
    ],
    [
      "fork('./b.js', { env: { SHOP_URL: 'a' } })",
      { words: ["node", "./b.js"], inherits: false, groups: 1 },
    ],
    [
      "execa('tsx', ['b.ts'], { env: { SHOP_URL: 'a' }, cwd: 'app' })",
      { words: ["tsx", "b.ts"], inherits: true, groups: 1, cwd: "app" },
    ],
    [
      "const run = promisify(cp.exec); run(`node ${__dirname}/../b.js`, { env: { ...process.env, ...more } })",
      { words: ["node /app/b.js"], isShell: true, inherits: true, groups: 1, isOpen: true },
    ],
    [
      "execa({ cwd: 'app' })`npm run ${name}`",
      { words: ["npm run *"], isShell: true, inherits: true, cwd: "app" },
    ],
  ])("%s", (code, expected) => {
    const children = childrenStartedBy(registryOf({ [FILE]: imports + code }), FILE);
    const found = children.map((child) => ({
      ...withoutPlace(child),
      groups: child.groups.length || undefined,
    }));
    expect(found).toEqual([expected]);
  });

  test("leaves none of its words in the facts", () => {
    const registry = registryOf({
      [FILE]: `${imports} cp.spawn('psql', ['--password', 'hunter2'])`,
    });
    expect(JSON.stringify(registry.facts(FILE))).not.toContain("hunter2");
  });
});

test("computed imports are patterns", () => {
  const code = "import('./a.js'); require('./b'); import(`./plugins/${name}.js`); require(file)";
  expect(computedImportsOf(registryOf({ [FILE]: code }), FILE)).toEqual(["./plugins/*.js", "*"]);
});

describe("an unseen read", () => {
  const wrapper = "export const setting = (name) => process.env[name];";
  const keysIn = (code) =>
    keysOf(registryOf({ [FILE]: code, "app/src/own.ts": "export const load = () => 1" }));

  test.each([
    ["export const env = new Proxy({}, { get: (_, name) => process.env[name] })", "proxy"],
    [
      "for (const [name, value] of Object.entries(process.env)) settings[camel(name)] = value",
      "loop",
    ],
    ["use(process.env[row().name])", "computed"],
    [`${wrapper} setting(service.toUpperCase())`, "computed"],
    ["import nconf from 'nconf'; nconf.argv().env()", "loader"],
    ["import { settingsFrom } from 'some-library'; settingsFrom(process.env)", "loader"],
  ])("is %s", (code, how) => {
    expect(keysIn(code).unseenReadsIn(FILE)).toMatchObject([{ how, line: 1 }]);
  });

  test.each([
    "spawn('a', { env: { ...process.env } })",
    "Object.fromEntries(Object.entries(process.env).filter(([, value]) => value))",
    "for (const [name, value] of Object.entries(process.env)) if (value) child[name] = value",
    "for (const name of Object.keys(process.env)) saved[name] = process.env[name]",
    "const NAMES = { a: 'SHOP_URL' }; use(process.env[NAMES[kind]])",
    `${wrapper} setting('SHOP_URL'); ['SHOP_PORT'].map(setting)`,
    "import { load } from './own'; load(process.env)",
  ])("is not %s", (code) => expect(keysIn(code).unseenReads).toEqual([]));

  test.each([
    "for (const name in process.env) if (name.startsWith('SHOP_')) use(process.env[name])",
    "import yargs from 'yargs'; yargs(argv).env('SHOP_').parse()",
  ])("is a family, if it has a prefix: %s", (code) => {
    const { unseenReads, families } = keysIn(code);
    expect([unseenReads, families]).toEqual([[], [{ pattern: "SHOP_*", file: FILE }]]);
  });
});
