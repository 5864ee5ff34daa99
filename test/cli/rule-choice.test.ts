import fs from "node:fs";
import { expect, test } from "vitest";
import { livegate } from "../support/cli.js";
import { createProject } from "../support/project.js";

const [RETYPED, UNREAD] = ["no-retyped-env-key", "no-unread-env-key"];
const USE = "export const url = process.env.SHOP_URL;\n";
const FILES = {
  "keys.js": 'export const URL_ENV = "SHOP_URL";\n',
  "use.js": USE,
  ".env.example": "SHOP_URL=a\nPAINT_COLOUR=b\n",
};

async function check({ root }, ...args: string[]) {
  const { json, status } = await livegate(root, "check", "--format", "json", ...args);
  return [status, ...json().findings.map(({ rule, severity }) => `${severity} ${rule}`)];
}

test("--strict adds rules and --rule picks them, whatever answer is cached", async () => {
  const project = createProject(FILES);
  const [warning, error] = [`warning ${RETYPED}`, `error ${UNREAD}`];
  expect(await check(project)).toEqual([0, warning]);
  expect(await check(project, "--strict")).toEqual([1, error, warning]);
  expect(await check(project, "--strict", "--rule", UNREAD)).toEqual([1, error]);
  expect(await check(project, "--rule", UNREAD, `--rule=livegate/${RETYPED}`)).toEqual([
    1,
    error,
    warning,
  ]);
  expect(await check(project)).toEqual([0, warning]);
});

test("a rule that the configuration turns off is turned on, and any other keeps its severity", async () => {
  const rules = { [RETYPED]: "off", [UNREAD]: "warn" };
  const project = createProject({ ...FILES, "livegate.config.json": JSON.stringify({ rules }) });
  expect(await check(project, "--strict")).toEqual([0, `warning ${UNREAD}`, `warning ${RETYPED}`]);
});

test("an unknown rule is refused with the nearest, before anything is fixed", async () => {
  const project = createProject(FILES);
  const { status, stderr } = await livegate(project.root, "--fix", "--rule", "no-unred-env-key");
  expect([status, stderr]).toEqual([2, expect.stringContaining(`Did you mean ${UNREAD}?`)]);
  expect(project.read("use.js")).toBe(USE);
});

test("--fix makes only the fixes of the rules that run", async () => {
  const project = createProject(FILES);
  await check(project, "--fix", "--rule", UNREAD);
  expect(project.read("use.js")).toBe(USE);
  await check(project, "--fix", "--rule", RETYPED);
  expect(project.read("use.js")).toContain("URL_ENV");
});

test("the suppressions of a rule that did not run are neither unused nor pruned", async () => {
  const project = createProject({ ...FILES, "gone.js": USE });
  expect(await check(project, "--strict", "--suppress-all")).toEqual([0]);
  expect(fs.existsSync(project.path("eslint-suppressions.json"))).toBe(false);
  const recorded = project.read("livegate-suppressions.json");
  expect(await check(project, "--prune-suppressions")).toEqual([0]);
  project.remove("gone.js");
  expect(await check(project, "--rule", UNREAD)).toEqual([0]);
  expect(await check(project, "--rule", UNREAD, "--prune-suppressions")).toEqual([0]);
  expect(project.read("livegate-suppressions.json")).toBe(recorded);
  expect(await check(project, "--rule", RETYPED)).toEqual([2]);
});
