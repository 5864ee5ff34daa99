import { findHostGates } from "#checks/gates/host-gates";
import rule from "#rules/no-host-env-gate";
import { filledIn } from "#support/wording";
import { findingsOf } from "../../support/registry.js";

export const GATED = `import { test } from "vitest";\ntest.runIf(process.env.RUN_LIVE)("a", () => {});`;
export const OPT_OUT = `import { test } from "vitest";\ntest.skipIf(process.env.NO_LIVE)("a", () => {});`;

export function gatesIn(files: Record<string, string>, report = "dormant") {
  const config = { "livegate.config.json": JSON.stringify({ gates: { report } }) };
  return findingsOf(findHostGates, { ...config, ...files }).map((finding) => ({
    ...finding,
    message: filledIn(rule.meta.messages[finding.messageId], finding.data),
  }));
}

export function keysIn(files: Record<string, string>) {
  return gatesIn(files).flatMap(({ keys }) => keys);
}

/** A workflow of one job, in which each string is a `run` step. Its first step is on line 5. */
export function workflow(steps: (string | object)[], job = {}) {
  const lines = steps.map((step) =>
    JSON.stringify(typeof step === "string" ? { run: step } : step),
  );
  const more = Object.entries(job).map(([key, value]) => `    ${key}: ${JSON.stringify(value)}`);
  const text = [
    "on: push",
    "jobs:",
    "  check:",
    "    steps:",
    ...lines.map((line) => `      - ${line}`),
  ];
  return { ".github/workflows/ci.yml": [...text, ...more, ""].join("\n") };
}

export function manifest(scripts: Record<string, string>, name = "root") {
  return JSON.stringify({ name, scripts }, null, 2);
}
