import { groupBy } from "#support/collections";
import { baseName } from "#support/paths";
import type { Place, Registry } from "../types.js";
import { besides, deploymentsOf } from "./deployments.js";
import type { Definition } from "./deployments.js";
import { suppliesIn } from "./env-files.js";
import { dropInApplies, layersOf, suppliesThrough } from "./layers.js";
import type { Layer } from "./layers.js";
import { namesOf } from "./names.js";
import { expand } from "./references.js";

/** The supplies of these reach a service only by running in it, which no reference shows. */
const LAUNCHERS = new Set(["dockerfile", "shell", "package-script", "github-actions", "gitlab-ci"]);

export function definitionsIn(registry: Registry, scope: ReadonlySet<string>): Definition[] {
  return deploymentsOf(registry).definitions.filter(({ file }) => scope.has(file));
}

export function everySupply(registry: Registry, scope: ReadonlySet<string>): Place[] {
  const { byFile } = deploymentsOf(registry);
  const ofServices = stacksOf(registry, definitionsIn(registry, scope), scope).flatMap((layers) =>
    suppliesThrough(registry, layers, scope),
  );
  const others = [...scope].flatMap((file) => {
    const { format = "", receivers = [], bundles = [] } = byFile.get(file) ?? {};
    // These supply nothing but through a service, and there a later file may reset it.
    if (/^(?:compose|systemd)/.test(format)) return [];
    const referenced = [...receivers, ...bundles].flatMap((env) =>
      expand(registry, file, env, scope),
    );
    return [...suppliesIn(registry, file).values(), ...referenced];
  });
  return [...new Set([...ofServices, ...others])];
}

export function suppliesTo(
  registry: Registry,
  service: string,
  scope: ReadonlySet<string>,
): Place[] {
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

/** The layers of each container or process, with a backend's Compose files laid over each other. */
function stacksOf(
  registry: Registry,
  definitions: readonly Definition[],
  scope: ReadonlySet<string>,
): Layer[][] {
  const compose = definitions.filter(({ format }) => format === "compose");
  const overlaid = [...groupBy(compose, ({ name }) => name).values()].map((sameService) =>
    sameService
      .sort((a, b) => rank(a) - rank(b))
      .flatMap((each) => layersOf(registry, each, scope).flat()),
  );
  const units = definitions.filter(({ format }) => format === "systemd");
  const others = definitions.filter(({ format, name }) =>
    format === "systemd-drop-in"
      ? !units.some((unit) => dropInApplies(name, unit.name))
      : format !== "compose",
  );
  return [...overlaid, ...others.flatMap((each) => layersOf(registry, each, scope))];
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
          : besides(layer.file, path) === file,
      ),
    );
}
