// Python's imports are resolved by the project's layout, as no environment is looked at.
import path from "node:path";
import { append } from "#support/collections";
import { baseName, fileIn, folderOf, foldersUpFrom, isWithin } from "#support/paths";
import { PYTHON_MANIFESTS } from "#tools/python/projects";
import type { Registry } from "../registry.js";

/** The file of a module such as `app.models`, or with leading dots, of one that is relative to `from`. */
export function resolvePython(
  registry: Registry,
  from: string,
  specifier: string,
): string | undefined {
  const [, dots = "", name = ""] = /^(\.*)(.*)$/.exec(specifier) ?? [];
  const parts = name.replaceAll(".", "/");
  if (dots !== "") {
    const base = foldersUpFrom(folderOf(from))[dots.length - 1];
    return base === undefined ? undefined : moduleAt(registry, base, parts);
  }
  const roots = registry.saved.memo(rootsByName).get(name.split(".")[0] ?? "") ?? [];
  const having = roots.filter((root) => moduleAt(registry, root, parts) !== undefined);
  // What is above the importer is on the path when it runs. Anything else has to be installed.
  const above = having.filter((root) => isWithin(root.replace(/(?:^|\/)src$/, ""), from));
  const installed = having.filter((root) => isProjectRoot(registry, root));
  const root =
    above.toSorted((a, b) => b.length - a.length)[0] ??
    (installed.length === 1 ? installed[0] : undefined);
  return root === undefined ? undefined : moduleAt(registry, root, parts);
}

function moduleAt(registry: Registry, folder: string, parts: string): string | undefined {
  const place = path.posix.join(folder, parts).replace(/^\.$/, "");
  return [fileIn(place, "__init__.py"), ...(parts === "" ? [] : [`${place}.py`])].find((file) =>
    registry.has(file),
  );
}

function isProjectRoot(registry: Registry, root: string): boolean {
  const folder = /^(?:src|lib)$/.test(baseName(root)) ? folderOf(root) : root;
  return PYTHON_MANIFESTS.some((name) => registry.has(fileIn(folder, name)));
}

/** For each top-level name, the folders that hold a module or a package of that name and are no package themselves. */
function rootsByName(registry: Registry): Map<string, string[]> {
  const places = new Set(
    registry.filesMarked("python").flatMap((file) => foldersUpFrom(file.replace(/\.py$/, ""))),
  );
  const roots = new Map<string, string[]>();
  for (const place of places) {
    const root = folderOf(place);
    const isPackage =
      root !== "" && registry.has(fileIn(root, "__init__.py")) && !isProjectRoot(registry, root);
    if (place !== "" && !isPackage) append(roots, baseName(place), root);
  }
  return roots;
}
