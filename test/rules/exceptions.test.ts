// These rules report in the configuration, which only the deployment preset gives to ESLint.
import { ESLint } from "eslint";
import { expect, test } from "vitest";
import livegate from "#eslint/plugin";
import { applyEdits } from "#support/edits";
import { createProject } from "../support/project.js";

const CONFIG = "livegate.config.jsonc";
const config = (keys: string, wood = "wood") => `{ "parity": { "kiln": {
  "payload": ["src"], "backends": { "gas": { "files": ["gas"] }, "wood": { "files": ["${wood}"] } },
  "keys": { ${keys} }
} } }`;

async function lint(text: string) {
  const { root } = createProject({
    [CONFIG]: text,
    "src/kiln.js": "export const { KILN_HEAT, KILN_VALVE } = process.env;",
    "gas/kiln.env": "KILN_HEAT=1\nKILN_VALVE=1\n",
    "wood/kiln.env": "KILN_HEAT=1\n",
  });
  const overrideConfig = [livegate.configs.recommended, livegate.configs.deployment];
  const [{ messages }] = await new ESLint({
    cwd: root,
    overrideConfigFile: true,
    overrideConfig,
  }).lintFiles(CONFIG);
  return messages.map(({ ruleId, line, column, message, suggestions = [] }) => ({
    at: `${ruleId} ${line}:${column}`,
    message,
    cures: suggestions.map(({ fix }) =>
      applyEdits(text, [{ start: fix.range[0], end: fix.range[1], text: fix.text }]),
    ),
  }));
}

test("no-stale-exception offers to delete the entry", async () => {
  expect(
    await lint(config(`"byDesign": { "KILN_HEAT": "a", /* why */ "KILN_VALVE": "b" }`)),
  ).toEqual([
    {
      at: "livegate/no-stale-exception 3:28",
      message:
        "KILN_HEAT in parity.kiln.keys.byDesign is not needed: every backend supplies it. Left there, it could hide a real finding later. Delete the entry.",
      cures: [config(`"byDesign": { /* why */ "KILN_VALVE": "b" }`)],
    },
  ]);
});

test("no-ambiguous-exception reports both entries and offers to keep either", async () => {
  const cures = [
    config(`"byDesign": { "KILN_VALVE": "a" },\n"knownGaps": { }`),
    config(`"byDesign": { },\n"knownGaps": { "KILN_VALVE": "b" }`),
  ];
  expect(
    await lint(config(`"byDesign": { "KILN_VALVE": "a" },\n"knownGaps": { "KILN_VALVE": "b" }`)),
  ).toEqual([
    {
      at: "livegate/no-ambiguous-exception 3:28",
      message: expect.stringContaining(`knownGaps (${CONFIG}:4)`),
      cures,
    },
    {
      at: "livegate/no-ambiguous-exception 4:17",
      message: expect.stringContaining(`byDesign (${CONFIG}:3)`),
      cures,
    },
  ]);
});

test("a backend that matches nothing is not silent under ESLint", async () => {
  expect(await lint(config("", "oak"))).toMatchObject([
    {
      at: "livegate/backend-parity 2:66",
      message: expect.stringContaining("matches no file: oak"),
    },
  ]);
});
