// Decides, for one use of a key, how its constant gets there and whether that is safe.
import { bindingOf, lookUp } from "#languages/javascript/scope";
import { closest, isFunction } from "#languages/javascript/syntax";
import type { Node, ScriptTree } from "#languages/javascript/tree";
import { type Constant, keysOf } from "#model/keys/keys";
import {
  importedRoutes,
  isOpenToPaths,
  type Route,
  routesAcross,
  routeThrough,
} from "#model/modules/routes";
import type { Registry } from "#model/registry";
import { remember } from "#support/collections";
import { lazy } from "#support/lazy";
import type { Offsets } from "#support/offsets";
import { blockOf, isShared } from "./blocks.js";
import { syntaxOfConstant } from "./declaration.js";
import type { Hazard } from "./hazard-messages.js";
import { hazardOfImport } from "./hazards.js";
import { hazardOfInlining } from "./inlining.js";
import { isExecuted, isTypeScript, type Load, loadsOf } from "./loads.js";
import { declaredType, type System, systemOf } from "./module-system.js";
import { hazardOfOrigin } from "./origin.js";
import { leadingLoads } from "./placement.js";
import { sharesSetUp, specifierFor } from "./specifiers.js";
import { isReplaceable, nodeAt } from "./spelling.js";
import { hazardOfUse, type Use } from "./surroundings.js";

/** A name that the file must gain. */
export interface Wanted {
  specifier: string;
  system: System;
  /** The export; undefined for the whole of a CommonJS module. */
  name: string | undefined;
  /** What to call it, if that is free. */
  local: string;
  /** A statement that it can join. */
  joins?: Load;
}

export interface ImportPlan {
  node: Node;
  /** A name that is in scope, or one to import. */
  root: string | Wanted;
  members: string[];
  hazard?: Hazard;
}

export interface KeyToReplace extends Offsets {
  key: string;
  via: string;
  constant: Constant;
}

/** Plans for one file. What does not depend on the place of a use is worked out once. */
export class Planner {
  readonly #routes = new Map<Constant, Route[]>();
  readonly #hazards = new Map<string, Hazard | undefined>();
  readonly #executed = new Map<Load, boolean>();
  readonly #ofOrigin = lazy(() => hazardOfOrigin(this.registry, this.tree));

  constructor(
    readonly registry: Registry,
    readonly tree: ScriptTree,
  ) {}

  /** The first safe plan, or else the first of any. */
  plan(request: KeyToReplace): ImportPlan | undefined {
    const use = this.useAt(request);
    if (!use) return undefined;
    const ofUse = this.#ofOrigin() ?? hazardOfUse(this.registry, this.tree, use);
    let first: ImportPlan | undefined;
    for (const route of this.#routesTo(use.constant)) {
      const hazard = ofUse ?? this.#hazardOf(route, use) ?? this.#hazardOfBuild(request);
      const plan = { ...this.along(route, use), hazard };
      if (!hazard || ofUse) return plan;
      first ??= plan;
    }
    return first;
  }

  useAt(request: KeyToReplace): Use | undefined {
    const node = nodeAt(this.tree, request);
    const isPossible =
      node &&
      isReplaceable(this.tree, node) &&
      syntaxOfConstant(this.registry, request.constant).isNameable;
    return isPossible ? { ...request, node } : undefined;
  }

  /** The plan that takes this route, safe or not. */
  along(route: Route, { node, constant }: Use): ImportPlan {
    const { registry, tree } = this;
    const system = systemOf(registry, tree, route.module);
    const isCommonJs = registry.facts(route.module).script?.commonJs === true;
    // What `module.exports` holds is the whole module to `require`, and the default to `import`.
    const isWhole = isCommonJs && route.path[0] === "default";
    const inModule = isWhole ? route.path.slice(1) : route.path;
    const needsDefault = isWhole || (isCommonJs && !this.#isNamedExport(route));
    const loads = this.#loadsBefore(route, node);

    for (const { kind, names } of loads) {
      for (const { identifier, path } of names) {
        const isViaDefault =
          isCommonJs && kind === "import" && (needsDefault || path[0] === "default");
        const wanted = isViaDefault ? ["default", ...inModule] : inModule;
        const isVisible = lookUp(tree, identifier.name, node) === bindingOf(tree, identifier);
        if (isVisible && path.every((part, index) => part === wanted[index])) {
          return { node, root: identifier.name, members: wanted.slice(path.length) };
        }
      }
    }
    const takesWhole = system === "importEquals" || (system === "import" ? needsDefault : isWhole);
    const name = takesWhole ? undefined : inModule[0];
    const members = inModule.slice(takesWhole ? 0 : 1);
    const isNamed = name !== undefined && name !== "default" && isIdentifier(name);
    const owner = constant.name.split(".").at(-members.length - 1) ?? "default";
    const local = isNamed
      ? name
      : owner !== "default" && isIdentifier(owner)
        ? owner
        : moduleName(route);
    const block = blockOf(tree, node);
    const joins = loads.find(
      (load) =>
        isNamed && load.last && load.kind === system && blockOf(tree, load.statement) === block,
    );
    return { node, members, root: { specifier: route.specifier, system, name, local, joins } };
  }

  #routesTo(constant: Constant): Route[] {
    return remember(this.#routes, constant, () => {
      const { registry, tree } = this;
      const { file } = tree;
      const imported = importedRoutes(registry, file, constant);
      const across = routesAcross(registry, file, constant).filter(
        ({ importer = file }) => importer === file || sharesSetUp(registry, file, importer),
      );
      const known = [...imported, ...across];
      if (known[0]?.module === constant.file || !isOpenToPaths(registry, file, constant))
        return known;
      const system = systemOf(registry, tree, constant.file);
      const specifier = specifierFor(registry, file, constant, system);
      const direct = routeThrough(registry, file, specifier, constant);
      return direct ? [...known, direct] : known;
    });
  }

  #hazardOf(route: Route, { node, constant }: Use): Hazard | undefined {
    const { registry, tree } = this;
    const isLoaded = this.#loadsBefore(route, node).some((load) =>
      remember(this.#executed, load, () => isExecuted(tree, load)),
    );
    return remember(this.#hazards, JSON.stringify([route, constant.file, isLoaded]), () =>
      hazardOfImport({
        registry,
        tree,
        route,
        constant,
        isLoaded,
        system: systemOf(registry, tree, route.module),
      }),
    );
  }

  /** Only a read that is spelt out on the environment itself can be inlined. */
  #hazardOfBuild({ start, via }: KeyToReplace): Hazard | undefined {
    const { registry, tree } = this;
    const isSpeltRead =
      /^(?:process|Bun)\.env$/.test(via) &&
      keysOf(registry)
        .inFile(tree.file)
        .some((it) => it.start === start && it.role === "read");
    return isSpeltRead ? hazardOfInlining(registry, tree.file) : undefined;
  }

  /** The loads of a route's module that have run by the time a use does. */
  #loadsBefore({ module }: Route, use: Node): Load[] {
    const { registry, tree } = this;
    return loadsOf(tree).filter(({ kind, specifier, statement }) => {
      if (specifier.includes("?") || registry.resolve(tree.file, specifier) !== module)
        return false;
      const block = blockOf(tree, statement);
      if (block !== blockOf(tree, use) && !isShared(tree, block)) return false;
      const isAbove = statement.start < use.start;
      // TypeScript may compile an import to a `require` in the same place.
      if (kind === "import")
        return isAbove || !isTypeScript(tree.file) || closest(use, isFunction) !== undefined;
      const isHoisted = closest(use, (node): node is Node => node.type === "FunctionDeclaration");
      return (
        statement.end <= use.start && (!isHoisted || leadingLoads(tree, block).includes(statement))
      );
    });
  }

  /** Node finds a CommonJS module's exports in its text, and only in these forms. */
  #isNamedExport({ module, path: [name = ""] }: Route): boolean {
    const { registry, tree } = this;
    if (isTypeScript(tree.file) && declaredType(registry, tree.file) !== "module") return true;
    const text = registry.text(module) ?? "";
    const assigned = [...text.matchAll(/\bexports\.([\w$]+)\s*=[^=]/g)].map((match) => match[1]);
    const listed = /\bmodule\.exports\s*=\s*\{((?:\s*[\w$]+\s*[,}])+)/.exec(text)?.[1];
    return assigned.includes(name) || (listed?.split(/[\s,}]+/).includes(name) ?? false);
  }
}

export function plannerFor(registry: Registry, file: string): Planner | undefined {
  return remember(registry.memo(latest), file, () => {
    // A planner holds a tree, and trees are too large to keep for every file.
    registry.memo(latest).clear();
    const tree = registry.tree(file);
    return tree && new Planner(registry, tree);
  });
}

function latest(): Map<string, Planner | undefined> {
  return new Map();
}

export function isIdentifier(name: string): boolean {
  return /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name);
}

/** `envKeys` for `env-keys.js`. The suffix keeps clear of reserved words and of globals. */
function moduleName({ module }: Route): string {
  const words =
    module
      .replace(/(?:\/index)?\.[^./]+$/, "")
      .replace(/.*\//, "")
      .match(/[a-z][a-z\d]*/gi) ?? [];
  const name = words
    .map((word, index) => (index === 0 ? word : word.charAt(0).toUpperCase() + word.slice(1)))
    .join("");
  return /(?:keys|names|constants|vars)$/i.test(name) ? name : `${name}Keys`;
}
