import { folderOf } from "#support/paths";
import { packageOf } from "#tools/npm/packages";
import type { Registry } from "./registry.js";

const SOURCE = /\.(?:[cm]?[jt]sx?|vue|svelte|astro|py|go|rb|rs|java|kt|cs|php|exs?)$/;
const NOT_PRODUCT =
  /(?:^|\/)(?:scripts?|examples?|docs?|bench(?:marks?)?|tooling|\.[^/]+)\/|\.d\.ts$/;

/** Whether a file is code that ships, as against a test, a tool or a sample. Only the folders in `path` count. */
export function isProduct(registry: Registry, file: string, path = file): boolean {
  if (!SOURCE.test(file) || NOT_PRODUCT.test(path) || registry.hasMark(file, "test")) return false;
  // A tool's configuration is at the top of its package, unlike `src/database.config.ts`.
  return (
    !/\.conf(?:ig)?\.\w+$/.test(file) ||
    (packageOf(registry, file)?.folder ?? "") !== folderOf(file)
  );
}
