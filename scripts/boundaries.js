// What each folder must not know, as lint rules. docs/architecture.md gives the same order.
const ORDER = [
  ["support"],
  ["config"],
  ["sources"],
  ["languages", "formats"],
  ["tools"],
  ["model"],
  ["checks"],
  ["fixes", "guards", "skips"],
  ["suppressions"],
  ["rules"],
  ["lint"],
  ["eslint", "server"],
  ["cli"],
];
const DISK = ["node:fs", "node:fs/*", "node:child_process", "#support/disk"];
const ESLINT = ["eslint", "eslint/*", "@typescript-eslint/*"];
const LSP = ["vscode*"];
// Both crash beside some TypeScript versions, so no shipped code loads them.
const NEVER = ["typescript", "@typescript-eslint/parser"];
const READERS = ["#languages/*", "#formats/*", "#tools/texts", "#support/jsonc", "oxc-*"];

const MUST_NOT_KNOW = {
  languages: DISK,
  formats: DISK,
  tools: DISK,
  checks: [...DISK, ...READERS],
  fixes: DISK,
  server: ["vscode", "vscode-languageclient*"],
};
const KNOWS_ESLINT = ["rules", "lint", "eslint", "server", "cli"];

const toRegex = (name) => `^${name.replaceAll("*", ".*")}$`;
const filesOf = (folder) =>
  `${/^(?:rules|server)$/.test(folder) ? "" : "packages/"}${folder}/**/*.{ts,cts}`;
const forbid = (files, names, more = {}) => ({
  files: [files],
  ...more,
  rules: {
    "@typescript-eslint/no-restricted-imports": [
      "error",
      {
        patterns: [
          ...[...new Set([...names, ...NEVER])].map((name) => ({
            regex: toRegex(name),
            message: "This folder must not know that: see docs/architecture.md.",
            // A check may name the shape of a fact.
            allowTypeImports: READERS.includes(name) && files.includes("/checks/"),
          })),
          { regex: "^(\\.\\./)+(packages|rules|server)/", message: "Use a # import." },
        ],
      },
    ],
  },
});

function unknownTo(folder) {
  const rank = ORDER.findIndex((folders) => folders.includes(folder));
  return [
    ...ORDER.slice(rank)
      .flat()
      .filter((other) => other !== folder)
      .map((other) => `#${other}/*`),
    ...(KNOWS_ESLINT.includes(folder) ? [] : ESLINT),
    ...(folder === "server" ? [] : LSP),
  ];
}

export const boundaries = [
  ...ORDER.flat().map((folder) =>
    forbid(filesOf(folder), [...unknownTo(folder), ...(MUST_NOT_KNOW[folder] ?? [])]),
  ),
  // These run a project's tests, in a copy.
  forbid("packages/tools/{guard-run/*,*/guard*}.{ts,cts}", unknownTo("tools")),
  forbid("extension/src/**/*.ts", ["#*", "oxc-*"]),
  {
    files: [filesOf("checks")],
    rules: {
      "no-restricted-properties": [
        "error",
        ...["text", "tree", "pythonTree"].map((property) => ({
          object: "registry",
          property,
          message: "A check asks the model. It never sees a file's text or tree.",
        })),
      ],
    },
  },
  // Users' tests import this folder, so it depends on nothing but Node and itself.
  forbid("packages/test/**/*.{ts,cts}", ["(?!node:|[.]/)*"]),
];
