// One service may be written in several places, each of which adds to those before it.
import type { Receiver } from "#formats/deployment/types";
import type { KeyPlace } from "#sources/facts";
import { compareText } from "#support/collections";
import { baseName, folderOf, pathFrom } from "#support/paths";
import type { Registry } from "../registry.js";
import { type Definition, deploymentsOf, type In } from "./deployments.js";
import { expand } from "./references.js";
import type { Scope } from "./scope.js";

export type Layer = In<Receiver>;

/** For each container or process of a definition, its layers from first to last. */
export function layersOf(registry: Registry, definition: Definition, scope: Scope): Layer[][] {
  const own = ownLayers(definition);
  if (definition.format === "compose")
    return [[...basesOf(registry, definition).flatMap(ownLayers), ...own]];
  if (definition.format === "systemd")
    return [[...own, ...dropInsOf(registry, definition, scope).flatMap(ownLayers)]];
  return own.map((layer) => [layer]);
}

export function suppliesThrough(
  registry: Registry,
  layers: readonly Layer[],
  scope: Scope,
): KeyPlace[] {
  let direct: KeyPlace[] = [];
  let referenced: KeyPlace[] = [];
  const unset = new Set<string>();
  for (const { file, supplies, references, resets } of layers) {
    if (resets?.supplies) direct = [];
    if (resets?.references) referenced = [];
    // Compose only removes a key from `environment`; elsewhere it is gone, whatever the order.
    if (deploymentsOf(registry).byFile.get(file)?.format !== "compose")
      resets?.keys?.forEach((key) => unset.add(key));
    direct = direct.filter(({ key }) => !resets?.keys?.includes(key));
    direct = direct.concat(expand(registry, file, { supplies, references: [] }, scope));
    referenced = referenced.concat(expand(registry, file, { supplies: [], references }, scope));
  }
  return [...new Set([...direct, ...referenced])].filter(({ key }) => !unset.has(key));
}

function ownLayers({ file, receivers }: Definition): Layer[] {
  return receivers.map((receiver) => ({ ...receiver, file }));
}

/** What a Compose service extends, the furthest first. */
function basesOf(registry: Registry, definition: Definition): Definition[] {
  const { definitionsByName } = deploymentsOf(registry);
  const chain = [definition];
  for (const { file, extends: base } of chain) {
    if (!base) break;
    const home = base.path === undefined ? file : pathFrom(file, base.path);
    const found = definitionsByName.get(base.service)?.find((other) => other.file === home);
    if (found && !chain.includes(found)) chain.push(found);
  }
  return chain.slice(1).reverse();
}

/** In systemd's order, which is by file name. */
export function dropInsOf(registry: Registry, unit: Definition, scope: Scope): Definition[] {
  const isBeside = ({ file }: Definition): boolean =>
    folderOf(folderOf(file)) === folderOf(unit.file);
  const all = registry.memo(allDropIns).filter(({ name }) => dropInApplies(name, unit.name));
  const units = deploymentsOf(registry).definitionsByName.get(unit.name) ?? [];
  const isBesideAnother = ({ file }: Definition): boolean =>
    units.some(
      (other) => other.format === "systemd" && folderOf(other.file) === folderOf(folderOf(file)),
    );
  return all.filter(
    (dropIn) => isBeside(dropIn) || (scope ? scope.has(dropIn.file) : !isBesideAnother(dropIn)),
  );
}

/** `service.d` is for every service, and `web-.service.d` for each `web-*`. */
export function dropInApplies(dropIn: string, unit: string): boolean {
  return dropIn === unit || dropIn === "" || (dropIn.endsWith("-") && unit.startsWith(dropIn));
}

function allDropIns(registry: Registry): Definition[] {
  return deploymentsOf(registry)
    .definitions.filter(({ format }) => format === "systemd-drop-in")
    .sort((a, b) => compareText(baseName(a.file), baseName(b.file)));
}
