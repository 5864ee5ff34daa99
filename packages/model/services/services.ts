// What the files of one deployment backend give their services. It all comes from cached facts.
import type { Env } from "#formats/deployment/types";
import type { KeyPlace, Place } from "#sources/facts";
import { baseName } from "#support/paths";
import { commandLineOf, imageOf, startupOf } from "../processes/images.js";
import type { Registry } from "../registry.js";
import { composeContainersIn } from "./compose.js";
import { type Container, containerOf, givenTo } from "./containers.js";
import { definitionsOf, deploymentsOf } from "./deployments.js";
import { suppliesIn } from "./env-files.js";
import { kubernetesContainers } from "./kubernetes.js";
import { namesOf } from "./names.js";
import { expand } from "./references.js";
import { type Scope, scopeOf } from "./scope.js";
import { type Image, imageOfDockerfile } from "./stages.js";
import { dropInApplies, systemdContainers } from "./systemd.js";

/** Something that a backend runs: a Compose service, a Kubernetes workload or a systemd service. */
export interface Service extends Place {
  name: string;
  /** Other names that pick it, such as its containers'. */
  aliases: string[];
}

/** The services that `files` define or bring in, as by `include` or Kustomize `resources`. */
export function servicesIn(registry: Registry, files: readonly string[]): Service[] {
  const containers = containersIn(registry, scopeOf(registry, files));
  return [...new Set(containers.map(({ definition }) => definition))].flatMap((definition) => {
    const { file, start, end, line, patch, name, format } = definition;
    if (patch ?? (format === "fly" && name === "")) return [];
    return { ...namesOf(registry, definition), file, start, end, line };
  });
}

/** The supplies that `files` make, directly or by reference; to one service, if it is named. */
export function suppliesOf(
  registry: Registry,
  files: readonly string[],
  service?: string,
): KeyPlace[] {
  const scope = scopeOf(registry, files);
  const all = containersIn(registry, scope);
  const picked = service === undefined ? all : containersNamed(registry, all, service);
  if (service !== undefined && picked.length === 0) return [];
  const { byFile } = deploymentsOf(registry);

  // A Dockerfile or a script that no service here builds or starts is taken to be for all of them.
  const uses = (containers: readonly Container[], file: string): boolean =>
    containers.some((container) => {
      const image = imageOf(registry, container);
      if (byFile.get(file)?.stages) return image?.file === file;
      const words = commandLineOf(registry, startupOf(container, image)).text.split(/[\s'"/;]/);
      return words.includes(baseName(file));
    });
  const others = [...scope].flatMap((file) => {
    const { format = "other", stages } = byFile.get(file) ?? {};
    if (stages)
      return uses(all, file) ? [] : suppliesOfImage(registry, imageOfDockerfile(registry, file));
    if (service === undefined) return suppliesOutsideServices(registry, file, scope);
    const own = format === "other" ? [...suppliesIn(registry, file).values()] : [];
    const launched = own.filter(({ via }) => via !== "dotenv");
    return launched.length > 0 && (uses(picked, file) || !uses(all, file)) ? launched : [];
  });
  const given = picked.flatMap((container) => {
    const image = imageOf(registry, container);
    const listed = image && scope.has(image.file) ? image : undefined;
    return [
      ...givenTo(registry, container).places,
      ...suppliesOfImage(registry, listed, container),
    ];
  });
  return [...new Set([...given, ...others])];
}

/** What the images of a backend's services give them, whether or not it lists their Dockerfiles. */
export function suppliesOfImages(
  registry: Registry,
  files: readonly string[],
  service?: string,
): KeyPlace[] | undefined {
  const all = containersIn(registry, scopeOf(registry, files));
  const built = (service === undefined ? all : containersNamed(registry, all, service)).flatMap(
    (container) => {
      const image = imageOf(registry, container);
      return image?.stage ? [suppliesOfImage(registry, image, container)] : [];
    },
  );
  return built.length > 0 ? built.flat() : undefined;
}

/** All but those of Compose, whose files combine in many ways. */
export function otherContainers(registry: Registry, scope: Scope): Container[] {
  const hosted = deploymentsOf(registry)
    .definitions.filter(
      ({ format, file }) => /^(?:fly|render)$/.test(format) && (scope?.has(file) ?? true),
    )
    .flatMap((each) =>
      each.receivers.map((receiver) => ({ ...containerOf(registry, each, receiver), scope })),
    );
  return [
    ...kubernetesContainers(registry, scope),
    ...systemdContainers(registry, scope),
    ...hosted,
  ];
}

export function containersIn(registry: Registry, scope: ReadonlySet<string>): Container[] {
  return [...composeContainersIn(registry, scope), ...otherContainers(registry, scope)];
}

function containersNamed(
  registry: Registry,
  all: readonly Container[],
  service: string,
): Container[] {
  const named = all.filter(({ definition }) => namesOf(registry, definition).name === service);
  const picked = all.filter((container) => {
    const { definition, init } = container;
    if (init) return false;
    if (definition.patch && dropInApplies(definition.name, service)) return true;
    return named.length > 0
      ? named.includes(container)
      : namesOf(registry, definition).aliases.includes(service);
  });
  // Where a container has the service's name, the others are its sidecars.
  const hasNamesake = picked.some(({ name }) => name === service);
  return picked.filter(({ name = service }) => !hasNamesake || name === service);
}

/** What the stage that is run sets or has written to a file, and what the command sets. */
export function suppliesOfImage(
  registry: Registry,
  image: Image | undefined,
  container?: Container,
): KeyPlace[] {
  const stage = image?.stage && {
    file: image.file,
    supplies: [...image.stage.supplies, ...image.stage.written],
  };
  return [stage ?? [], ...startupOf(container, image)]
    .flat()
    .flatMap(({ file, supplies }) =>
      supplies.flatMap((start) => suppliesIn(registry, file).get(start) ?? []),
    );
}

/** What goes to a service is counted there, where a later file may have taken it away. */
function suppliesOutsideServices(registry: Registry, file: string, scope: Scope): KeyPlace[] {
  const {
    format = "other",
    receivers = [],
    bundles = [],
  } = deploymentsOf(registry).byFile.get(file) ?? {};
  const isReferredTo = (name: string): boolean =>
    [...(scope ?? [])]
      .flatMap((each) => definitionsOf(registry, each))
      .flatMap((definition) => definition.receivers.flatMap(({ references }) => references))
      .some((reference) => reference.kind === "object" && reference.name === name);
  // An object is expanded by its name, which finds its patches too.
  const envs = bundles.flatMap((bundle): Env | [] => {
    const { name } = bundle;
    if (!/^(?:ConfigMap|Secret)\//.test(name)) return bundle;
    return isReferredTo(name) ? [] : { supplies: [], references: [{ kind: "object", name }] };
  });
  return [
    ...(format === "other" ? suppliesIn(registry, file).values() : []),
    ...[...receivers, ...envs].flatMap((env) => expand(registry, file, env, scope).places),
  ];
}
