import path from "node:path";
import { run } from "./cli.js";
import { CHECKOUT, createProject, type Files, writeFiles } from "./project.js";

export const ESLINT_BIN = path.join(CHECKOUT, "node_modules/eslint/bin/eslint.js");

/** A project whose ESLint configuration is the given list, with `livegate` and `js` in scope. */
export function eslintProject(
  files: Files | string,
  blocks = "livegate.configs.recommended",
  link: string[] = [],
) {
  const project = createProject(files, {
    link: ["eslint-plugin-livegate", "eslint", "@eslint/js", ...link],
  });
  writeFiles(project.root, {
    ".gitignore": ".eslintcache\n",
    "eslint.config.mjs": `import js from "@eslint/js"; import livegate from "eslint-plugin-livegate"; void js;\nexport default [${blocks}];`,
  });
  return project;
}

/** ESLint's results as `file:line rule`. */
export function summarize(root: string, results) {
  return results.flatMap(({ filePath, messages }) =>
    messages.map(
      ({ line, ruleId }) =>
        `${path.relative(root, filePath).replaceAll("\\", "/")}:${line} ${ruleId}`,
    ),
  );
}

/** Runs the real ESLint command. */
export async function eslint(root: string, ...args: string[]) {
  const result = await run(root, process.execPath, [ESLINT_BIN, "--format", "json", ...args]);
  if (result.stdout === "") throw new Error(result.stderr);
  return { ...result, found: summarize(root, result.json()).sort() };
}
