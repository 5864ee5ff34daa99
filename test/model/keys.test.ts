import { describe, expect, test } from "vitest";
import { keysOf } from "#model/keys/keys";
import { registryOf } from "../support/registry.js";

/** Each place as `role KEY file`, after making sure that its span is the key or its constant. */
function placesIn(files) {
  const registry = registryOf(files);
  const keys = keysOf(registry);
  return registry.files.flatMap((file) =>
    keys.inFile(file).map(({ role, key, start, end, through }) => {
      if (!through) expect(registry.text(file).slice(start, end)).toBe(key);
      return `${role} ${key} ${file}`;
    }),
  );
}

const inOneFile = (code, file = "a.ts") =>
  placesIn({ [file]: code }).map((place) => place.replace(` ${file}`, ""));

describe("a read", () => {
  test.each([
    "process.env.SHOP_URL",
    "process.env['SHOP_URL']",
    "process.env[`SHOP_URL`]",
    "process?.env?.SHOP_URL",
    "(process.env as any).SHOP_URL",
    "process['env'].SHOP_URL",
    "globalThis.process.env.SHOP_URL",
    "import.meta.env.SHOP_URL",
    "Bun.env.SHOP_URL",
    "Deno.env.get('SHOP_URL')",
    "Deno.env.toObject().SHOP_URL",
    "'SHOP_URL' in process.env",
    "Object.hasOwn(process.env, 'SHOP_URL')",
    "const { SHOP_URL: url = 'x' } = process.env",
    "const { env: { SHOP_URL } } = process",
    "const { env } = process; env.SHOP_URL",
    "const e = process.env; const f = e; f.SHOP_URL",
    "const copy = { ...process.env }; copy.SHOP_URL",
    "import { env as e } from 'node:process'; e.SHOP_URL",
    "import proc from 'process'; proc.env.SHOP_URL",
    "import * as proc from 'node:process'; proc.env.SHOP_URL",
    "const { env } = require('node:process'); env.SHOP_URL",
    "import { SHOP_URL } from '$env/static/private'",
    "function f(source = process.env) { return source.SHOP_URL }",
    "function f(source: NodeJS.ProcessEnv) { return source.SHOP_URL }",
    "function f(source) { return source.SHOP_URL } f(process.env)",
    "class A { #e = process.env; url() { return this.#e.SHOP_URL } }",
    "function f() { const name = 'SHOP_URL'; return process.env[name] }",
    "for (const name of ['SHOP_URL']) process.env[name]",
    "['SHOP_URL'].map((name) => process.env[name])",
    "declare const process: any; process.env.SHOP_URL",
    "class Shop { @Env('SHOP_URL') url = '' }",
    "import { ConfigService } from '@nestjs/config'; class A { constructor(private c: ConfigService) {} f() { return this.c.get<string>('SHOP_URL') } }",
  ])("%s", (code) => expect(inOneFile(code)).toEqual(["read SHOP_URL"]));

  test.each([
    "function f(process) { return process.env.SHOP_URL }",
    "{ const process = fake(); process.env.SHOP_URL }",
    "import process from './fake'; process.env.SHOP_URL",
    "job.process.env.SHOP_URL",
    "const env = process.env; function f(env) { return env.SHOP_URL }",
    "// process.env.SHOP_URL",
    "'process.env.SHOP_URL'",
    "process.env.toString()",
  ])("is not %s", (code) => expect(inOneFile(code)).toEqual([]));
});

describe("a set", () => {
  test.each([
    "process.env.SHOP_URL = 'x'",
    "process.env['SHOP_URL'] ??= 'x'",
    "delete process.env.SHOP_URL",
    "vi.stubEnv('SHOP_URL', 'x')",
    "Deno.env.set('SHOP_URL', 'x')",
    "Reflect.deleteProperty(process.env, 'SHOP_URL')",
    "Object.assign(process.env, { SHOP_URL: 'x' })",
    "process.env = { SHOP_URL: 'x' }",
    "jest.replaceProperty(process, 'env', { SHOP_URL: 'x' })",
    "const child = { ...process.env, SHOP_URL: 'x' }",
    "spawn('a', { env: { 'SHOP_URL': 'x' } })",
    "const env = { SHOP_URL: 'x' }; spawn('a', { env })",
    "const extra = {}; extra.SHOP_URL = 'x'; spawn('a', { env: extra })",
    "const make = () => ({ SHOP_URL: 'x' }); spawn('a', { env: make() })",
    "spawn('a', { env: { ...(on ? { SHOP_URL: 'x' } : {}) } })",
    "export default { define: { 'process.env.SHOP_URL': '1' } }",
  ])("%s", (code) => expect(inOneFile(code)).toEqual(["set SHOP_URL"]));

  test("is not a linter's env option", () => {
    expect(inOneFile("process.env; module.exports = { env: { node: true } }")).toEqual([]);
  });
});

describe("a type", () => {
  test("an env interface declares its keys", () => {
    const code = "declare namespace NodeJS { interface ProcessEnv { SHOP_URL?: string } }";
    expect(inOneFile(code, "env.d.ts")).toEqual(["declare SHOP_URL"]);
  });
});

describe("a constant", () => {
  const namesIn = (files) => keysOf(registryOf(files)).constants.map(({ name }) => name);

  test.each([
    ["const URL_ENV = 'SHOP_URL'", "URL_ENV"],
    ["export const ENV_URL: string = `SHOP_URL`", "ENV_URL"],
    ["export const K = Object.freeze({ URL_ENV_VAR: 'SHOP_URL' as const })", "K.URL_ENV_VAR"],
    ["enum K { URL_ENV_KEY = 'SHOP_URL' }", "K.URL_ENV_KEY"],
    ["class K { static readonly URL_ENV_NAME = 'SHOP_URL' }", "K.URL_ENV_NAME"],
    ["exports.URL_ENV = 'SHOP_URL'", "URL_ENV"],
    ["module.exports = { URL_ENV: 'SHOP_URL' }", "URL_ENV"],
    ["class K { private url = 'SHOP_URL'; get() { return process.env[this.url] } }", "K.url"],
    ["const proxy = 'shop_proxy'; process.env[proxy]", "proxy"],
  ])("%s", (code, name) => expect(namesIn({ "a.ts": code })).toEqual([name]));

  test.each([
    "const URL = 'SHOP_URL'",
    "const DEFAULT_ENV = 'staging'",
    "let URL_ENV = 'SHOP_URL'",
    "function f() { const URL_ENV = 'SHOP_URL' }",
    "enum Fault { MISSING_ENV = 'MISSING_ENV' }",
  ])("is not %s", (code) => expect(namesIn({ "a.ts": code })).toEqual([]));

  test("takes the configured names", () => {
    const config = '{ "keys": { "constantNames": ["*Variable"] } }';
    const code = "const urlVariable = 'SHOP_URL', PORT_ENV = 'SHOP_PORT'";
    expect(namesIn({ "livegate.config.json": config, "a.ts": code })).toEqual(["urlVariable"]);
  });

  test.each([
    ["import { url as u } from './all.js'; process.env[u]"],
    ["import * as all from './all'; process.env[all.url]"],
    ["import { names } from './all'; process.env[names.url]"],
    ["import { url } from '@/all'; process.env[url]"],
    ["import { url } from '@shop/names/deep'; process.env[url]"],
    ["const { url } = require('./all'); process.env[url]"],
    ["async function f() { const { url } = await import('./all.js'); return process.env[url] }"],
  ])("is followed through %s", (code) => {
    const places = placesIn({
      "tsconfig.json": '{ "extends": "./base", /* a comment */ }',
      "base.json": '{ "compilerOptions": { "paths": { "@/*": ["./app/*"] } } }',
      "names/package.json":
        '{ "name": "@shop/names", "exports": { "./*": { "import": "./dist/*.js" } } }',
      "names/src/deep.ts": "export const url = 'SHOP_URL'",
      "app/all.ts":
        "export * from './all.js'; export * from '../names/src/deep.js'; export * as names from '@shop/names/deep'",
      "app/main.ts": code,
    });
    expect(places).toEqual(["read SHOP_URL app/main.ts", "declare SHOP_URL names/src/deep.ts"]);
  });
});

describe("a wrapper", () => {
  const library = `
    export const get = (name: string) => process.env[name];
    export function pick({ key, fallback }) { return get(key) ?? fallback }
    export function firstOf(...names) { for (const name of names) if (process.env[name]) return name }
    export function put(name, value) { const old = process.env[name]; process.env[name] = value; return old }
    export class Base { protected fetch(name) { return process.env[name] } }
    export const base = new Base();
    export default function (fallback, name) { return process.env[name] ?? fallback }
    export const label = (name) => name;
  `;

  test.each([
    ["import { get as read } from './library'; read('SHOP_URL')", "read"],
    ["import * as library from './library'; library.get('SHOP_URL')", "read"],
    ["import { pick } from './library'; pick({ key: 'SHOP_URL', fallback: 'NO_VALUE' })", "read"],
    ["import { firstOf } from './library'; firstOf(other, 'SHOP_URL')", "read"],
    ["import setting from './library'; setting('NO_VALUE', 'SHOP_URL')", "read"],
    ["import { base } from './library'; base.fetch('SHOP_URL')", "read"],
    [
      "import { Base } from './library'; class A extends Base { url = this.fetch('SHOP_URL') }",
      "read",
    ],
    ["import { number } from './layer'; number('SHOP_URL')", "read"],
    ["import { renamed } from './layer'; renamed('SHOP_URL')", "read"],
    ["import { put } from './library'; put('SHOP_URL', 'NO_VALUE')", "set"],
    ["import { label } from './library'; label('SHOP_URL')", undefined],
    ["const get = (name) => name; get('SHOP_URL')", undefined],
  ])("%s", (code, role) => {
    const places = placesIn({
      "library.ts": library,
      "layer.ts":
        "import { get } from './library'; export const number = (name) => Number(get(name)); export { get as renamed }",
      "main.ts": code,
    });
    expect(places).toEqual(role ? [`${role} SHOP_URL main.ts`] : []);
  });

  test("can be named in the configuration", () => {
    const places = placesIn({
      "livegate.config.json": '{ "keys": { "readers": ["vault.take"], "writers": ["stamp"] } }',
      "a.ts": "import { vault } from 'vendor'; vault.take('SHOP_URL'); other.take('SHOP_OTHER')",
      "b.ts": "stamp('SHOP_PORT', 1)",
    });
    expect(places).toEqual(["read SHOP_URL a.ts", "set SHOP_PORT b.ts"]);
  });
});

test.each([
  [
    "a.vue",
    '<template>é<!-- <script>process.env.NO_KEY</script> --></template>\n<script setup lang="ts" generic="T extends A<B>">\nconst a: string = process.env.SHOP_URL\n</script>',
  ],
  [
    "a.svelte",
    '<script type="application/ld+json">{ "a": 1, "b": 2 }</script><script>let a = import.meta.env.SHOP_URL</script>',
  ],
  ["a.astro", "---\nconst a = import.meta.env.SHOP_URL\n---\n<p>{a}</p>"],
  ["a.js", "export default <p>{process.env.SHOP_URL}</p>"],
  ["a.js", "if (process.env.SHOP_URL) return;"],
  ["bin/tool", "#!/usr/bin/env node\nprocess.env.SHOP_URL"],
])("%s is read", (file, code) => expect(inOneFile(code, file)).toEqual(["read SHOP_URL"]));
