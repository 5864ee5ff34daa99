// The packages of a repository and their scripts.
import path from "node:path";
import { isRecord, remember } from "#support/collections";
import { nameMatcher } from "#support/globs";
import { baseName, fileIn } from "#support/paths";
import type { Selection } from "#tools/invocations";
import { allPackages, type Package, packageOf } from "#tools/npm/packages";
import type { Registry } from "../registry.js";

/** Resolves a path as written in a command. Undefined if it is computed or leaves the project. */
export function joinPath(folder: string | undefined, written: string): string | undefined {
  const [prefix] =
    /^(?:\$\{\{\s*github\.workspace\s*\}\}|\$\{?(?:GITHUB_WORKSPACE|CI_PROJECT_DIR)\}?)\/?/.exec(
      written,
    ) ?? [];
  const [base, rest] =
    prefix === undefined ? [folder, written] : ["", written.slice(prefix.length)];
  if (base === undefined || /[$*`]|^[/~]/.test(rest)) return undefined;
  const joined = path.posix.join(base, rest.replaceAll("\\", "/")).replace(/^\.\/?$|\/$/, "");
  return /^\.\.(?:\/|$)/.test(joined) ? undefined : joined;
}

export function packageAround(registry: Registry, folder: string): Package | undefined {
  return packageOf(registry, fileIn(folder, "package.json"));
}

const scriptTables = new WeakMap<Package, ReadonlyMap<string, string>>();

export function scriptsOf(owner: Package): ReadonlyMap<string, string> {
  return remember(scriptTables, owner, () => {
    const { scripts } = owner.manifest;
    const entries = Object.entries(isRecord(scripts) ? scripts : {});
    return new Map(
      entries.filter((entry): entry is [string, string] => typeof entry[1] === "string"),
    );
  });
}

/** All of a package's scripts, for searching. */
export function scriptTextOf(owner: Package): string {
  return [...scriptsOf(owner).values()].join("\n");
}

/** Where a filter cannot be worked out, it is taken to pick every package. */
export function selectPackages(registry: Registry, cwd: string, selection: Selection): Package[] {
  if (!selection.filters) {
    const nearest = packageAround(registry, selection.atRoot ? "" : cwd);
    return nearest ? [nearest] : [];
  }
  const members = allPackages(registry).filter(({ folder }) => folder !== "");
  const wanted = selection.filters.filter((filter) => !filter.startsWith("!"));
  const unwanted = selection.filters.filter((filter) => /^![^*[]+$/.test(filter));
  const picks = (filter: string): ((each: Package) => boolean) => {
    if (/\.\.\.|\[|,/.test(filter)) return () => true;
    const matches = nameMatcher([filter.replace(/^!?\{?(?:\.\/)?|\/?\}?$/g, "")]);
    return ({ name = "", folder }) =>
      [name, baseName(name), folder, path.posix.relative(cwd, folder)].some(matches);
  };
  const [included, excluded] = [wanted.map(picks), unwanted.map(picks)];
  return (wanted.length > 0 ? allPackages(registry) : members).filter(
    (each) =>
      (included.length === 0 || included.some((test) => test(each))) &&
      !excluded.some((test) => test(each)),
  );
}
