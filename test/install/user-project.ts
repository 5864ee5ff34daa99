/** A project with one drifted key in code, one in a Compose file and one retyped key. */
export const USER_PROJECT = `
  -- package.json --
  { "name": "orchard", "private": true, "type": "module" }
  -- .gitignore --
  node_modules
  -- src/deadline.js --
  export const DEADLINE_ENV = "ORCHARD_PICK_DEADLINE";
  export const deadline = () => process.env[DEADLINE_ENV];
  export const baskets = () => process.env.ORCHARD_BASKET_LIMIT;
  -- src/harness.js --
  process.env.ORCHARD_PICK_DEADLNE = "5";
  -- src/status.js --
  export const hasDeadline = () => "ORCHARD_PICK_DEADLINE" in process.env;
  -- compose.yaml --
  services:
    orchard:
      build: .
      environment:
        ORCHARD_BASKET_LIMT: "3"
  -- eslint.config.mjs --
  import livegate from "eslint-plugin-livegate";
  export default [livegate.configs.recommended];
  -- eslint.config.cjs --
  const livegate = require("eslint-plugin-livegate");
  module.exports = [livegate.configs.recommended];
  -- .oxlintrc.json --
  {
    "jsPlugins": ["eslint-plugin-livegate"],
    "rules": { "livegate/no-drifted-env-key": "error", "livegate/no-retyped-env-key": "warn" }
  }
  -- livegate.config.jsonc --
  { "skips": { "allow": { "needs a ladder": "only the nightly job has one" } } }
  -- test/gate.cjs --
  const { defineGate } = require("eslint-plugin-livegate/test");
  exports.canClimb = defineGate({ reason: "needs a ladder", checks: { ladder: async () => false } });
  -- test/climb.jest.cjs --
  const { canClimb } = require("./gate.cjs");
  test("climbs", () => canClimb.skipUnless(test));
  -- test/climb.node.mjs --
  import { test } from "node:test";
  import { defineGate, guards } from "eslint-plugin-livegate/test";
  const canClimb = defineGate({ reason: "needs a ladder", checks: { ladder: async () => false } });
  test("climbs", (t) => canClimb.skipUnless(t));
  test("admits only pickers", guards("../src/gate.js#admits", async () => {
    const { admits } = await import("../src/gate.js");
    if (admits("stranger")) throw new Error("admitted");
  }));
  -- src/gate.js --
  export function admits(who) {
    return who === "picker";
  }
`;

export const PYTHON_PROJECT = `
  -- gate.py --
  def admit(who):
      if who != "picker":
          raise ValueError(who)
  -- test_gate.py --
  import pytest
  from gate import admit
  @pytest.mark.guards("gate:admit", must_kill=["return-none"])
  def test_stranger():
      with pytest.raises(ValueError):
          admit("stranger")
`;

const USE_OF_HELPERS = `
  import { test } from "node:test";
  import { defineGate, guards, type Gate } from "eslint-plugin-livegate/test";

  const canPick: Gate<string> = defineGate({
    reason: "needs a tree",
    checks: { planted: async (tree: string) => ({ ok: tree !== "", detail: tree }), ripe: async () => true },
  });
  const isUp = defineGate({ reason: "needs a server", checks: { up: () => true } });
  test("picks", async (t) => {
    await canPick.skipUnless(t, "pear");
    await isUp.skipUnless(t);
    // @ts-expect-error -- the subject's type comes from the checks
    await canPick.skipUnless(t, 1);
    // @ts-expect-error -- the test comes first
    await isUp.skipUnless("pear");
  });
  // @ts-expect-error -- a check must answer
  defineGate({ reason: "needs a tree", checks: { planted: async () => "yes" } });

  const double = guards("./a.js#double", (n: number) => n * 2);
  double(1) satisfies number;
  // @ts-expect-error -- the function keeps its type
  double("1");
`;

/** What a TypeScript user writes. Libraries are checked too, so our declarations must stand alone. */
export const TYPED_FILES = {
  "types/helpers.mts": USE_OF_HELPERS,
  "types/helpers.cts": USE_OF_HELPERS,
  "eslint.config.ts": `
    import { defineConfig } from "eslint/config";
    import livegate from "eslint-plugin-livegate";

    // @ts-expect-error -- the presets are typed
    void livegate.configs.recomended;

    export default defineConfig(
      livegate.configs.recommended,
      { files: ["lib/**"], extends: [livegate.configs.strict] },
      { plugins: { livegate }, rules: { "livegate/no-retyped-env-key": "warn" } },
    );
  `,
  "tsconfig.json": JSON.stringify({
    compilerOptions: { module: "nodenext", strict: true, noEmit: true, types: ["node"] },
    include: ["types", "eslint.config.ts"],
  }),
};
