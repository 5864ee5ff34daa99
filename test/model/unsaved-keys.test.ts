import fc from "fast-check";
import { expect, test } from "vitest";
import { keysOf } from "#model/keys/keys";
import { Project } from "#model/registry/project";
import { createProject } from "../support/project.js";

const ZOD = 'import { z } from "zod";\n';

/** Each file, with texts that change what the others mean. */
const TEXTS = {
  "names.ts": ['export const URL = "SHOP_URL";', '\nexport const URL = "SHOP_URI";', "export {};"],
  "more.ts": ["export {};", 'export const URL = "MORE_URL";', 'export const PORT_ENV = "A_PORT";'],
  "index.ts": ['export * from "./more"; export * from "./names";', 'export * from "./names";'],
  "read.ts": [
    "export const read = (name) => process.env[name];",
    "export const read = (name) => { process.env[name] = ''; };",
    "export const read = (name) => name;",
  ],
  "relay.ts": [
    'export { read as get } from "./read";',
    'import { read } from "./read"; export const get = (key) => read(key);',
  ],
  "config.ts": [
    "export class Config { getEnv(name) { return process.env[name]; } }",
    "export class Config { size = process.env.POOL_SIZE; }",
  ],
  "env.ts": [
    `${ZOD}export const env = z.object({ DB_URL: z.string() }).parse(process.env);`,
    `${ZOD}import { URL } from "./index"; export const env = z.object({ [URL]: z.string(), DB_URI: z.string() }).parse(process.env);`,
    "export const env = {};",
  ],
  "extra.ts": [
    "export const debug = process.env.LOG_DEBUG;",
    `${ZOD}export const settings = z.object({ DB_URI: z.string() }).parse(process.env);`,
  ],
  "app.ts": [
    'import { URL } from "./index"; process.env[URL];',
    'import { get } from "./relay"; get("QUEUE_NAME"); get(`QUEUE_${kind}`);',
    'import { env } from "./env"; env.DB_URL; env.DB_URI;',
    "export {};",
  ],
  "job.ts": [
    'import { env } from "./env"; import { get } from "./relay"; env.DB_URI; get("JOB_NAME");',
    'import { URL } from "./index"; export const run = (it) => it.getEnv("JOB_ID") + process.env[URL];',
  ],
  ".env": ["SHOP_URL=1", "DB_URI=1\nSHOP_URL=1"],
};

const versions = fc.record(
  Object.fromEntries(
    Object.entries(TEXTS).map(([file, texts]) => [file, fc.constantFrom(...texts)]),
  ),
);

function everythingIn(registry) {
  const keys = keysOf(registry);
  const { constants, families, unseenReads, checkedFields } = keys;
  return {
    byKey: keys.keys.toSorted().map((key) => keys.everyPlaceOf(key)),
    byFile: registry.files.map((file) => keys.inFile(file)),
    ...{ constants, families, unseenReads, checkedFields },
  };
}

function projectOf(files) {
  return new Project(createProject(files).root, { cache: false });
}

test("unsaved texts give the keys that saving them would", () => {
  const edited = fc.subarray(Object.keys(TEXTS), { minLength: 1, maxLength: 2 });
  fc.assert(
    fc.property(versions, versions, edited, (saved, later, files) => {
      const texts = new Map(files.map((file) => [file, later[file]]));
      const project = projectOf(saved);
      everythingIn(project.registry);
      const afterSaving = projectOf({ ...saved, ...Object.fromEntries(texts) }).registry;
      expect(everythingIn(project.withTexts(texts))).toEqual(everythingIn(afterSaving));
      expect(everythingIn(project.registry)).toEqual(everythingIn(projectOf(saved).registry));
    }),
    { seed: 17, numRuns: 250 },
  );
});

test("an edit to a script that no other one leans on leaves the others' places as they are", () => {
  const project = projectOf(
    Object.fromEntries(Object.entries(TEXTS).map(([file, [first]]) => [file, first])),
  );
  const saved = keysOf(project.registry);
  const edited = keysOf(project.withTexts(new Map([["extra.ts", "process.env.LOG_LEVEL;"]])));
  expect([edited.has("LOG_LEVEL"), edited.has("LOG_DEBUG")]).toEqual([true, false]);
  for (const key of ["JOB_NAME", "DB_URL"]) {
    expect(saved.placesOf(key)).not.toEqual([]);
    expect(edited.placesOf(key)).toBe(saved.placesOf(key));
  }
});
