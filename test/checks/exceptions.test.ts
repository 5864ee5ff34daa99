import { expect, test } from "vitest";
import { findAmbiguousExceptions } from "#checks/exceptions/ambiguous";
import { findStaleExceptions } from "#checks/exceptions/stale";
import { findParityGaps } from "#checks/parity/gaps";
import { findingsOf } from "../support/registry.js";

const CONFIG = "livegate.config.jsonc";
const FILES = {
  "src/kiln.js": "export const { K_BOTH, K_GAS, K_NONE, OTHER } = process.env;",
  "gas/fire.service": "[Service]\nEnvironment=K_BOTH=1 K_GAS=1 K_UNREAD=1 OTHER=1\n",
  "gas/vent.service": "[Service]\n",
  "wood/fire.service": "[Service]\nEnvironment=K_BOTH=1\n",
};
const GROUP = {
  payload: ["src"],
  match: ["K_*"],
  backends: { gas: { files: ["gas"] }, wood: { files: ["wood"] } },
};
const withGroup = (group: object) => ({
  ...FILES,
  [CONFIG]: JSON.stringify({ parity: { kiln: { ...GROUP, ...group } } }),
});
const summary = (check, files) =>
  findingsOf(check, files).map(({ text, messageId }) => `${text} ${messageId}`);

test.each([
  ["keys", "byDesign", "K_GAS", undefined],
  ["keys", "byDesign", "K_*", undefined],
  ["keys", "byDesign", "K_BOTH", "suppliedByAll"],
  ["keys", "knownGaps", "K_NONE", "suppliedByNone"],
  ["keys", "knownGaps", "K_UNREAD", "notRead"],
  ["keys", "knownGaps", "OLD_*", "notRead"],
  ["keys", "knownGaps", "OTHER", "notMatched"],
  ["keys", "internal", "K_GAS", undefined],
  ["keys", "internal", "K_NONE", undefined],
  ["keys", "internal", "K_BOTH", "suppliedByAll"],
  ["keys", "internal", "K_UNREAD", "notRead"],
  ["services", "byDesign", "vent", undefined],
  ["services", "byDesign", "vent.service", undefined],
  ["services", "knownGaps", "fire", "serviceInAll"],
  ["services", "knownGaps", "sweep", "serviceInNone"],
])("%s.%s with %s is stale: %s", (kind, table, name, cause) => {
  const files = withGroup({ [kind]: { [table]: { [name]: "r" } } });
  expect(summary(findStaleExceptions, files)).toEqual(cause ? [`${name} ${cause}`] : []);
});

test("entries are not judged while their group cannot be read", () => {
  expect(
    summary(
      findStaleExceptions,
      withGroup({ payload: ["lib"], keys: { byDesign: { K_GAS: "r" } } }),
    ),
  ).toEqual([]);
});

test("external and opt-in entries are stale too, but allowed skips are not judged", () => {
  const config = {
    keys: { external: { K_UNREAD: "r", "VENDOR_*": "r" } },
    gates: { optIn: { RUN_SLOW_TESTS: "r", RUN_OLD: "r" } },
    skips: { allow: { "no key": "r" } },
  };
  const gated =
    'import { test } from "vitest";\ntest.runIf(process.env.RUN_SLOW_TESTS)("slow", () => {});';
  const files = { ...FILES, "a.test.js": gated, [CONFIG]: JSON.stringify(config) };
  expect(summary(findStaleExceptions, files)).toEqual(["VENDOR_* external", "RUN_OLD optIn"]);
});

test("a name in two rival tables gets that finding and no other", () => {
  const both = { K_GAS: "r", K_BOTH: "r" };
  const files = withGroup({
    keys: { knownGaps: both, internal: both },
    services: { byDesign: { vent: "r" } },
  });
  expect(summary(findAmbiguousExceptions, files).sort()).toEqual([
    "K_BOTH twoTables",
    "K_BOTH twoTables",
    "K_GAS twoTables",
    "K_GAS twoTables",
  ]);
  expect([...summary(findStaleExceptions, files), ...summary(findParityGaps, files)]).toEqual([]);
});

test("tables that answer different questions may share a name", () => {
  const entry = { K_GAS: "r" };
  const group = { ...GROUP, keys: { byDesign: entry }, services: { knownGaps: entry } };
  const config = {
    keys: { external: entry },
    gates: { optIn: entry },
    parity: { a: group, b: group },
  };
  expect(summary(findAmbiguousExceptions, { ...FILES, [CONFIG]: JSON.stringify(config) })).toEqual(
    [],
  );
});

test("a repeat is found in any table, and only a key's is about a key", () => {
  const table = `{ "A_B": "r", "A_B": "s" }`;
  const config = `{ "keys": { "external": ${table} }, "skips": { "allow": ${table} } }`;
  const found = findingsOf(findAmbiguousExceptions, { ...FILES, [CONFIG]: config });
  expect(found.map(({ messageId, key }) => `${messageId} ${key}`)).toEqual([
    "repeated A_B",
    "repeated A_B",
    "repeated undefined",
    "repeated undefined",
  ]);
});
