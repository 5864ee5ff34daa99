// Compose services, with `extends`, and with overlays laid over their base.
import { groupBy } from "#support/collections";
import { baseName, folderOf, isWithin, pathFrom } from "#support/paths";
import type { Registry } from "../registry.js";
import { changed, type Container, containerOf, withoutBase } from "./containers.js";
import { type Definition, definitionsOf, deploymentsOf } from "./deployments.js";
import { nearest, type Scope, scopeOf } from "./scope.js";

const BASE_NAME = /^(?:docker-)?compose\.ya?ml$/;

/**
 * The services of `docker compose -f A -f B`. The paths in each file start at the first one's
 * folder, unless `homeOf` knows better.
 */
export function composeContainers(
  registry: Registry,
  files: readonly string[],
  scope?: Scope,
  homeOf: (definition: Definition) => string | undefined = () => files[0],
): Container[] {
  const included = [...scopeOf(registry, files)].filter((file) => !files.includes(file));
  const containers = new Map<string, Container>();
  for (const definition of [...included, ...files].flatMap((file) =>
    definitionsOf(registry, file),
  )) {
    if (definition.format !== "compose") continue;
    let container = containers.get(definition.name) ?? containerOf(registry, definition);
    const home = files.includes(definition.file) ? homeOf(definition) : undefined;
    const chain = extendsChain(registry, definition, home);
    for (const link of chain.toReversed()) {
      const from = link.file === definition.file ? home : undefined;
      for (const receiver of link.receivers)
        container = changed(registry, container, link, receiver, from);
    }
    if (chain.at(-1)?.extends) container = withoutBase(container);
    containers.set(definition.name, { ...container, scope });
  }
  return [...containers.values()];
}

/** A backend lists its files, but not the order of its `-f` options. */
export function composeContainersIn(registry: Registry, scope: ReadonlySet<string>): Container[] {
  const rank = (file: string): number =>
    BASE_NAME.test(baseName(file)) ? 0 : 1 + Number(isOverlay(registry, file));
  const files = composeFiles(registry).filter((file) => scope.has(file));
  return composeContainers(
    registry,
    files.sort((a, b) => rank(a) - rank(b)),
    scope,
    ({ file, receivers, extends: parent }) => {
      const base = baseOf(registry, file, files) ?? file;
      const isOnlyAtBase = (path: string): boolean =>
        registry.has(pathFrom(base, path)) && !registry.has(pathFrom(file, path));
      const paths = receivers
        .flatMap(({ references }) => references)
        .flatMap((reference) => (reference.kind === "file" ? reference.path : []))
        .concat(parent?.path ?? []);
      return paths.some(isOnlyAtBase) || isOverlay(registry, file) ? base : file;
    },
  );
}

/** Each service of each file, and the same service in the files that it may be run together with. */
export function everyComposeContainer(
  registry: Registry,
): { container: Container; peers: Container[] }[] {
  const files = composeFiles(registry);
  const extended = new Set(
    files.flatMap((file) =>
      definitionsOf(registry, file).flatMap((each) =>
        extendsChain(registry, each).filter((link) => link.file !== file),
      ),
    ),
  );
  const all = files.flatMap((file) => {
    const [base, overlays] = [baseOf(registry, file, files), isOverlay(registry, file)];
    const merged = groupBy(
      composeContainers(registry, base && overlays ? [base, file] : [file]),
      ({ definition }) => definition.name,
    );
    return definitionsOf(registry, file).flatMap((definition) => {
      const [found] = merged.get(definition.name) ?? [];
      const isOnlyExtended = extended.has(definition) && !BASE_NAME.test(baseName(file));
      if (!found || isOnlyExtended) return [];
      const container = { ...found, definition, place: containerOf(registry, definition).place };
      const isWhole = found.image !== undefined || found.build !== undefined;
      return { file, base, overlays, container: isWhole ? container : withoutBase(container) };
    });
  });
  const byName = groupBy(all, ({ container }) => container.definition.name);
  return all.map(({ file, base, overlays, container }) => ({
    container,
    peers: (byName.get(container.definition.name) ?? [])
      .filter((other) => (other.overlays ? other.base === file : !overlays && other.file === base))
      .map((other) => other.container),
  }));
}

/** The files that Compose takes in a folder when it is given none. */
export function defaultComposeFiles(registry: Registry, folder: string): string[] {
  const around = composeFiles(registry).filter((file) => isWithin(folderOf(file), folder));
  const base = around
    .filter((file) => BASE_NAME.test(baseName(file)))
    .sort((a, b) => folderOf(b).length - folderOf(a).length)[0];
  if (base === undefined) return [];
  const isOverride = (file: string): boolean =>
    folderOf(file) === folderOf(base) && BASE_NAME.test(baseName(file).replace(".override", ""));
  return [
    base,
    ...around.filter((file) => file !== base && file.includes(".override") && isOverride(file)),
  ];
}

function composeFiles(registry: Registry): string[] {
  const { byFile } = deploymentsOf(registry);
  return [...byFile].flatMap(([file, { format }]) => (format === "compose" ? file : []));
}

/** Whether a file makes sense only on top of another. */
function isOverlay(registry: Registry, file: string): boolean {
  const isPartial = ({ extends: base, receivers }: Definition): boolean =>
    !base && receivers.some(({ image, build, resets }) => resets ?? !(image ?? build));
  if (BASE_NAME.test(baseName(file))) return false;
  return baseName(file).includes(".override.") || definitionsOf(registry, file).some(isPartial);
}

/** The file that this one is laid over, if it is an overlay: the nearest that has one of its services. */
function baseOf(registry: Registry, file: string, files: readonly string[]): string | undefined {
  if (BASE_NAME.test(baseName(file))) return undefined;
  const names = new Set(definitionsOf(registry, file).map(({ name }) => name));
  const candidates = files
    .filter((other) => other !== file && !isOverlay(registry, other))
    .filter((other) => isOverlay(registry, file) || isWithin(folderOf(other), file))
    .flatMap((other) => definitionsOf(registry, other).filter(({ name }) => names.has(name)));
  const near = nearest(file, candidates).map((each) => each.file);
  const shortest = near.sort((a, b) => a.length - b.length);
  return shortest.find((other) => BASE_NAME.test(baseName(other))) ?? shortest[0];
}

/** A service, and those that it extends, the nearest first. */
function extendsChain(
  registry: Registry,
  definition: Definition,
  home = definition.file,
): Definition[] {
  const chain = [definition];
  for (const { file, extends: base } of chain) {
    if (!base) break;
    const from = file === definition.file ? home : file;
    const holder = base.path === undefined ? file : pathFrom(from, base.path);
    const found = definitionsOf(registry, holder).find(({ name }) => name === base.service);
    if (found && !chain.includes(found)) chain.push(found);
  }
  return chain;
}
