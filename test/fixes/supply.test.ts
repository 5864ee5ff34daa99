import { describe, expect, test } from "vitest";
import { passOnInCompose } from "#fixes/supply/compose";
import { listInTask } from "#fixes/supply/turbo";
import { applyEdits } from "#support/edits";

function fixed(edit, text: string, name: string) {
  const edits = edit(text, text.indexOf(name), ["NEW_KEY"]);
  return edits && applyEdits(text, edits);
}

describe("a key is passed on in Compose", () => {
  const file = (service: string) =>
    `services:\n  api:\n${service}\n\n  # The store.\n  db: { image: a }\n`;

  test.each([
    ["    environment:\n      A: b # why", "\n      NEW_KEY:"],
    ["    environment:\n      A:", "\n      NEW_KEY:"],
    ["    environment:\n    - A=b # why", "\n    - NEW_KEY"],
    ["    environment:\n      A: |\n        text", "\n      NEW_KEY:"],
    ["    build: . # here", "\n    environment:\n      NEW_KEY:"],
  ])("after %j", (service, added) => {
    expect(fixed(passOnInCompose, file(service), "api")).toBe(file(service + added));
    const windows = (text: string) => text.replaceAll("\n", "\r\n");
    expect(fixed(passOnInCompose, windows(file(service)), "api")).toBe(
      windows(file(service + added)),
    );
  });

  test.each([
    ["[A]", "[NEW_KEY, A]"],
    ["{ A: b }", "{ NEW_KEY: null, A: b }"],
    ["[]", "[NEW_KEY]"],
  ])("in %s", (before, after) => {
    const [from, to] = [before, after].map((each) => file(`    environment: ${each}`));
    expect(fixed(passOnInCompose, from, "api")).toBe(to);
  });

  test.each(["    environment: &shared\n      A: b", "    environment: *shared", "    <<: *base"])(
    "but not where that would change other services, or drop keys: %j",
    (service) => expect(fixed(passOnInCompose, file(service), "api")).toBeUndefined(),
  );
});

test.each([
  ["{}", '{ "env": ["NEW_KEY"] }'],
  ['{ "env": [] }', '{ "env": ["NEW_KEY"] }'],
  ['{ "env": ["A"] }', '{ "env": ["NEW_KEY", "A"] }'],
  ['{ // why\n    "cache": false\n}', '{ // why\n    "env": ["NEW_KEY"],\n    "cache": false\n}'],
  ['{ "env": [\n\t// why\n\t"A"\n] }', '{ "env": [\n\t"NEW_KEY",\n\t// why\n\t"A"\n] }'],
])("a key is listed in the task %j", (before, after) => {
  const file = (task: string) => `{ "tasks": { "lint": {}, "build": ${task} } }`;
  expect(fixed(listInTask, file(before), "build")).toBe(file(after));
});
