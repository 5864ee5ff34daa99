import type { KeyPlace } from "#sources/facts";
import { baseName, pathFrom } from "#support/paths";
import type { Registry } from "../registry.js";
import { type Definition, deploymentsOf } from "./deployments.js";
import { suppliesIn } from "./env-files.js";
import { dropInApplies, type Layer, layersOf, suppliesThrough } from "./layers.js";
import { namesOf } from "./names.js";
import { expand } from "./references.js";

/** The supplies of these reach a service only by running in it, which no reference shows. */
const LAUNCHERS = new Set(["dockerfile", "shell", "package-script", "github-actions", "gitlab-ci"]);

export function definitionsIn(registry: Registry, scope: ReadonlySet<string>): Definition[] {
  return deploymentsOf(registry).definitions.filter(({ file }) => scope.has(file));
}

export function everySupply(registry: Registry, scope: ReadonlySet<string>): KeyPlace[] {
  const { byFile } = deploymentsOf(registry);
  const ofServices = stacksOf(registry, definitionsIn(registry, scope), scope).flatMap((layers) =>
    suppliesThrough(registry, layers, scope),
  );
  const others = [...scope].flatMap((file) => {
    const { format, services = [], receivers = [], bundles = [] } = byFile.get(file) ?? {};
    // What goes to a service is counted above, where a later file may have reset it.
    if (format?.startsWith("systemd")) return [];
    const counted = new Set(
      services.flatMap((each) => each.receivers.flatMap(({ supplies }) => supplies)),
    );
    const own = [...suppliesIn(registry, file).values()].filter(({ start }) => !counted.has(start));
    return [
      ...own,
      ...[...receivers, ...bundles].flatMap((env) => expand(registry, file, env, scope)),
    ];
  });
  return [...new Set([...ofServices, ...others])];
}

export function suppliesTo(
  registry: Registry,
  service: string,
  scope: ReadonlySet<string>,
): KeyPlace[] {
  const all = definitionsIn(registry, scope);
  const named = all.filter((definition) => namesOf(registry, definition).name === service);
  const aliased =
    named.length > 0
      ? named
      : all.filter((each) => namesOf(registry, each).aliases.includes(service));
  // An overlay or a patch has the name, but not the alias.
  const names = new Set(aliased.map(({ name }) => name).filter(Boolean));
  const picked = all.filter(
    (each) =>
      aliased.includes(each) ||
      names.has(each.name) ||
      (each.patch && dropInApplies(each.name, service)),
  );
  const stacks = stacksOf(registry, picked, scope).filter((layers) => !layers[0]?.init);
  // Where a container has the service's name, the others are its sidecars.
  const hasNamesake = stacks.some((layers) => layers[0]?.name === service);
  const main = stacks.filter((layers) => !hasNamesake || (layers[0]?.name ?? service) === service);
  if (main.length === 0) return [];

  const elsewhere = stacksOf(
    registry,
    all.filter((each) => !picked.includes(each)),
    scope,
  );
  const launched = [...scope]
    .filter((file) => runs(main, file) || !runs(elsewhere, file))
    .flatMap((file) => [...suppliesIn(registry, file).values()])
    .filter(({ via }) => LAUNCHERS.has(via));
  return [
    ...new Set([
      ...main.flatMap((layers) => suppliesThrough(registry, layers, scope)),
      ...launched,
    ]),
  ];
}

/** The layers of each container or process, with overlays and patches laid over their bases. */
function stacksOf(
  registry: Registry,
  definitions: readonly Definition[],
  scope: ReadonlySet<string>,
): Layer[][] {
  const units = definitions.filter(({ format }) => format === "systemd");
  const stacks = new Map<unknown, Layer[]>();
  for (const definition of definitions.toSorted((a, b) => rank(a) - rank(b))) {
    const { format, name } = definition;
    // A unit's layers hold its drop-ins already.
    if (format === "systemd-drop-in" && units.some((unit) => dropInApplies(name, unit.name)))
      continue;
    for (const layers of layersOf(registry, definition, scope)) {
      const isOverlaid = name !== "" && (format === "compose" || format === "kubernetes");
      const id = isOverlaid ? [format, name, layers[0]?.name, layers[0]?.init].join("\n") : layers;
      stacks.set(id, [...(stacks.get(id) ?? []), ...layers]);
    }
  }
  return [...stacks.values()];
}

/** The order of `-f` options is not committed, but a file that resets must come after its base. */
function rank({ file, receivers }: Definition): number {
  if (/^(?:docker-)?compose\.ya?ml$/.test(baseName(file))) return 0;
  return receivers.some(({ resets }) => resets) ? 2 : 1;
}

function runs(stacks: readonly Layer[][], file: string): boolean {
  return stacks
    .flat()
    .some((layer) =>
      layer.runs?.some((path) =>
        path.startsWith("/")
          ? baseName(path) === baseName(file)
          : pathFrom(layer.file, path) === file,
      ),
    );
}
