import { dotenv } from "#formats/dotenv/format";
import type { KeyPlace, KeySite } from "#sources/facts";
import { groupBy } from "#support/collections";
import { nameMatcher } from "#support/globs";
import { baseName, folderOf, pathFrom, sharedEnding } from "#support/paths";
import { textOf } from "#tools/texts";
import type { Registry } from "../registry.js";
import { deploymentsOf } from "./deployments.js";
import { meantBy, type Scope } from "./scope.js";

const TEMPLATE_SUFFIX = /\.(?:in|j2|erb|tpl|tmpl|template)$/;
const SPECIFIER = /%[a-zA-Z]/g;

/** A file's own supplies, by their start. */
export function suppliesIn(registry: Registry, file: string): ReadonlyMap<number, KeyPlace> {
  return registry.memo(ownSupplies, file);
}

function ownSupplies(registry: Registry, file: string): Map<number, KeyPlace> {
  return placesOf(file, registry.facts(file).sites);
}

function suppliesAsDotenv(registry: Registry, file: string): Map<number, KeyPlace> {
  return placesOf(file, dotenv.read(file, textOf(registry, file)).sites);
}

function placesOf(file: string, sites: readonly KeySite[]): Map<number, KeyPlace> {
  return new Map(
    sites.flatMap((site) => (site.role === "supply" ? [[site.start, { ...site, file }]] : [])),
  );
}

/** The supplies of the env file that `from` names, if it is here. That makes any file an env file. */
export function suppliesOfEnvFile(
  registry: Registry,
  from: string,
  path: string,
  scope: Scope,
): KeyPlace[] | undefined {
  const files = envFilesNamed(registry, from, path, scope);
  if (files.length === 0) return undefined;
  return files.flatMap((file) => {
    const read = registry.hasMark(file, "format") ? ownSupplies : suppliesAsDotenv;
    return [...registry.memo(read, file).values()];
  });
}

function envFilesNamed(registry: Registry, from: string, path: string, scope: Scope): string[] {
  if (/^[/%]/.test(path)) return installedAs(registry, from, path, scope);
  // A script's paths start at the folder where it runs, which is often the root.
  const isScript = deploymentsOf(registry).byFile.get(from)?.format === "other";
  const candidates = [pathFrom(from, path), ...(isScript ? [pathFrom("", path)] : [])];
  return candidates.filter((file) => registry.has(file)).slice(0, 1);
}

/** `/etc/app/web.env` is the project's `web.env`; of several, those whose folders agree best. */
function installedAs(registry: Registry, from: string, path: string, scope: Scope): string[] {
  const byName = registry.memo(filesByName);
  const pattern = baseName(path).replace(SPECIFIER, "*");
  const names = pattern.includes("*")
    ? [...byName.keys()].filter(nameMatcher([pattern]))
    : [pattern];
  const candidates = names
    .flatMap((name) => byName.get(name) ?? [])
    .map((file) => ({
      file,
      agreement: file.includes("/") ? sharedEnding(folderOf(file), folderOf(path)) : 0,
    }))
    // `/etc/default/web` is not the script `bin/web`, and `%i` alone could be any file.
    .filter(
      ({ file, agreement }) =>
        agreement > 0 || (pattern !== "*" && !registry.text(file)?.startsWith("#!")),
    );
  const meant = meantBy(registry, from, candidates, scope);
  const best = Math.max(...meant.map(({ agreement }) => agreement));
  return meant.filter(({ agreement }) => agreement === best).map(({ file }) => file);
}

function filesByName(registry: Registry): Map<string, string[]> {
  const files = registry.files.filter((file) => !registry.hasMark(file, "script"));
  return groupBy(files, (file) => baseName(file).replace(TEMPLATE_SUFFIX, ""));
}
