/** Its flat configurations, in the order in which it looks for them. */
export const ESLINT_CONFIGS = ["js", "mjs", "cjs", "ts", "mts", "cts"].map(
  (end) => `eslint.config.${end}`,
);

export const LEGACY_ESLINT_CONFIG = /^\.eslintrc(?:\.\w+)?$/;

export const OXLINT_CONFIGS = [
  ".oxlintrc.json",
  ".oxlintrc.jsonc",
  "oxlint.config.ts",
  "oxlint.config.mts",
];
