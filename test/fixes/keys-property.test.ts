import fs from "node:fs";
import { createRequire } from "node:module";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findRetypedKeys } from "#checks/keys/retyped";
import { fixAllRetypedKeys } from "#fixes/keys/retyped";
import { Project } from "#model/registry/project";
import { applyEdits } from "#support/edits";
import { createProject } from "../support/project.js";

const KEYS = ["MILL_A", "MILL_B", "MILL_C", "MILL_D"];
const DECLARATIONS = `const A_ENV = "MILL_A";\nconst Names = { B_ENV: "MILL_B" };\nconst C_ENV = "MILL_C";\n`;
const MODULES = {
  "keys.mjs": `${DECLARATIONS}export { A_ENV, Names, C_ENV as C };`,
  "more.mjs": `export default { D_ENV: "MILL_D" };`,
};
const COMMON_JS = {
  "keys.cjs": `${DECLARATIONS}module.exports = { A_ENV, Names, C: C_ENV };`,
  "more.cjs": `module.exports = Object.freeze({ D_ENV: "MILL_D" });`,
};

const ES_LOADS = [
  `import os from "node:os"`,
  `import { A_ENV } from "./keys.EXT"`,
  `import {\n  Names as N, // names\n} from './keys.EXT'`,
  `import * as all from "./keys.EXT"`,
  `import more from "./more.EXT"`,
];
const REQUIRES = [
  `const os = require("node:os")`,
  `const { A_ENV } = require("./keys.cjs")`,
  `const {\n  Names: N // names\n} = require('./keys.cjs')`,
  `const all = require("./keys.cjs")`,
  `const more = require("./more.cjs")`,
];
const HEADERS = [
  "",
  "#!/usr/bin/env node\n",
  "// Copyright\n",
  "/** Doc. */ ",
  `"use strict"\n`,
  `'use strict'; // c\n`,
];
const USES = [
  "log(process.env.KEY)",
  "log(process.env?.KEY, process.env /* . */ . KEY)",
  "log(process.env['KEY'], process.env[`KEY`])",
  `log("KEY"in process.env, typeof"KEY")`,
  "{ const { KEY } = process.env; log(KEY) }",
  "{ const { KEY = 'none', 'KEY': again } = process.env; log(KEY, again) }",
  "{ const KEY = 1; log({ env: { KEY } }, { ...process.env, KEY: 2 }.KEY) }",
  "process.env.KEY += '!'",
  "delete process.env.KEY",
  "log(((A_ENV, Names, C, all, more) => process.env.KEY)())",
  `log({ ...new (class { a = 1\n"KEY" = "KEY" })() })`,
  `switch ("KEY") { case"KEY": log(1) }`,
  "log(hoistedN()); function hoistedN() { return process.env.KEY }",
  `;["KEY"].forEach((key) => log(key))`,
  "// a comment\nlog(process.env.KEY) // another\n",
];

const programs = fc.record({
  kind: fc.constantFrom("mjs from mjs", "mjs from cjs", "cjs from cjs"),
  header: fc.constantFrom(...HEADERS),
  loads: fc.uniqueArray(fc.record({ load: fc.nat(4), at: fc.nat(2) }), {
    selector: ({ load }) => load,
  }),
  uses: fc.array(fc.tuple(fc.constantFrom(...USES), fc.constantFrom(...KEYS)), {
    minLength: 1,
    maxLength: 6,
  }),
  separator: fc.constantFrom(";\n", "\n", "; ", ";\n\n", "\n;"),
  newline: fc.constantFrom("\n", "\r\n"),
});

function textOf({ kind, header, loads, uses, separator, newline }) {
  const statements = uses.map(([use, key], index) =>
    use.replaceAll("KEY", key).replaceAll("hoistedN", `hoisted${index}`),
  );
  for (const { load, at } of loads) {
    const statement = (kind.startsWith("mjs") ? ES_LOADS : REQUIRES)[load];
    statements.splice(at, 0, statement.replace("EXT", kind.slice(-3)));
  }
  return (header + statements.join(separator)).replaceAll("\n", newline);
}

test("a fixed program logs what it did before, and has nothing left to fix", () => {
  const folders = { mjs: createProject(MODULES), cjs: createProject(COMMON_JS) };
  const require = createRequire(import.meta.url);
  let count = 0;
  // Node itself loads each program, as an ES module or as CommonJS.
  const run = (file, text) => {
    const unique = file.replace(/use(?=\.\w+$)/, `run${count++}`);
    const logged = [];
    globalThis.log = (...values) => logged.push(values);
    for (const key of KEYS) process.env[key] = key.toLowerCase();
    fs.writeFileSync(unique, text);
    require(unique);
    fs.rmSync(unique);
    return [logged, KEYS.map((key) => process.env[key])];
  };

  fc.assert(
    fc.property(programs, (program) => {
      const folder = folders[program.kind.slice(-3)];
      const file = `use.${program.kind.slice(0, 3)}`;
      const project = new Project(folder.root, { cache: false });
      const holding = (text) => project.withTexts(new Map([[file, text]]));
      const before = textOf(program);
      const after = applyEdits(before, fixAllRetypedKeys(holding(before), file));

      expect(after).not.toBe(before);
      expect(holding(after).facts(file).problem).toBeUndefined();
      expect(findRetypedKeys(holding(after), file)).toEqual([]);
      expect(run(folder.path(file), after)).toEqual(run(folder.path(file), before));
    }),
    { seed: 20_240_611, numRuns: 300 },
  );
});
