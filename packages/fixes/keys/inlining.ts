// A build may replace the spelling `process.env.KEY` and leave `process.env[NAME]` undefined. Which
// keys it replaces is often computed, so any build that could is taken to.
import { parseShell } from "#formats/shell/commands";
import { programOf, withoutWrappers } from "#formats/shell/launch";
import type { Registry } from "#model/registry";
import { isNamedAsTest } from "#sources/test-paths";
import { firstOf, groupBy, reachedFrom } from "#support/collections";
import { baseName, fileIn, folderOf, foldersUpFrom } from "#support/paths";
import {
  allPackages,
  dependenciesOf,
  dependsOn,
  type Package,
  packageOf,
} from "#tools/npm/packages";
import type { Hazard } from "./hazard-messages.js";

const BUNDLER =
  /(?<![a-z])(?:webpack|rspack|rsbuild|esbuild|rollup|rolldown|parcel|browserify|envify|tsup|tsdown|unbuild|ncc|metro|wrangler|react-scripts|vite(?![a-z-]))/;
/** Words too common to mean a bundler anywhere but as a package's name or before its command. */
const FRAMEWORK = /^(?:next|nuxt|astro|gatsby|expo|react-native|@remix-run\/dev)(?:\.config\..*)?$/;
const BUILD_COMMAND =
  /\b(?:bun|deno|next|nuxt|nuxi|astro|gatsby|expo)[ .](?:build|bundle|export)\b/i;
const BUILD_SCRIPT = /^(?:pre|post)?(?:build|bundle|compile|dist|pack)/;
/** These leave code as it is, or start scripts that are judged by themselves. */
const KEEPS_SPELLING =
  /^(?:tsc(?:-alias)?|tsgo|babel|swc|node|tsx|ts-node|npm|pnpm|yarn|turbo|lerna|run-[sp]|npm-run-all|cd|cp|mv|rm|rimraf|mkdir|chmod|shx|copyfiles|echo|prisma|docker)$/;
/** Settings that rewrite tests too, by their file's name and what it must then hold. */
const REWRITERS: [name: RegExp, text: RegExp][] = [
  [/^(?:\.babelrc|babel\.config\.)/, /plugins|expo|react-native/],
  [/^package\.json$/, /"babel"\s*:\s*\{[^]*"plugins"|inline-(?:dot)?env|transform-define/],
  [/^\.swcrc$/, /optimizer/],
  [/^vite(?:st)?\.(?:\w+\.)*config\./, /\bdefine\b/],
  [/^(?:karma\.conf|cypress\.config)\./, /^/],
];

export function hazardOfInlining(registry: Registry, file: string): Hazard | undefined {
  const { saved } = registry;
  const folders = saved.memo(foldersThatBuild, packageOf(registry, file)?.folder ?? "");
  const bundler = (): string | undefined =>
    firstOf(folders, (folder) => saved.memo(bundlerIn, folder));
  const isUnbundled = isNamedAsTest(file) || isBundlersConfig(baseName(file));
  const place =
    firstOf(folders, (folder) => saved.memo(rewriterIn, folder)) ??
    (isUnbundled ? undefined : bundler());
  return place === undefined ? undefined : { id: "mayBeInlined", data: { place } };
}

/** A package's own folder, those of the packages that use it, and those above them. */
function foldersThatBuild(registry: Registry, folder: string): string[] {
  const packages = allPackages(registry);
  const users = reachedFrom([folder], (each) => {
    const used = packages.find((it) => it.folder === each);
    return packages.flatMap((it) => (used && dependsOn(it, used) ? it.folder : []));
  });
  const built = [...users].flatMap(foldersUpFrom);
  return [...new Set(built)].filter((it) => it === "" || packages.some((p) => p.folder === it));
}

/** The files of a package, without those of the packages within it. */
function filesOf(registry: Registry, folder: string): string[] {
  return registry.memo(filesByPackage).get(folder) ?? [];
}

function filesByPackage(registry: Registry): Map<string, string[]> {
  return groupBy(registry.files, (file) => packageOf(registry, file)?.folder ?? "");
}

function rewriterIn(registry: Registry, folder: string): string | undefined {
  return filesOf(registry, folder).find((file) =>
    REWRITERS.some(
      ([name, text]) => name.test(baseName(file)) && text.test(registry.text(file) ?? ""),
    ),
  );
}

function bundlerIn(registry: Registry, folder: string): string | undefined {
  const manifest = fileIn(folder, "package.json");
  const own = packageOf(registry, manifest);
  if (own && isBundled(own)) return manifest;
  const commands = JSON.stringify(own?.manifest.scripts ?? {});
  return filesOf(registry, folder).find((file) => {
    const name = baseName(file);
    if (isBundlersConfig(name)) return true;
    const text = (): string => registry.text(file) ?? "";
    if (!registry.hasMark(file, "script")) {
      const isCommands =
        (registry.hasMark(file, "format") && file !== manifest) ||
        /^Makefile$|^[jJ]ustfile$/.test(name);
      return isCommands && startsBundler(text().replace(/^\s*#.*/gm, ""));
    }
    const mayBuild =
      folderOf(file) === folder || commands.includes(name) || /build|bundle/.test(file);
    if (!mayBuild) return false;
    const imports = registry.facts(file).script?.imports ?? [];
    return (
      imports.some(({ specifier }) => !specifier.startsWith(".") && BUNDLER.test(specifier)) ||
      BUILD_COMMAND.test(text())
    );
  });
}

function isBundled(own: Package): boolean {
  return (
    dependenciesOf(own).some(namesBundler) ||
    Object.entries(own.manifest.scripts ?? {}).some(
      ([name, script]) =>
        startsBundler(String(script)) ||
        (BUILD_SCRIPT.test(name) && !keepsSpelling(String(script))),
    )
  );
}

function keepsSpelling(script: string): boolean {
  return parseShell(script).commands.every((command) => {
    const program = withoutWrappers(command, script)
      .words.map(programOf)
      .find((word) => !/^(?:npx$|-)/.test(word));
    return program === undefined || KEEPS_SPELLING.test(program);
  });
}

function isBundlersConfig(name: string): boolean {
  return /\.conf(?:ig)?\.|^\.\w+rc$|^wrangler\./.test(name) && namesBundler(name);
}

function namesBundler(name: string): boolean {
  return BUNDLER.test(name) || FRAMEWORK.test(name);
}

function startsBundler(commands: string): boolean {
  return BUNDLER.test(commands) || BUILD_COMMAND.test(commands);
}
