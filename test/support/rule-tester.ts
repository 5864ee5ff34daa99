import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import typescriptParser from "@typescript-eslint/parser";
import { RuleTester } from "@typescript-eslint/rule-tester";
import { afterAll, describe, it } from "vitest";
import { splitFiles, writeFiles } from "./project.js";

Object.assign(RuleTester, { afterAll, describe, it });

const PARSERS = {
  "@typescript-eslint/parser": typescriptParser,
  "the default parser": createRequire(import.meta.resolve("eslint"))("espree"),
};

/**
 * Runs a rule's cases under both parsers. Each has a `name` and `files`, a fixture string whose
 * last file is the one that is linted. A case with `typescript: true` skips the default parser.
 */
export function testRule(name: string, rule, cases: { valid: object[]; invalid: object[] }) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "livegate-rule-")));
  afterAll(() => fs.rmSync(folder, { recursive: true, force: true }));
  const prepare = ({ files, ...rest }) => {
    const root = fs.mkdtempSync(path.join(folder, "case-"));
    fs.mkdirSync(path.join(root, "node_modules"));
    writeFiles(root, files);
    const [file, code] = Object.entries(splitFiles(files)).at(-1);
    return { ...rest, code, filename: path.join(root, file), settings: { livegate: { root } } };
  };
  const [valid, invalid] = [cases.valid.map(prepare), cases.invalid.map(prepare)];
  for (const [parserName, parser] of Object.entries(PARSERS)) {
    const select = (list) =>
      list.flatMap(({ typescript, ...rest }) =>
        typescript && parser !== typescriptParser ? [] : [rest],
      );
    describe(`under ${parserName}`, () => {
      new RuleTester({ languageOptions: { parser } }).run(name, rule, {
        valid: select(valid),
        invalid: select(invalid),
      });
    });
  }
}
