import { expect, test } from "vitest";
import { findUnguardedRefusals } from "#checks/guards/required";
import { findingsOf } from "../../support/registry.js";

const wordsIn = (code: string, file = "a.test.ts") =>
  findingsOf(findUnguardedRefusals, { [file]: code }).map(({ data }) => data.word);
const titled = (title: string) => `test(${JSON.stringify(title)}, () => {});`;

test.each([
  ["a guest cannot write", "cannot"],
  ["Denies a guest", "Denies"],
  ["rejects a token that cannot be read", "rejects"],
  ["answers 403", "403"],
  ["does not allow two owners", "not allow"],
  ["Should not authorize - nested", "not authorize"],
  ["when the token is old, it is refused", "refused"],
])("%s promises a refusal", (title, word) => {
  expect(wordsIn(titled(title))).toEqual([word]);
});

test.each([
  "lets the owner write",
  "does not reject a valid token",
  "retries when it cannot connect",
  "logs a rejected promise",
  "listens on port 4031",
  "reads the denylist",
])("%s does not", (title) => {
  expect(wordsIn(titled(title))).toEqual([]);
});

test.each([
  'import { guards } from "eslint-plugin-livegate/test"; test("denies", guards("./a#f", () => {}));',
  'test.skip("denies", () => {}); test.todo("denies");',
  'describe("denies", () => {});',
  'import { test } from "@playwright/test"; test("denies", () => {});',
])("%s needs no guard", (code) => {
  expect(wordsIn(code)).toEqual([]);
});

test("another library's guards is no declaration", () => {
  const code = 'import { guards } from "router"; it(`denies ${who}`, guards(() => {}));';
  expect(wordsIn(code)).toEqual(["denies"]);
});
