// How a file would name another module of its own package, going by how it and its neighbours do.
import path from "node:path";
import { type Constant, keysOf } from "#model/keys/keys";
import { expansionsOf, SCRIPT_EXTENSION } from "#model/modules/routes";
import type { Registry } from "#model/registry";
import { isToolConfig } from "#sources/test-paths";
import { isRecord } from "#support/collections";
import { fileIn, folderOf, isWithin, sharedFolders } from "#support/paths";
import { nearestFile } from "#tools/nearest-file";
import { packageOf } from "#tools/npm/packages";
import { matchPattern } from "#tools/typescript/patterns";
import { tsconfigFor } from "#tools/typescript/tsconfig";
import { isTypeScript, needsCompiling } from "./loads.js";
import { declaredType, moduleKindOf, type System } from "./module-system.js";

/** `./keys`, `./keys.js` or `./keys.ts`, for a TypeScript module. */
type ExtensionStyle = "none" | "emitted" | "source";

interface Example {
  specifier: string;
  module: string;
}

/** Each one may have to be parsed. */
const MAX_NEIGHBOURS = 8;

export function specifierFor(
  registry: Registry,
  file: string,
  constant: Constant,
  system: System,
): string {
  const target = constant.file;
  const aliased = aliasFor(registry, file, constant);
  if (aliased !== undefined) return aliased;
  const relative = path.posix.relative(`/${folderOf(file)}`, `/${target}`);
  const written = withExtension(relative, extensionStyle(registry, file, constant, system));
  const specifier = written.startsWith("../") ? written : `./${written}`;
  const short = SCRIPT_EXTENSION.test(specifier)
    ? specifier
    : specifier.replace(/(?<=\w)\/index$/, "");
  // Two files may differ only in their extension, or a file and a folder share a name.
  const exact = relative.startsWith("../") ? relative : `./${relative}`;
  return [short, specifier].find((each) => registry.resolve(file, each) === target) ?? exact;
}

function withExtension(file: string, style: ExtensionStyle): string {
  if (style === "source") return file;
  const emitted = file.replace(/\.([cm]?)tsx?$/, ".$1js");
  return style === "none" ? emitted.replace(/\.jsx?$/, "") : emitted;
}

function aliasFor(registry: Registry, file: string, constant: Constant): string | undefined {
  const target = constant.file;
  const patterns = aliasPatterns(registry, file);
  if (Object.keys(patterns).length === 0) return undefined;
  const isBelow = isWithin(folderOf(file), target);
  for (const source of filesToLearnFrom(registry, file, constant)) {
    if (source !== file && !sharesSetUp(registry, file, source)) continue;
    const examples = examplesIn(registry, source);
    const has = (prefix: string): boolean =>
      examples.some(({ specifier }) => specifier.startsWith(prefix));
    if (isBelow && has("./")) return undefined;
    for (const { specifier } of examples.filter((example) => !example.specifier.startsWith("."))) {
      const pattern = matchPattern(patterns, specifier)?.value;
      if (typeof pattern !== "string") continue;
      const style = styleOf(specifier);
      const extension = path.posix.extname(withExtension(`_${path.posix.extname(target)}`, style));
      const found = [
        ...expansionsOf(pattern, target, extension),
        ...expansionsOf(pattern, target, ""),
      ].find((each) => registry.resolve(file, each) === target);
      if (found !== undefined) return found;
    }
    if (has("../")) return undefined;
  }
  return undefined;
}

/** The patterns of `paths` and `imports`, each as its own value. */
function aliasPatterns(registry: Registry, file: string): Record<string, string> {
  const { baseUrl, paths } = tsconfigFor(registry, file) ?? {};
  const imports = packageOf(registry, file)?.manifest.imports;
  const patterns = [
    ...Object.keys(paths?.table ?? {}),
    ...Object.keys(isRecord(imports) ? imports : {}),
    ...(baseUrl === undefined ? [] : ["*"]),
  ];
  return Object.fromEntries(patterns.map((pattern) => [pattern, pattern]));
}

/** Tools load their configuration, and Node a lone script, without the aliases of the source. */
export function sharesSetUp(registry: Registry, file: string, other: string): boolean {
  if (isToolConfig(file) || tsconfigFor(registry, file) !== tsconfigFor(registry, other))
    return false;
  const folder = packageOf(registry, file)?.folder ?? "";
  const depth = folder === "" ? 0 : folder.split("/").length;
  const isTooling = /(?:^|\/)(?:scripts?|bin|tools?)\//.test(file.slice(folder.length));
  return sharedFolders(file, other) > depth || (needsCompiling(file) && !isTooling);
}

function extensionStyle(
  registry: Registry,
  file: string,
  constant: Constant,
  system: System,
): ExtensionStyle {
  for (const source of filesToLearnFrom(registry, file, constant)) {
    if (isTypeScript(source) !== isTypeScript(file)) continue;
    if (declaredType(registry, source) !== declaredType(registry, file)) continue;
    // Other extensions cannot be left out, so they say nothing of style.
    const styles = examplesIn(registry, source)
      .filter(({ specifier, module }) => specifier.startsWith(".") && /\.[jt]sx?$/.test(module))
      .map(({ specifier }) => styleOf(specifier));
    const count = (style: ExtensionStyle): number => styles.filter((each) => each === style).length;
    const [commonest] = styles.toSorted((a, b) => count(b) - count(a));
    if (commonest) return commonest;
  }
  if (system !== "import") return "none";
  if (!needsCompiling(file)) return "emitted";
  const modules = moduleKindOf(registry, file);
  if (modules !== "") return /node(?:1[6-9]|[2-9]\d|next)/.test(modules) ? "emitted" : "none";
  const isBare = nearestFile(registry, folderOf(file), "package.json") === undefined;
  const isNative = isBare || declaredType(registry, file) === "module";
  return isTypeScript(file) && isNative ? "emitted" : "none";
}

function styleOf(specifier: string): ExtensionStyle {
  if (!SCRIPT_EXTENSION.test(specifier)) return "none";
  return isTypeScript(specifier) ? "source" : "emitted";
}

/** A file's imports of scripts in its own package. */
function examplesIn(registry: Registry, file: string): Example[] {
  const home = packageOf(registry, file);
  return (registry.facts(file).script?.imports ?? []).flatMap(({ specifier }) => {
    const module = registry.resolve(file, specifier);
    const isOwn = module !== undefined && packageOf(registry, module) === home;
    return isOwn && registry.hasMark(module, "script") ? { specifier, module } : [];
  });
}

/** Best first: this one, the constant's users, the nearest. */
function* filesToLearnFrom(registry: Registry, file: string, { key }: Constant): Generator<string> {
  yield file;
  const home = packageOf(registry, file);
  for (const place of keysOf(registry).placesOf(key)) {
    if (place.through !== undefined && packageOf(registry, place.file) === home) yield place.file;
  }
  yield* registry.saved.memo(neighboursIn, folderOf(file));
}

function neighboursIn(registry: Registry, folder: string): string[] {
  const file = fileIn(folder, "");
  const home = packageOf(registry, file);
  return registry
    .filesMarked("script")
    .filter((other) => isWithin(home?.folder ?? "", other) && packageOf(registry, other) === home)
    .map((other) => ({ other, shared: sharedFolders(file, other) }))
    .sort((a, b) => b.shared - a.shared)
    .slice(0, MAX_NEIGHBOURS)
    .map(({ other }) => other);
}
