import { expect, test } from "vitest";
import { gateFaultsIn } from "#checks/gates/faults";
import { registryOf } from "../../support/registry.js";
import { workflow } from "./support.js";

const CI = workflow(["npx vitest"], {
  env: { IS_ON: "TRUE", IS_OFF: "false", EMPTY_ONE: "", A_SECRET: "${{ secrets.X }}" },
});

function blamed(condition: string, setUp = "", files = {}) {
  const code = `${setUp}\nit.skipIf(${condition.replaceAll("$.", "process.env.")})("a", f);`;
  const config = { "livegate.config.json": '{ "gates": { "report": "dormant" } }' };
  const registry = registryOf({ ...config, ...CI, ...files, "test/a.test.ts": code });
  return gateFaultsIn(registry, "test/a.test.ts").flatMap(({ keys }) => keys);
}

test.each([
  ["!$.IS_OFF", []],
  ["!$.EMPTY_ONE", ["EMPTY_ONE"]],
  ["$.EMPTY_ONE === undefined", []],
  ["$.IS_ON !== 'true'", ["IS_ON"]],
  ["$.IS_ON?.toLowerCase() !== 'true'", []],
  ["!$.NOT_SET?.trim()", ["NOT_SET"]],
  ["!['1', 'true'].includes($.NOT_SET ?? '')", ["NOT_SET"]],
  ["!/^(1|true)$/i.test($.IS_ON)", []],
  ["!/^(1|true)$/i.test($.IS_OFF)", ["IS_OFF"]],
  ["Number($.NOT_SET ?? 0) < 1", ["NOT_SET"]],
  ["!($.NOT_SET || 'fallback')", []],
  ["typeof $.NOT_SET === 'undefined'", ["NOT_SET"]],
  ["!('NOT_SET' in process.env)", ["NOT_SET"]],
  ["!import.meta.env.NOT_SET", ["NOT_SET"]],
  ["!Deno.env.get('NOT_SET')", ["NOT_SET"]],
  ["!$.A_SECRET", []],
  ["$.A_SECRET", []],
  ["!$.A_SECRET || !$.NOT_SET", ["NOT_SET"]],
  ["!$.A_SECRET && !$.NOT_SET", []],
  ["!($.IS_ON && $.NOT_SET)", ["NOT_SET"]],
  ["!$.NOT_SET || !$.NOR_THIS", ["NOT_SET", "NOR_THIS"]],
  ["!($.NOT_SET ?? $.NOR_THIS)", ["NOT_SET", "NOR_THIS"]],
  ["!$.NOT_SET || process.platform === 'win32'", ["NOT_SET"]],
  ["!$.NOT_SET && process.platform === 'win32'", []],
  ["!['IS_ON', 'NOT_SET'].every((name) => process.env[name])", ["NOT_SET"]],
  ["['IS_ON', 'NOT_SET'].filter((name) => !process.env[name]).length > 0", ["NOT_SET"]],
  ["$.CI", ["CI"]],
  ["$.CI === 'true' && $.RUNNER_OS === 'Windows'", []],
  ["$.CI && !$.NOT_SET", ["NOT_SET"]],
  ["$.CI || !$.NOT_SET", ["CI", "NOT_SET"]],
  ["!$.BUILDKITE", []],
  ["!$.DISPLAY", []],
  ["!$.GITHUB_TOKEN", ["GITHUB_TOKEN"]],
  ["['IS_ON', 'NOT_SET'].find((name) => !process.env[name])", ["NOT_SET"]],
  ["!Object.values({ a: $.IS_ON, b: $.NOT_SET }).every(Boolean)", ["NOT_SET"]],
  ["!new Set(['1', 'true']).has($.IS_OFF)", ["IS_OFF"]],
  ["!JSON.parse($.IS_OFF)", ["IS_OFF"]],
  ["!JSON.parse($.IS_ON)", []],
])("%s is shut by %j", (condition, keys) => {
  expect(blamed(condition)).toEqual(keys);
});

test.each([
  ["!key", "const { NOT_SET: key } = process.env;"],
  ["!key", "let key; before(() => { key = process.env.NOT_SET; });"],
  ["skip", "let skip = false; if (!process.env.NOT_SET) { skip = true; }"],
  ["!key", "import { env } from 'node:process'; const key = env.NOT_SET;"],
  ["!process.env[NAME]", "const NAME = 'NOT_SET';"],
  ["!process.env[Names.Key]", "enum Names { Key = 'NOT_SET' }"],
  ["!has('SET')", "const has = (name) => !!process.env[`NOT_${name}`];"],
  ["!all('IS_ON', 'NOT_SET')", "const all = (...names) => names.every((n) => process.env[n]);"],
  [
    "!ready()",
    "function ready(env = process.env) { if (!env.NOT_SET) return false; return ping(); }",
  ],
  ["!config.live.key", "const config = { live: { key: process.env.NOT_SET } } as const;"],
  ["!env.NOT_SET", "const env = z.object({ NOT_SET: z.string().optional() }).parse(process.env);"],
  ["!env.NOT_SET", "const env = cleanEnv(process.env, { NOT_SET: bool({ default: false }) });"],
  [
    "!env.NOT_SET",
    "const env = z.object({ NOT_SET: z.string() /* a, b */ .optional() }).parse(process.env);",
  ],
  ["!Live.isOn", "class Live { static get isOn() { return !!process.env.NOT_SET; } }"],
  [
    "!isOn()",
    "function isOn() { switch (process.env.NOT_SET) { case '1': case 'on': return true; default: return false; } }",
  ],
  [
    "!has(['IS_ON', 'NOT_SET'])",
    "function has(keys) { for (const key of keys) if (!process.env[key]) return false; return true; }",
  ],
  [
    "!env.NOT_SET",
    "import { z } from 'zod'; const env = z.object({ NOT_SET: z.coerce.boolean().default(false) }).parse(process.env);",
  ],
  [
    "!env.NOT_SET",
    "import { z } from 'zod'; const env = z.object({ NOT_SET: z.string().optional().transform((v) => v === '1') }).parse(process.env);",
  ],
])("%s follows %s", (condition, setUp) => {
  expect(blamed(condition, setUp)).toEqual(["NOT_SET"]);
});

test.each([
  ["!key", "const { NOT_SET: key = 'local' } = process.env;"],
  ["!key", "let key = process.env.NOT_SET; if (!key) key = fromDisk();"],
  ["!key", "let key = 'x'; function later() { key = process.env.NOT_SET; }"],
  ["!keys.length", "const keys = [process.env.NOT_SET].filter(Boolean).concat(more);"],
  ["!state.key", "const state = { key: process.env.NOT_SET }; state.key ??= fromDisk();"],
  ["!ready()", "function ready() { return process.env.NOT_SET || existsSync(file); }"],
  ["!ready()", "function ready() { if (!process.env.NOT_SET) throw new Error(); return true; }"],
  [
    "!ready()",
    "function ready() { for (const f of files) if (f) return true; return process.env.NOT_SET; }",
  ],
  ["!loop()", "const loop = () => loop() || loop() || process.env.NOT_SET;"],
  [
    "!env.NOT_SET",
    "const env = z.object({ NOT_SET: z.string().default('x') }).parse(process.env);",
  ],
  ["!env.NOT_SET", "const env = z.object({ NOT_SET: z.string() }).parse(process.env);"],
  ["!env.NOT_SET", "const env = z.object({ NOT_SET: Flag }).parse(process.env);"],
  [
    "!Live.isOn",
    "class Live { static isOn = process.env.NOT_SET; static probe() { Live.isOn = ping(); } }",
  ],
  ["!on.has(process.env.NOT_SET)", "const on = new Set(['1']); on.add(undefined);"],
])("%s is not known to be shut after %s", (condition, setUp) => {
  expect(blamed(condition, setUp)).toEqual([]);
});

test.each([
  ["!key", "import { key } from './all'", "export const key = process.env.NOT_SET;"],
  [
    "!keys.has()",
    "import * as keys from './all'",
    "export const has = () => !!process.env.NOT_SET;",
  ],
  ["!has()", "import has from './keys'", "export default () => process.env.NOT_SET;"],
  [
    "!key?.trim()",
    "import { key } from './all'",
    "const a = process.env.NOT_SET; export { a as key };",
  ],
  ["!key", "const { key } = require('./keys')", "module.exports = { key: process.env.NOT_SET };"],
  ["!keys.key", "const keys = require('./keys')", "exports.key = process.env.NOT_SET;"],
  ["!NOT_SET", "import { NOT_SET } from './keys'", "export const { NOT_SET } = process.env;"],
  ["!env.NOT_SET", "import { env } from './keys'", "export const env = { ...process.env };"],
  ["!env.NOT_SET", "import { env } from './keys'", "export { env } from './raw';"],
  ["!process.env[NAME]", "import { NAME } from './keys'", "export const NAME = 'NOT_SET';"],
  [
    "!read('NOT_SET')",
    "import { read } from './keys'",
    "export function read(n) { return process.env[n]; }",
  ],
  [
    "!getEnv('NOT_SET')",
    "import { getEnv } from './keys'",
    "export function getEnv(n) { return inBrowser() ? window.env[n] : process.env[n]; }",
  ],
  [
    "!env.NOT_SET",
    "import { env } from './keys'",
    "export const env = createEnv({ server: { NOT_SET: z.string().optional() }, runtimeEnv: process.env });",
  ],
])("%s follows %s to %s", (condition, setUp, module) => {
  const files = {
    "test/keys.ts": module,
    "test/all.ts": "export * from './keys';",
    "test/raw.ts": "export const env = process.env;",
  };
  expect(blamed(condition, setUp, files)).toEqual(["NOT_SET"]);
});

test("knows the packages that tell whether this is CI", () => {
  expect(blamed("isCI", "import { isCI } from 'std-env';")).toEqual(["CI"]);
});

test("keeps no value in the facts", () => {
  const registry = registryOf({
    ...workflow(["A_KEY=hunter1 npx vitest"], { env: { B_KEY: "hunter2" } }),
    "test/a.test.ts": `const key = process.env.A_KEY ?? "hunter3"; it.skipIf(key === "hunter4")("a", f);`,
  });
  const facts = JSON.stringify(registry.files.map((file) => registry.facts(file)));
  expect(facts).toContain("shutsWhen");
  expect(facts).toContain('"workflow"');
  expect(facts).not.toContain("hunter");
});
