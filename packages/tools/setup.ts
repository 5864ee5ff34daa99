// How a unit has set a tool up.
import { parseScript } from "#languages/javascript/parse";
import { keyName, type Property } from "#languages/javascript/syntax";
import type { ScriptTree } from "#languages/javascript/tree";
import { firstOf, isRecord } from "#support/collections";
import { fileIn, foldersUpFrom, isWithin } from "#support/paths";
import { jsonAt } from "./json-files.js";
import { allPackages, dependenciesOf } from "./npm/packages.js";
import type { Repository } from "./repository.js";

/** The packages that code in this folder can import: its own, and those of the folders above. */
export function installedFor(repository: Repository, folder: string): ReadonlySet<string> {
  return repository.saved.memo(findInstalled, folder);
}

function findInstalled(repository: Repository, folder: string): Set<string> {
  const packages = allPackages(repository).filter((each) => isWithin(each.folder, folder));
  return new Set(packages.flatMap(dependenciesOf));
}

/** The major version of a package that the nearest manifest asks for, if it says. */
export function declaredMajor(
  repository: Repository,
  folder: string,
  name: string,
): number | undefined {
  const range = firstOf(foldersUpFrom(folder), (each) => {
    const { dependencies, devDependencies } =
      jsonAt(repository, fileIn(each, "package.json")) ?? {};
    return firstOf([devDependencies, dependencies], (table) =>
      isRecord(table) ? table[name] : undefined,
    );
  });
  const major = /^[~^]?(\d+)/.exec(String(range))?.[1];
  return major === undefined ? undefined : Number(major);
}

/** A configuration script in this folder, named without its extension. */
export function configScript(
  repository: Repository,
  folder: string,
  name: string,
): ScriptTree | undefined {
  const file = scriptNamed(repository, folder, name);
  return file === undefined ? undefined : repository.memo(configTree, file);
}

export function scriptNamed(
  repository: Repository,
  folder: string,
  name: string,
): string | undefined {
  return ["ts", "js", "mts", "mjs", "cjs", "tsx", "jsx"]
    .map((extension) => fileIn(folder, `${name}.${extension}`))
    .find((each) => repository.has(each));
}

export function configTree(repository: Repository, file: string): ScriptTree | undefined {
  return parseScript(file, repository.text(file) ?? "").tree;
}

export function propertiesNamed(tree: ScriptTree | undefined, ...names: string[]): Property[] {
  return tree?.nodes("Property").filter((each) => names.includes(keyName(each) ?? "")) ?? [];
}
