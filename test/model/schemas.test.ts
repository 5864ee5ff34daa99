import { describe, expect, test, vi } from "vitest";
import { isField, keysOf, takesFromEnvironment } from "#model/keys/keys";
import { registryOf } from "../support/registry.js";

const ZOD = "z.object({ SHOP_URL: z.string() })";
const placesOf = (files, key = "SHOP_URL") => keysOf(registryOf(files)).everyPlaceOf(key);

describe("a field declares its key", () => {
  test.each([
    `${ZOD}.parse(process.env)`,
    `const S = ${ZOD}; S.and(T).safeParse(process.env)`,
    "const S = v.object({ SHOP_URL: v.string() }); v.parse(S, process.env)",
    `export const envSchema = ${ZOD}`,
    "createEnv({ server: { SHOP_URL: z.string() }, runtimeEnv: process.env })",
    "const part = { server: { SHOP_URL: z.string() } }; createEnv({ server: { ...part.server } })",
    "cleanEnv(process.env, { SHOP_URL: str() })",
    "import convict from 'convict'; convict({ url: { default: '', env: 'SHOP_URL' } })",
    "ConfigModule.forRoot({ validationSchema: Joi.object({ SHOP_URL: Joi.string() }) })",
    "Joi.object().keys({ SHOP_URL: Joi.string() }).unknown().validate(process.env)",
    "class Vars { @IsUrl() SHOP_URL: string } plainToInstance(Vars, process.env)",
    "export default await Env.create(root, { SHOP_URL: Env.schema.string() })",
  ])("%s", (code) => {
    const [place, ...others] = placesOf({ "a.ts": code });
    expect(place).toMatchObject({ role: "declare", via: "schema" });
    expect([code.slice(place.start, place.end), takesFromEnvironment(place), others]).toEqual([
      "SHOP_URL",
      true,
      [],
    ]);
  });

  test.each([
    ["export const shop = { SHOP_URL: z.string() }", "z.object({ ...shop })"],
    [`const base = ${ZOD}; export const shop = base.merge(other)`, "shop"],
  ])("in an imported part: %s", (part, schema) => {
    const places = placesOf({
      "part.ts": `import { z } from 'zod'; ${part}`,
      "main.ts": `import { shop } from './part'; ${schema}.parse(process.env)`,
    });
    expect(places).toMatchObject([{ via: "schema", file: "part.ts" }]);
  });

  test("in the file that defines the schema, and no other schema's field does", () => {
    const keys = keysOf(
      registryOf({
        "main.ts": "import { Settings } from './settings.js'; Settings.parse(process.env);",
        "settings.ts": `export const Settings = ${ZOD}; export const Reply = z.object({ SHOP_STATUS: z.string() });`,
      }),
    );
    expect(keys.inFile("settings.ts").map(({ key }) => key)).toEqual(["SHOP_URL"]);
  });
});

describe("a field says what it demands", () => {
  const describeField = (code) => {
    const { optional, default: given, field } = placesOf({ "a.ts": code }).find(isField);
    const shown = given?.start === undefined ? given : code.slice(given.start, given.end);
    return [field.needed ? "needed" : optional ? "optional" : "unknown", field.output, shown]
      .join(" ")
      .trim();
  };

  test.each([
    ["z.string().url()", "needed text"],
    ["z.string() /* a, b */ .optional()", "optional text"],
    ["z.coerce.number().int().default(20)", "optional number 20"],
    ["z.string().default('1').transform((v) => v === '1')", "optional equals 1"],
    ["z.string().default(host())", "optional text computed"],
    ["z.coerce.boolean()", "unknown truthy"],
    ["z.preprocess(fill, z.string())", "unknown other"],
    ["Flag.default(false)", "optional other false"],
    ["v.optional(v.pipe(v.string(), v.url()), 'a')", "optional text a"],
    ["v.pipe(v.string(), v.url())", "needed text"],
    ["bool({ default: true })", "optional boolean true"],
    ["str({ default: undefined })", "optional text"],
    ["str({ devDefault: 'a' })", "unknown other"],
    ["Joi.string()", "optional text"],
    ["Joi.number().required()", "needed number"],
    ["Env.schema.string.optional()", "optional text"],
    ["Env.schema.enum(['a'] as const)", "needed text"],
  ])("%s", (validator, expected) => {
    expect(describeField(`cleanEnv(process.env, { SHOP_URL: ${validator} })`)).toBe(expected);
  });

  test.each([
    [
      "const flag = (on) => z.stringbool().default(on); cleanEnv(process.env, { SHOP_URL: flag(true) })",
      "optional boolean computed",
    ],
    [`${ZOD}.partial().parse(process.env)`, "unknown text"],
    ["class Env { @IsUrl() SHOP_URL: string }", "needed text"],
    ["class Env { @IsOptional() @IsInt() SHOP_URL = 1 }", "optional number 1"],
  ])("%s", (code, expected) => expect(describeField(code)).toBe(expected));
});

const SCHEMAS = {
  "env.ts": `export const env = ${ZOD}.parse(process.env);`,
  "all.ts": "export { env as settings } from './env.js'; export * from './env.js'",
};
/** The files that use the field, and whether it may be used elsewhere. */
function usesIn(files) {
  const keys = keysOf(registryOf(files));
  const places = keys.everyPlaceOf("SHOP_URL");
  const users = places.filter(({ parsed }) => parsed).map(({ file }) => file);
  return { users, escapes: places.filter(isField).some((field) => keys.escapeOf(field)) };
}

describe("a use of a field is a read", () => {
  test.each([
    "import { env } from './env'; env.SHOP_URL",
    "import { env as e } from './all'; const { SHOP_URL: url } = e",
    "import { settings } from './all'; const alias = settings; alias['SHOP_URL']",
    "import * as all from './all'; all.env.SHOP_URL",
    "const { env } = require('./env'); env?.SHOP_URL",
    "import { env } from './env'; const url = (from) => from.SHOP_URL; url(env)",
    "class A { constructor(@Inject(ENV) private env: Env) {} url() { return this.env.SHOP_URL } }",
  ])("%s", (code) => {
    expect(usesIn({ ...SCHEMAS, "b.ts": code })).toEqual({ users: ["b.ts"], escapes: false });
  });

  test.each([
    [
      `let held; export function getEnv() { return (held ??= ${ZOD}.parse(process.env)) }`,
      "import { getEnv } from './env'; getEnv().SHOP_URL",
    ],
    [
      `const result = ${ZOD}.safeParse(process.env); if (!result.success) exit(result.error); export default result.data`,
      "import e from './env'; e.SHOP_URL",
    ],
    [
      "const { value, error } = Joi.object({ SHOP_URL: Joi.string() }).validate(process.env); module.exports = value",
      "const e = require('./env'); e.SHOP_URL",
    ],
    [
      "export default await Env.create(root, { SHOP_URL: Env.schema.string() })",
      "import env from './env.js'; env.get('SHOP_URL')",
    ],
    [
      "import convict from 'convict'; const config = convict({ shop: { url: { default: '', env: 'SHOP_URL' } } }); config.validate(); export { config }",
      "import { config } from './env'; config.get('shop.url')",
    ],
    [
      "ConfigModule.forRoot({ validationSchema: Joi.object({ SHOP_URL: Joi.string() }) })",
      "import { ConfigService } from '@nestjs/config'; class A { constructor(private config: ConfigService) {} url = this.config.get<string>('SHOP_URL') }",
    ],
    [
      "class Vars { @IsUrl() SHOP_URL: string } export function validate(raw) { const vars = plainToInstance(Vars, raw); validateSync(vars); return vars }",
      "import { ConfigModule, ConfigService } from '@nestjs/config'; import { validate } from './env'; ConfigModule.forRoot({ validate }); const make = { inject: [ConfigService], useFactory: (config: ConfigService) => config.get('SHOP_URL') }",
    ],
  ])("%s", (schema, user) => {
    expect(usesIn({ "env.ts": schema, "b.ts": user })).toEqual({ users: ["b.ts"], escapes: false });
  });

  test("even of a key that the schema lacks, unless more is added to it", () => {
    const user = { "b.ts": "import { env } from './env'; env.SHOP_ADDRESS" };
    const merged = `export const env = { ...${ZOD}.parse(process.env), ...more() }`;
    expect(placesOf({ ...SCHEMAS, ...user }, "SHOP_ADDRESS")).toMatchObject([
      { role: "read", parsed: true },
    ]);
    expect(placesOf({ "env.ts": merged, ...user }, "SHOP_ADDRESS")).toEqual([]);
  });

  test("but not in an object that is only named like settings", () => {
    const files = {
      "config.ts": "export const config = { SHOP_URL: 1 }",
      "b.ts": "import { config } from './config'; config.SHOP_URL",
    };
    expect(usesIn({ ...SCHEMAS, ...files }).users).toEqual([]);
  });
});

test.each([
  "start(env)",
  "start({ ...env })",
  "use(env[name()])",
  "export const provider = { provide: ENV, useValue: env }",
  "export const everything = env",
  "globalThis.shop = env",
  "const { ...rest } = env; start(rest)",
])("the fields may all be used after %s", (code) => {
  expect(usesIn({ ...SCHEMAS, "b.ts": `import { env } from './env'; ${code}` }).escapes).toBe(true);
});

test("a runtime map's entry says which field it feeds", () => {
  const code =
    "z.object({ SHOP_URL: z.string(), SHOP_HOST: z.string() }).parse({ SHOP_URL: process.env.SHOP_URL, SHOP_HOST: process.env.HOST_NAME })";
  const places = keysOf(registryOf({ "a.ts": code })).inFile("a.ts");
  expect(places.map((place) => [place.key, place.feeds, takesFromEnvironment(place)])).toEqual([
    ["SHOP_URL", undefined, true],
    ["SHOP_HOST", undefined, false],
    ["SHOP_URL", "SHOP_URL", true],
    ["HOST_NAME", "SHOP_HOST", true],
  ]);
});

test("a field's users are parsed only when they are asked about", () => {
  const registry = registryOf({ ...SCHEMAS, "b.ts": "import { env } from './env'; env.SHOP_URL" });
  const facts = vi.spyOn(registry, "facts");
  keysOf(registry).placesOf("SHOP_URL");
  expect(facts).not.toHaveBeenCalledWith("b.ts");
  expect(keysOf(registry).everyPlaceOf("SHOP_URL")).toHaveLength(2);
});

test("an object that is imported late may escape too", () => {
  expect(usesIn({ ...SCHEMAS, "b.ts": "start((await import('./env')).env)" }).escapes).toBe(true);
});
