// Imports are resolved against the registry's own list of files, never `node_modules` or build
// output, so that a fresh clone and a built checkout give the same answer.
import path from "node:path";
import { firstOf, remember } from "#support/collections";
import { folderOf } from "#support/paths";
import {
  type Package,
  packageOf,
  packagesNamed,
  splitSpecifier,
  targetsOf,
} from "#tools/npm/packages";
import { aliasTargets } from "#tools/typescript/tsconfig";
import type { Registry } from "../registry.js";

const EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts"];
const SOURCES_OF: Record<string, string[] | undefined> = {
  ".js": [".ts", ".tsx", ".jsx", ".d.ts"],
  ".jsx": [".tsx"],
  ".mjs": [".mts"],
  ".cjs": [".cts"],
};
const BUILD_FOLDER =
  /^(?:\.\/)?(?:dist|lib|build|out|esm|cjs)\/(?:(?:esm|cjs|commonjs|es|types|src)\/)?/;

type Resolve = (from: string, specifier: string) => string | undefined;

export function resolverOf(registry: Registry): Resolve {
  const known = new Map<string, string | undefined>();
  return (from, specifier) =>
    remember(known, `${folderOf(from)}\0${specifier}`, () =>
      resolve(registry, from, specifier.replace(/\?.*/, "")),
    );
}

function resolve(registry: Registry, from: string, specifier: string): string | undefined {
  if (/^\.\.?(?:\/|$)/.test(specifier))
    return fileAt(registry, path.posix.join(folderOf(from), specifier));
  if (specifier.startsWith("node:")) return undefined;
  const aliased = firstOf(aliasTargets(registry, from, specifier), (target) =>
    fileAt(registry, target),
  );
  if (aliased !== undefined) return aliased;
  const own = packageOf(registry, from);
  if (specifier.startsWith("#")) {
    return (
      own &&
      firstOf(targetsOf(own.manifest.imports, specifier), (target) =>
        sourceOf(registry, own, target),
      )
    );
  }
  const { name, subpath } = splitSpecifier(specifier);
  return firstOf(packagesNamed(registry, name), (target) => inPackage(registry, target, subpath));
}

function inPackage(registry: Registry, target: Package, subpath: string): string | undefined {
  const { exports, source, module, main, types } = target.manifest;
  const entries = [source, module, main, types, "index", "src/index"].filter(
    (entry) => typeof entry === "string",
  );
  const plain = subpath === "." ? entries : [subpath, `src/${subpath}`];
  return firstOf([...targetsOf(exports, subpath), ...plain], (entry) =>
    sourceOf(registry, target, entry),
  );
}

/** A manifest names built files; the source is under `src` or at the top. */
function sourceOf(registry: Registry, { folder }: Package, entry: string): string | undefined {
  const stem = entry.replace(BUILD_FOLDER, "").replace(/(?:\.d)?\.[cm]?[jt]s$/, "");
  const places = BUILD_FOLDER.test(entry) ? [`src/${stem}`, entry, stem] : [entry];
  return firstOf(places, (place) => fileAt(registry, path.posix.join(folder, place)));
}

function fileAt(registry: Registry, target: string): string | undefined {
  if (registry.has(target)) return target;
  const base = target.replace(/^\.(?:\/|$)|\/$/g, "");
  const extension = path.posix.extname(base);
  return [
    ...(SOURCES_OF[extension] ?? []).map((source) => base.slice(0, -extension.length) + source),
    ...EXTENSIONS.map((added) => base + added),
    ...EXTENSIONS.map((added) => path.posix.join(base, `index${added}`)),
  ].find((file) => registry.has(file));
}
