// What a module imports, and the names that others can take from it.
import type { Reference } from "../facts/names.js";
import type { Import, Link, ModuleFacts } from "../facts/script.js";
import { bindingsByScopeOf, importedName, moduleOf, pyReferenceOf } from "./scope.js";
import {
  ancestorsOf,
  defAround,
  isOptionalCode,
  qualifiedName,
  textIn,
  writtenName,
} from "./syntax.js";
import { type PyNode, type PythonTree } from "./tree.js";

/** These import the project's modules by names that stand in settings. */
const LOADS_BY_NAME = /^(?:django|celery|pkgutil|scrapy|airflow|alembic|dagster|hydra)(?:\.|$)/;

export function readPythonModule(tree: PythonTree): ModuleFacts & { computedImports?: string[][] } {
  const imports = [
    ...tree.nodes("Import", "ImportFrom").flatMap(importsIn),
    ...impliedImports(tree),
  ];
  const exports: Link[] = [];
  const aliases: Link[] = [];
  for (const [name, bindings] of bindingsByScopeOf(tree).get(tree.module) ?? []) {
    const { imported, value } = bindings.find((each) => each.imported) ?? bindings.at(-1) ?? {};
    if (name !== "*") exports.push({ name, to: imported ?? { path: [name] } });
    const to = value && pyReferenceOf(tree, value.nodeType === "Call" ? value.func : value);
    if (to && (value.nodeType !== "Call" || /^[A-Z]/.test(to.path.at(-1) ?? "")))
      aliases.push({ name, to });
  }
  for (const node of tree.nodes("ClassDef")) {
    const bases = node.bases.flatMap((base): Reference | [] => pyReferenceOf(tree, base) ?? []);
    aliases.push(...bases.map((to): Link => ({ name: qualifiedName(node), to, inherits: true })));
  }
  const stars = tree
    .nodes("ImportFrom")
    .filter(({ names }) => names[0]?.name === "*")
    .map(moduleOf);
  const isDynamic =
    imports.some(({ specifier }) => LOADS_BY_NAME.test(specifier)) ||
    tree
      .nodes("Call")
      .some(({ func }) => /(?:^|\.)(?:import_module|__import__)$/.test(writtenName(func) ?? ""));
  return { imports, exports, stars, aliases, ...(isDynamic && { computedImports: [["*"]] }) };
}

function importsIn(node: PyNode): Import[] {
  if (node.nodeType !== "Import" && node.nodeType !== "ImportFrom") return [];
  const typeOnly = ancestorsOf(node).some(
    (each) => each.nodeType === "If" && writtenName(each.test)?.endsWith("TYPE_CHECKING"),
  );
  const deferred = defAround(node) !== undefined;
  const flags = {
    ...(typeOnly && { typeOnly }),
    ...(deferred && { deferred }),
    ...((deferred || isOptionalCode(node)) && { isUnsure: true as const }),
  };
  // A name that is taken from a package may be a module of it. The packages above one are loaded too.
  const base = node.nodeType === "ImportFrom" ? moduleOf(node) : "";
  const named = node.names
    .filter(({ name }) => name !== "*")
    .map(({ name }) => submoduleOf(base, name));
  const specifiers = [base, ...named].flatMap((each) =>
    Array.from(each.matchAll(/^\.+$|\w+/g), ({ 0: part, index }) =>
      each.slice(0, index + part.length),
    ),
  );
  return [...new Set(specifiers)].map((specifier) => ({ specifier, ...flags }));
}

export function submoduleOf(module: string, name: string): string {
  return module === "" || module.endsWith(".") ? module + name : `${module}.${name}`;
}

/** A module's own package, the `conftest.py` files above a test, and a module that is named in a string. */
function impliedImports(tree: PythonTree): Import[] {
  const isTest = /(?:^|\/)(?:test[^/]*|[^/]*_test)\.py$/.test(tree.file);
  const conftests = isTest
    ? tree.file.split("/").map((_, up) => `${".".repeat(up + 1)}conftest`)
    : [];
  const named = tree.nodes("Call").flatMap((call) => {
    const [first, second] = call.args.map(textIn);
    if (first === "DJANGO_SETTINGS_MODULE") return second ?? [];
    const isServer =
      first !== undefined &&
      /^[\w.]+:\w+$/.test(first) &&
      importedName(tree, call.func) === "uvicorn.run";
    return isServer ? first.replace(/:.*/, "") : [];
  });
  return [".", ...conftests, ...named].map((specifier) => ({ specifier, isUnsure: true }));
}

/** The imported functions and classes that it calls, with no arguments, as it loads. */
export function callsOnLoad(tree: PythonTree): Reference[] {
  return tree
    .nodes("Call")
    .filter(
      (call) =>
        call.args.length + call.keywords.length === 0 && !defAround(call) && !isOptionalCode(call),
    )
    .flatMap(({ func }) => pyReferenceOf(tree, func) ?? [])
    .filter(({ from }) => from !== undefined);
}
