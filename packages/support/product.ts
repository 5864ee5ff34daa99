import { lazyModule } from "./lazy.js";

const manifest = lazyModule<{ name: string; version: string }>("#package.json");

export const PACKAGE_NAME = manifest().name;
export const VERSION = manifest().version;

/** A rule's page. It ships in the package, so the link works offline and matches the version. */
export function docsUrl(rule: string): string {
  return new URL(`docs/rules/${rule}.md`, packageUrl()).href;
}

function packageUrl(): URL {
  return new URL(import.meta.url.endsWith(".ts") ? "../../" : "../../../", import.meta.url);
}
