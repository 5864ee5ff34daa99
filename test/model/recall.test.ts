import { expect, test } from "vitest";
import { Project } from "#model/registry/project";
import { createProject } from "../support/project.js";

/** Asks a new process's project for the text of `a.ts`, and says whether it had to be worked out. */
async function ask(root, { question = "text", meanwhile = () => undefined } = {}) {
  let isFresh = false;
  const answer = await new Project(root).recall("answer", question, async (registry) => {
    isFresh = true;
    meanwhile();
    return registry.text("a.ts");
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
  ["changed", (project) => project.write({ "b.md": "two" })],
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
