import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import eslintPlugin from "eslint-plugin-eslint-plugin";
import importSort from "eslint-plugin-simple-import-sort";
import globals from "globals";
import tseslint from "typescript-eslint";
import { boundaries } from "./scripts/boundaries.js";

const SOURCE = [
  "packages/**/*.{ts,cts}",
  "rules/**/*.ts",
  "server/**/*.ts",
  "extension/src/**/*.ts",
];

export default defineConfig(
  globalIgnores(["**/dist", "**/fixtures", "example", "coverage"]),
  js.configs.recommended,
  tseslint.configs.strict,
  tseslint.configs.stylistic,
  {
    languageOptions: { globals: globals.node },
    plugins: { "import-sort": importSort },
    rules: {
      eqeqeq: "error",
      "no-duplicate-imports": "error",
      "import-sort/imports": ["error", { groups: [["^node:", "^@?\\w", "^#", "^\\."]] }],
    },
  },
  {
    files: SOURCE,
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "max-lines": ["error", 400],
    },
  },
  {
    files: ["rules/*.ts"],
    extends: [eslintPlugin.configs.recommended],
    // Message ids come from the checks, and their types hold the two together.
    rules: {
      "eslint-plugin/no-unused-message-ids": "off",
      "eslint-plugin/require-meta-has-suggestions": "off",
    },
  },
  boundaries,
);
