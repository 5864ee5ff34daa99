import { expect, test } from "vitest";
import { Project } from "#model/registry/project";
import { createProject } from "../support/project.js";

/** Asks a new process's project for the text of `a.ts`, and says whether it had to be worked out. */
async function ask(
  root,
  { question = "text", meanwhile = () => undefined, read = (it) => it.text("a.ts") } = {},
) {
  let isFresh = false;
  const answer = await new Project(root).recall("answer", question, async (registry) => {
    isFresh = true;
    meanwhile();
    return read(registry);
  });
  return { answer, isFresh };
}

test("an answer is reused for the same question while no file changes", async () => {
  const { root } = createProject({ "a.ts": "one" });
  expect(await ask(root)).toEqual({ answer: "one", isFresh: true });
  expect(await ask(root)).toEqual({ answer: "one", isFresh: false });
  expect((await ask(root, { question: "another" })).isFresh).toBe(true);
});

test.each([
  ["changed", (project) => project.write({ "a.ts": "two" })],
  ["added", (project) => project.write({ "c.png": "" })],
  ["deleted", (project) => project.remove("b.md")],
  ["a configuration", (project) => project.write({ "livegate.config.json": "{}" })],
])("it is worked out again when a file is %s", async (_name, change) => {
  const project = createProject({ "a.ts": "one", "b.md": "one" });
  await ask(project.root);
  change(project);
  expect((await ask(project.root)).isFresh).toBe(true);
});

test("an answer that saw a later text than the scan did is not kept", async () => {
  const project = createProject({ "a.ts": "one" });
  await ask(project.root, { meanwhile: () => project.write({ "a.ts": "two" }) });
  project.write({ "a.ts": "one" });
  expect((await ask(project.root)).answer).toBe("one");
});

const SCRIPT = 'import { b } from "./b.js"; b(process.env.SHOP_URL);';

test.each([
  ["another file's text", (it) => it.text("b.ts"), `${SCRIPT} b(process.env.SHOP_PORT);`, false],
  ["its marks", (it) => it.filesMarked("env"), "b();", true],
  ["its facts", (it) => it.facts("a.ts").sites.length, `${SCRIPT} // later`, false],
  ["its facts", (it) => it.facts("a.ts").sites.length, `${SCRIPT} b(process.env.SHOP_PORT);`, true],
  ["a word", (it) => it.filesWithWord("SHOP_PORT"), `// earlier\n${SCRIPT}`, false],
  ["a word", (it) => it.filesWithWord("SHOP_PORT"), `${SCRIPT} b(process.env.SHOP_PORT);`, true],
])(
  "an answer that read %s outlasts only an edit that leaves that",
  async (_, read, text, isFresh) => {
    const project = createProject({ "a.ts": SCRIPT, "b.ts": "" });
    await ask(project.root, { read });
    project.write({ "a.ts": text });
    expect((await ask(project.root, { read })).isFresh).toBe(isFresh);
  },
);

test("an answer rests on what a reused answer within it had read", async () => {
  const { root, write } = createProject({ "a.ts": "one" });
  const outer = () => {
    const project = new Project(root);
    return project.recall("outer", "", () =>
      project.recall("answer", "text", (it) => it.text("a.ts")),
    );
  };
  await ask(root);
  await outer();
  write({ "a.ts": "two" });
  expect(await outer()).toBe("two");
});

const redoing = (project, read) => async (files) => {
  project.write(files);
  return (await ask(project.root, { read })).isFresh;
};

test("a script's facts may move without a new check, unless that can change a finding", async () => {
  const reads = (lines) =>
    `export const a = process.env.SHOP_TIMEOUT_MS ??${"\n".repeat(lines)} process.env.SHOP_TIMEOUT;`;
  const other = "export const b = process.env.SHOP_NAME;";
  const isRedone = redoing(createProject({}), (registry) => {
    registry.facts("main.js");
    return `other.js:${registry.facts("other.js").sites[0].line}`;
  });
  expect(await isRedone({ "main.js": reads(0), "other.js": other })).toBe(true);
  expect(await isRedone({ "main.js": `// moved\n\n${reads(0)}` })).toBe(false);
  expect(await isRedone({ "main.js": reads(3) })).toBe(true);
  expect(await isRedone({ "main.js": reads(4) })).toBe(true);
  expect(await isRedone({ "main.js": reads(9) })).toBe(false);
  expect(await isRedone({ "other.js": `\n${other}` })).toBe(true);
});

test("a file that was only searched may change, until the search would find something else", async () => {
  const isRedone = redoing(
    createProject({}),
    (registry) => registry.captures("a.js", /\/(\w+)\.js/g).length,
  );
  expect(await isRedone({ "a.js": 'import "./one.js";' })).toBe(true);
  expect(await isRedone({ "a.js": 'let a;\nimport "./one.js";' })).toBe(false);
  expect(await isRedone({ "a.js": 'import "./two.js";' })).toBe(true);
});
