// Who may take a file away from its place: an image, a volume, a command, a page or a script.
import type { Registry } from "#model/registry";
import { append, firstOf } from "#support/collections";
import { pathMatcher } from "#support/globs";
import { baseName, folderOf, foldersUpFrom, isWithin, sharedEnding } from "#support/paths";
import { packageOf } from "#tools/npm/packages";

/** Beside the deployable units of the model, these have their folder deployed by itself. */
const UNIT_FILE = /^(?:action\.ya?ml|function\.json|serverless\.ya?ml|fly\.toml)$/;
const TELLS_OF_PATHS = /\.(?:html?|tf|mk)$|(?:^|\/)(?:Makefile|[jJ]ustfile|serverless\.ya?ml)$/;
const RUNS = /(?<![\w./-])(?:node|nodemon|tsx|ts-node|bun|deno|tsc|eslint|vitest|jest)(?![\w.:/-])/;
const COPIES = /\b(?:COPY|ADD|cp|scp|rsync|zip|tar|mv|cat|curl)\b|\s(?:-v|--volume|--mount|<)\s/;
const PATH = /[\w@*.~/-]+/g;
const EXTENSION = /\.[cm]?[jt]sx?$/;
const HANDLES_FILES = /\b(?:copy\w*|cp(?:Sync)?|readFile\w*|createReadStream|addScriptTag)\s*\(/;
const NAMED_IN_SCRIPT =
  /(?<!(?:from|import|require)\W{0,2})["'`][^"'`\n]*?([\w.-]+\.[cm]?[jt]s)["'`]/g;

interface Naming {
  /** The folder that it can speak of. */
  scope: string;
  path: string;
  place: string;
}

interface Glob extends Omit<Naming, "path"> {
  matches: (file: string) => boolean;
}

interface Takers {
  /** The folders that are built or deployed by themselves, each with the file that says so. */
  units: Map<string, string>;
  /** By the path's last part. */
  namings: Map<string, Naming[]>;
  globs: Glob[];
}

/** Where a file is taken, or a folder below `top` that holds it, without these modules. */
export function takerOf(
  registry: Registry,
  file: string,
  modules: readonly string[],
  top: string,
): string | undefined {
  const { units, namings, globs } = registry.saved.memo(indexTakers);
  const folders = foldersUpFrom(folderOf(file)).filter((folder) => !isWithin(folder, top));
  const alone = [file, ...folders.filter((folder) => !modules.every((it) => isWithin(folder, it)))];
  const named = firstOf(alone, (place) => {
    const wanted = asSource(place);
    const isMeant = ({ scope, path }: Naming): boolean =>
      isWithin(scope, place) &&
      sharedEnding(path, wanted) >= Math.min(path.split("/").length, wanted.split("/").length, 2);
    return units.get(place) ?? namings.get(baseName(wanted))?.find(isMeant)?.place;
  });
  const splits = ({ scope, matches }: Glob): boolean =>
    isWithin(scope, file) && matches(file) && !modules.every(matches);
  return named ?? globs.find(splits)?.place;
}

/** A script that copies or reads files, and names this one other than to import it. */
export function scriptNaming(registry: Registry, file: string): string | undefined {
  return registry.saved.memo(namedByScripts).get(asSource(baseName(file)));
}

function namedByScripts(registry: Registry): Map<string, string> {
  const named = new Map<string, string>();
  for (const file of registry.filesMarked("script")) {
    const text = registry.hasMark(file, "test") ? "" : (registry.text(file) ?? "");
    if (!HANDLES_FILES.test(text)) continue;
    for (const [, name = ""] of text.matchAll(NAMED_IN_SCRIPT)) named.set(asSource(name), file);
  }
  return named;
}

function indexTakers(registry: Registry): Takers {
  const takers: Takers = { units: new Map(), namings: new Map(), globs: [] };
  for (const file of registry.files) {
    if (UNIT_FILE.test(baseName(file))) takers.units.set(folderOf(file), file);
    const isManifest = baseName(file) === "package.json";
    commandsIn(registry, file).forEach((line, index) => {
      const copies = COPIES.test(line);
      // To run a file in place takes it nowhere.
      if (/^\s*#/.test(line) || (!copies && RUNS.test(line))) return;
      const place = isManifest ? file : `${file}:${index + 1}`;
      for (const word of line.match(PATH) ?? []) {
        if (!copies && !word.includes("/") && !EXTENSION.test(word)) continue;
        const scope = isManifest && !word.startsWith("..") ? folderOf(file) : "";
        const written = word.replace(/^[./~]*\/|\/\.?$/g, "");
        if (copies && written.includes("*"))
          takers.globs.push({ scope, matches: pathMatcher([`**/${written}`]), place });
        const path = asSource(written.replace(/\/[^/]*\*.*/, ""));
        append(takers.namings, baseName(path), { scope, path, place });
      }
    });
  }
  return takers;
}

function commandsIn(registry: Registry, file: string): string[] {
  if (baseName(file) === "package.json")
    return Object.values(packageOf(registry, file)?.manifest.scripts ?? {}).map(String);
  const counts = registry.hasMark(file, "format") || TELLS_OF_PATHS.test(file);
  return counts ? (registry.text(file) ?? "").split("\n") : [];
}

/** What is taken may be the compiled file. */
function asSource(path: string): string {
  return path.replace(EXTENSION, ".js").replace(/(?<=^|\/)(?:dist|build|out)(?=\/)/, "src");
}
