// Imports are resolved against the registry's own list of files, never `node_modules` or build
// output, so that a fresh clone and a built checkout give the same answer.
import { isBuiltin } from "node:module";
import path from "node:path";
import { isPython } from "#languages/python/tree";
import { firstOf, remember } from "#support/collections";
import { fileIn, folderOf } from "#support/paths";
import { jsonAt } from "#tools/json-files";
import {
  type Package,
  packageOf,
  packagesNamed,
  splitSpecifier,
  targetsOf,
} from "#tools/npm/packages";
import { aliasTargets, emittedFrom, tsconfigFor } from "#tools/typescript/tsconfig";
import type { Registry } from "../registry.js";
import { resolvePython } from "./python-resolver.js";

const EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts"];
const SOURCES_OF: Record<string, string[] | undefined> = {
  ".js": [".ts", ".tsx", ".jsx", ".d.ts"],
  ".jsx": [".tsx"],
  ".mjs": [".mts"],
  ".cjs": [".cts"],
};
const RELATIVE = /^\.\.?(?:\/|$)/;
const BUILD_FOLDER =
  /(?<=^|\/)(?:dist|lib|build|out|esm|cjs)\/(?:(?:esm|cjs|commonjs|es|types)\/)?/g;
/** What bundlers' aliases for a source folder begin with. No package's name does. */
const ALIAS_START = /^(?:[#/]|(?:~~?|@@?|\$lib)(?:\/|$))/;

type Resolve = (from: string, specifier: string) => string | undefined;

export function resolverOf(registry: Registry): Resolve {
  const known = new Map<string, string | undefined>();
  return (from, specifier) => {
    if (isPython(from) || registry.hasMark(from, "python"))
      return remember(known, `${folderOf(from)}\0py ${specifier}`, () =>
        resolvePython(registry, from, specifier),
      );
    // A package's name or an alias means the same wherever one configuration holds.
    const scope = /^[.#]/.test(specifier) ? folderOf(from) : tsconfigFor(registry, from)?.file;
    return remember(known, `${scope ?? ""}\0${specifier}`, () =>
      resolve(registry, from, specifier.replace(/\?.*/, "")),
    );
  };
}

/**
 * The file that `node PATH` runs, or the source that it is built from: `dist/main.js` gives
 * `src/main.ts`, and a folder gives its package's `main`.
 */
export function sourceOf(registry: Registry, target: string): string | undefined {
  const place = path.posix.normalize(target).replace(/^\.\/?$|\/$/, "");
  const main = jsonAt(registry, fileIn(place, "package.json"))?.main;
  const entry = typeof main === "string" ? path.posix.join(place, main) : place;
  return fileAt(registry, entry) ?? builtFrom(registry, "", entry);
}

/** Whether a specifier is meant for the project's own code, and not for an installed package. */
export function namesOwnCode(registry: Registry, from: string, specifier: string): boolean {
  // A name that Python takes from a module is tried as a module too, so most lead to no file.
  if (registry.hasMark(from, "python")) return false;
  if (RELATIVE.test(specifier) || ALIAS_START.test(specifier)) return true;
  if (isBuiltin(specifier)) return false;
  const config = tsconfigFor(registry, from);
  // The alias `*` matches every package too.
  const isAliased = aliasTargets(config, specifier).length > 0 && !config?.paths?.table["*"];
  return isAliased || packagesNamed(registry, splitSpecifier(specifier).name).length > 0;
}

function resolve(registry: Registry, from: string, specifier: string): string | undefined {
  if (RELATIVE.test(specifier)) return fileAt(registry, path.posix.join(folderOf(from), specifier));
  if (specifier.startsWith("node:")) return undefined;
  const config = tsconfigFor(registry, from);
  const places = aliasTargets(config, specifier);
  if (config?.baseUrl !== undefined) places.push(path.posix.join(config.baseUrl, specifier));
  const aliased = firstOf(places, (place) => fileAt(registry, place));
  if (aliased !== undefined) return aliased;
  if (specifier.startsWith("#")) {
    const own = packageOf(registry, from);
    return own && firstOf(targetsOf(own, specifier), (entry) => entryOf(registry, own, entry));
  }
  const { name, subpath } = splitSpecifier(specifier);
  return firstOf(packagesNamed(registry, name), (target) => inPackage(registry, target, subpath));
}

function inPackage(registry: Registry, target: Package, subpath: string): string | undefined {
  const { source, module, main, types } = target.manifest;
  const entries = [source, module, main, types, "index", "src/index"].filter(
    (entry) => typeof entry === "string",
  );
  const plain = subpath === "." ? entries : [subpath, `src/${subpath}`];
  return firstOf([...targetsOf(target, subpath), ...plain], (entry) =>
    entryOf(registry, target, entry),
  );
}

/** A manifest names built files, which may be committed beside their source. */
function entryOf(registry: Registry, { folder }: Package, entry: string): string | undefined {
  const place = path.posix.join(folder, entry);
  return builtFrom(registry, folder, place) ?? fileAt(registry, place);
}

/**
 * Where no `tsconfig.json` tells, a build folder below `top` mirrors `src`, or the folder that
 * holds it. Nx builds `apps/api/src/main.ts` as `dist/apps/api/main.js`.
 */
function builtFrom(registry: Registry, top: string, built: string): string | undefined {
  const stem = built.replace(/(?:\.d)?\.[cm]?[jt]s$/, "");
  const usual = [...`${stem}/`.matchAll(BUILD_FOLDER)]
    .filter(({ index }) => index >= top.length)
    .flatMap(({ index, 0: output }) => {
      const [above, parts] = [stem.slice(0, index), stem.slice(index + output.length).split("/")];
      const withSrc = parts.map((_, at) => parts.toSpliced(at, 0, "src").join("/"));
      const isCommitted = fileAt(registry, built) !== undefined;
      return (isCommitted ? withSrc.slice(0, 1) : [...withSrc, parts.join("/")]).map(
        (place) => above + place,
      );
    });
  return firstOf([...emittedFrom(registry, stem), ...usual], (place) => fileAt(registry, place));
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
