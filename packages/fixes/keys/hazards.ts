// Why importing a constant could change what a program does.
import { isComponent } from "#languages/javascript/components";
import type { ScriptTree } from "#languages/javascript/tree";
import type { Constant } from "#model/keys/keys";
import { lineOfMock, mocksIn, testsThatMayMock } from "#model/modules/mocks";
import type { Route } from "#model/modules/routes";
import { followName } from "#model/modules/symbols";
import type { Registry } from "#model/registry";
import { unitsUsedBy } from "#model/units";
import { at } from "#sources/facts";
import { isTestFile, isToolConfig } from "#sources/test-paths";
import { isRecord } from "#support/collections";
import { isWithin } from "#support/paths";
import { dependsOn, packageOf } from "#tools/npm/packages";
import { sourceRootOf, tsconfigFor } from "#tools/typescript/tsconfig";
import type { Hazard } from "./hazard-messages.js";
import { clientOrServer } from "./load-effects.js";
import { isTypeScript, needsCompiling } from "./loads.js";
import { bareName, footprintOf, leadsTo, loadingOf } from "./module-graph.js";
import { declaredType, isClassicScript, moduleKindOf, type System } from "./module-system.js";
import { hazardOfRedirect } from "./redirects.js";
import { hazardOfShipping } from "./shipping.js";

export interface Importing {
  registry: Registry;
  tree: ScriptTree;
  constant: Constant;
  route: Route;
  system: System;
  /** The file loads the route's module already, before the use. */
  isLoaded: boolean;
}

const SET_UP = /setup[^/]*$/i;
const SERVER_ONLY = /\.server(?:\.[^/]+$|\/)|(?:^|\/)lib\/server\//;

/** The cheap questions come first. */
export function hazardOfImport(importing: Importing): Hazard | undefined {
  const { registry, tree, route, isLoaded } = importing;
  return (
    ownMock(importing) ??
    crossesSides(importing) ??
    (isLoaded ? undefined : (hazardOfSetUp(importing) ?? hazardOfLoading(importing))) ??
    cycle(importing) ??
    otherMock(importing) ??
    hazardOfRedirect(registry, tree.file, route) ??
    (isLoaded ? undefined : hazardOfShipping(registry, tree.file, route))
  );
}

/** In a cycle, even a module that is imported already may not have run when its constant is used. */
function cycle({ registry, tree: { file }, route: { module } }: Importing): Hazard | undefined {
  // The walk parses all that the module loads, so it is left out where there is no way back.
  const [own, theirs] = [packageOf(registry, file), packageOf(registry, module)];
  const isOneWay =
    own &&
    theirs &&
    dependsOn(own, theirs) &&
    !unitsUsedBy(registry, theirs.folder).has(own.folder);
  const isCycle = !isTestFile(file) && !isOneWay && leadsTo(registry, module, file);
  return isCycle ? { id: "cycle", data: { module } } : undefined;
}

function ownMock(importing: Importing): Hazard | undefined {
  const { registry, tree, route, isLoaded } = importing;
  const mock = mocksIn(registry, tree).find(({ kind, module }) => {
    if (kind === "original") return false;
    if (modulesOnTheWay(importing).includes(module)) return true;
    if (isLoaded) return false;
    // A new import would run the mock's factory sooner than it runs now.
    const { modules, builtins } = footprintOf(registry, route.module);
    return modules.has(module) || builtins.has(module);
  });
  return mock && { id: "mocked", data: { place: at({ file: tree.file, line: mock.line }) } };
}

/** A mock that a set-up file, or a test that loads this file, has in force while it runs. */
function otherMock(importing: Importing): Hazard | undefined {
  const { registry } = importing;
  const { file } = importing.tree;
  const isInForce = (test: string): boolean =>
    SET_UP.test(test)
      ? isWithin(packageOf(registry, test)?.folder ?? "", file)
      : !isTestFile(file) && test !== file && leadsTo(registry, test, file, true);
  for (const module of modulesOnTheWay(importing)) {
    for (const test of testsThatMayMock(registry, module).filter(isInForce)) {
      const line = lineOfMock(registry, test, module);
      if (line !== undefined) return { id: "mocked", data: { place: at({ file: test, line }) } };
    }
  }
  return undefined;
}

/** The constant's module, and those that export it again as far as the import. */
function modulesOnTheWay({ registry, tree: { file }, route }: Importing): string[] {
  const steps = followName(registry, [{ file, from: route.specifier, path: route.path }], {
    inherited: false,
  });
  return [...new Set([...steps].slice(1).map((step) => step.file))];
}

/** Across either directive, an import gives a reference to the export and not its value. */
function crossesSides({ registry, tree, route, constant }: Importing): Hazard | undefined {
  const crosses = [route.module, constant.file].some((module) => {
    const { side } = loadingOf(registry, module);
    return side === "use server" || (side !== undefined && side !== clientOrServer(tree));
  });
  return crosses ? { id: "boundary" } : undefined;
}

function hazardOfLoading({ registry, tree, route }: Importing): Hazard | undefined {
  const { effect, modules, builtins, packages } = footprintOf(registry, route.module);
  const { file } = tree;
  if (modules.has(file)) return { id: "cycle", data: { module: route.module } };
  if (effect) return { id: "sideEffects", data: { place: at(effect) } };
  const loaded = loadingOf(registry, file).specifiers.map(bareName);
  const name = [...packages].find(
    (specifier) => specifier.startsWith(".") || !loaded.includes(specifier),
  );
  if (name !== undefined) return { id: "loadsPackage", data: { name } };
  const isClient =
    clientOrServer(tree) === "use client" || isComponent(file) || /\.[jt]sx$/.test(file);
  const needsServer =
    [...builtins].some((builtin) => !loaded.includes(builtin)) ||
    [...modules].some((module) => SERVER_ONLY.test(module));
  const isServer = SERVER_ONLY.test(file) || registry.hasMark(file, "test");
  return isClient && needsServer && !isServer ? { id: "boundary" } : undefined;
}

/** Whether the file's compiler, loader and installer can follow the import. */
function hazardOfSetUp(importing: Importing): Hazard | undefined {
  const { registry, tree, route } = importing;
  const { file } = tree;
  const { module } = route;
  if (isClassicScript(tree)) return { id: "classicScript" };
  const [own, theirs] = [packageOf(registry, file), packageOf(registry, module)];
  if ((own === theirs || route.importer !== undefined) && importsUncompiled(importing))
    return { id: "importsTypeScript", data: { module } };
  if (requiresEsm(importing)) return { id: "requiresEsm", data: { module } };
  if (own !== theirs && route.importer === undefined) {
    if (!own || !theirs || !dependsOn(own, theirs)) return { id: "apart", data: { module } };
    const name = theirs.name ?? "";
    const isInstalled = [own.manifest.dependencies, own.manifest.peerDependencies].some(
      (table) => isRecord(table) && Object.hasOwn(table, name),
    );
    const isShipped = !registry.hasMark(file, "test") && !isToolConfig(file);
    return isShipped && !isInstalled ? { id: "devDependency", data: { name } } : undefined;
  }
  const options = isTypeScript(file) ? tsconfigFor(registry, file) : undefined;
  const root = options && sourceRootOf(registry, options);
  const leavesRoot = root !== undefined && isWithin(root, file) && !isWithin(root, module);
  const isUntyped =
    !needsCompiling(module) &&
    !options?.allowJs &&
    !registry.has(module.replace(/\.([cm]?)js$/, ".d.$1ts"));
  return options && (leavesRoot || isUntyped)
    ? { id: "outsideRoot", data: { module, name: options.file } }
    : undefined;
}

function importsUncompiled({ registry, tree: { file }, route }: Importing): boolean {
  if (needsCompiling(file) || !needsCompiling(route.module)) return false;
  const imports = registry.facts(file).script?.imports ?? [];
  return !imports.some(
    ({ specifier }) =>
      specifier.startsWith(".") && needsCompiling(registry.resolve(file, specifier) ?? ""),
  );
}

function requiresEsm({ registry, tree: { file }, route: { module }, system }: Importing): boolean {
  const isCompiledToRequire =
    isTypeScript(file) &&
    declaredType(registry, file) !== "module" &&
    (file.endsWith(".cts") || /commonjs|node1[68]/.test(moduleKindOf(registry, file)));
  if (system === "import" && !isCompiledToRequire) return false;
  const theirs = packageOf(registry, module);
  const isForeign = theirs !== packageOf(registry, file);
  if (isForeign && JSON.stringify(theirs?.manifest.exports ?? "").includes('"require":'))
    return false;
  if (registry.facts(module).script?.commonJs) return false;
  const isCompiled = isForeign || isTypeScript(file) || isTypeScript(module);
  return declaredType(registry, module) === "module" || !isCompiled;
}
