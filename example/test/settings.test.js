import assert from "node:assert";
import { test } from "node:test";
import * as settings from "../src/settings.js";

test("has settings", () => {
  assert.notEqual(Object.keys(settings).length, 0);
});
