import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

const pick = (options) => execFileSync(process.execPath, ["src/picker.js"], options).toString();

test("picks with a deadline", () => {
  assert.match(pick({ env: { ORCHARD_PICK_DEADLNE: "5" } }), /Picking/);
});

test("picks into the given folder", () => {
  assert.match(pick({ env: { ORCHARD_CRATE_DIR: "barn" } }), /into barn/);
});

test("picks in the rain", { skip: !process.env.ORCHARD_WEATHER_TOKEN }, () => {
  assert.match(pick(), /Waiting for the rain to stop/);
});
