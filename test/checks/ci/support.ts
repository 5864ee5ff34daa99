import { CHECKS } from "#checks/all";
import { RULES } from "#rules/support/all-rules";
import { filledIn } from "#support/wording";
import { findingsOf } from "../../support/registry.js";

export { manifest, workflow } from "../gates/support.js";

export const TEST = `import { test } from "vitest";\ntest("a", () => {});\n`;
export const GLOBAL_TEST = `it("a", () => {});\n`;
export const CI = ".github/workflows/ci.yml";

export function reportsOf(rule, files) {
  return findingsOf(CHECKS[rule], files).map((finding) => ({
    ...finding,
    at: `${finding.file}:${finding.line}`,
    message: filledIn(RULES[rule].meta.messages[finding.messageId], finding.data),
  }));
}

/** A workspace with these packages under `packages`, each with a Vitest script and a test. */
export function workspace(names: string[], scripts = {}) {
  const members = names.flatMap((name) => [
    [`packages/${name}/package.json`, JSON.stringify({ name, scripts: { test: "vitest run" } })],
    [`packages/${name}/a.test.ts`, TEST],
  ]);
  const root = { workspaces: ["packages/*"], scripts, devDependencies: { vitest: "^3.0.0" } };
  return { "package.json": JSON.stringify(root), ...Object.fromEntries(members) };
}
