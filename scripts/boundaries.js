// What each folder must not know, as lint rules. docs/architecture.md gives the same table.
const DISK = ["node:fs", "node:fs/*", "node:child_process", "#support/disk"];
const ESLINT = ["eslint", "eslint/*", "@typescript-eslint/*", "#rules/*", "#lint/*"];
const LSP = ["vscode-languageserver*", "#server/*"];
const CLI = ["#cli/*"];
const ANALYSIS = ["#facts/*", "#registry/*", "#checks/*", "#fixes/*", "#lint/*", "#rules/*"];
// Both crash beside some TypeScript versions, so no shipped code loads them.
const NEVER = ["typescript", "@typescript-eslint/parser"];

const MUST_NOT_KNOW = {
  "packages/support": [...ANALYSIS, "#config/*", ...ESLINT, ...LSP, ...CLI],
  "packages/facts": [...DISK, "#registry/*", "#checks/*", ...ESLINT, ...LSP, ...CLI],
  "packages/registry": ["#checks/*", ...ESLINT, ...LSP, ...CLI],
  "packages/config": ["#checks/*", "#registry/*", ...ESLINT, ...LSP, ...CLI],
  "packages/checks": [...DISK, ...ESLINT, ...LSP, ...CLI],
  "packages/fixes": [...DISK, ...ESLINT, ...LSP, ...CLI],
  "packages/guards": [...ESLINT, ...LSP, ...CLI],
  "packages/skips": [...ESLINT, ...LSP, ...CLI],
  "packages/lint": [...LSP, ...CLI],
  "packages/cli": ["oxc-*", "#facts/script/*", "#checks/drift/*", "#checks/gates/*"],
  rules: [...LSP, ...CLI],
  server: ["vscode", "vscode-languageclient*"],
  "extension/src": [...ANALYSIS, "oxc-*"],
};

const toRegex = (name) => `^${name.replaceAll("*", ".*")}$`;
const forbid = (folder, patterns) => ({
  files: [`${folder}/**/*.{ts,cts}`],
  rules: {
    "no-restricted-imports": [
      "error",
      { patterns: patterns.map((regex) => ({ regex, message: `${folder} must not know this.` })) },
    ],
  },
});
const ANOTHER_PACKAGE = `^(\\.\\./)+(packages/|(support|facts|registry|config|checks|fixes|lint|cli)/)`;

export const boundaries = [
  ...Object.entries(MUST_NOT_KNOW).map(([folder, names]) =>
    forbid(folder, [...new Set([...names, ...NEVER].map(toRegex)), ANOTHER_PACKAGE]),
  ),
  // Users' tests import this folder, so it depends on nothing but Node and itself.
  forbid("packages/test", ["^(?!node:|\\./)"]),
];
