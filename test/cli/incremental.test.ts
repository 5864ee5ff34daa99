import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { resultsOf } from "#cli/check/results";
import { RECOMMENDED } from "#config/rules";
import { Project } from "#model/registry/project";
import { listFiles } from "#sources/list-files";
import { livegate } from "../support/cli.js";
import { CHECKOUT, createProject } from "../support/project.js";

test("after any edits, the cached results are those of a run with no cache", async () => {
  const example = path.join(CHECKOUT, "example");
  const { files } = listFiles(example);
  const project = createProject(
    Object.fromEntries(
      files.map((file) => [file, fs.readFileSync(path.join(example, file), "utf8")]),
    ),
  );
  const results = (cache) => resultsOf(new Project(project.root, { cache }), RECOMMENDED, "now");
  const edits = [
    (text) => `${text}\n`,
    (text) => `\n${text}`,
    (text) => text.replace(/[A-Z]+_[A-Z_]+/, (key) => key.slice(0, -1)),
    (text) => text.replace(/^.*(?:import|run:|test).*\n/m, ""),
  ];
  const steps = fc.tuple(
    fc.constantFrom(...files.filter((file) => !file.startsWith("livegate."))),
    fc.constantFrom(...edits),
  );
  for (const [file, edit] of fc.sample(steps, { seed: 17, numRuns: 60 })) {
    const before = project.read(file);
    for (const text of [edit(before), before]) {
      project.write({ [file]: text });
      expect(await results(true), file).toEqual(JSON.parse(JSON.stringify(await results(false))));
    }
  }
});

test("a clean check says what it covered, and what it could not follow", async () => {
  const project = createProject({
    "package.json": JSON.stringify({ scripts: { test: "vitest run" } }),
    "a.test.js": 'import { test } from "vitest"; test("a", () => {});',
  });
  const check = async () => (await livegate(project.root, "check")).stdout;
  expect(await check()).toMatch(/no findings. Followed 2 processes and 1 test file.\n$/);
  project.write({ "package.json": JSON.stringify({ scripts: { test: "own-runner" } }) });
  expect(await check()).toMatch(/1 test file, 1 process and 1 test file could not be followed/);
});
