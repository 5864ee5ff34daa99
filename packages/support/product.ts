import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const require = createRequire(import.meta.url);
const manifest = require("#package.json") as { name: string; version: string };
const manifestUrl = pathToFileURL(require.resolve("#package.json"));

export const PACKAGE_NAME = manifest.name;
export const VERSION = manifest.version;

/** A file of this package. The caller's own URL will not do, since most code runs from a bundle. */
export function packageFile(fromRoot: string): URL {
  return new URL(fromRoot, manifestUrl);
}

/** A rule's page. It ships in the package, so the link works offline and matches the version. */
export function docsUrl(rule: string): string {
  return packageFile(`docs/rules/${rule}.md`).href;
}
