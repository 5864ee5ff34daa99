// One container may be written in several places, each of which changes what came before it.
import type { Blind, Build, EnvReference, Receiver, StartCommand } from "#formats/deployment/types";
import type { KeyPlace, Place } from "#sources/facts";
import { fileIn, pathFrom } from "#support/paths";
import type { Registry } from "../registry.js";
import { chartsOf } from "./charts.js";
import type { Definition, In } from "./deployments.js";
import { suppliesIn } from "./env-files.js";
import { expand, type GivenKeys } from "./references.js";
import type { Scope } from "./scope.js";

/** A container, or the process of a systemd unit or a platform, once all its files are applied. */
export interface Container
  extends
    Pick<Receiver, "name" | "init" | "image" | "workdir">,
    Required<Pick<Receiver, "mounts" | "volumes" | "ports">> {
  /** Where its service is first defined. */
  definition: Definition;
  place: Place;
  /** The files among which the names that it refers to are looked up. */
  scope?: Scope;
  /** In the order of its list, where an entry may be no key. */
  supplies: (KeyPlace | undefined)[];
  /** Paths start at the folder of `home`. */
  references: (In<EnvReference> & { home: string })[];
  unset: string[];
  build?: In<Omit<Build, "args">> & { args: (Place & { key: string })[] };
  entrypoint?: In<StartCommand>;
  command?: In<StartCommand>;
  blind?: In<Blind>;
}

/** A container that is written in one place. */
export function containerOf(
  registry: Registry,
  definition: Definition,
  receiver?: Receiver,
): Container {
  const { file, start, end, line } = definition;
  const place = { file, start, end, line, ...receiver?.at };
  const lists = { supplies: [], references: [], unset: [], mounts: [], volumes: [], ports: [] };
  const empty = { definition, place, name: receiver?.name, init: receiver?.init, ...lists };
  return receiver ? changed(registry, empty, definition, receiver) : empty;
}

/** A container that no service defines. */
export function containerAt(
  registry: Registry,
  place: Place,
  name: string,
  receiver?: Receiver,
): Container {
  const { file, start, end, line } = place;
  const { format = "other" } = registry.facts(file).deployment ?? {};
  const definition = { file, start, end, line, format, name, aliases: [], receivers: [] };
  return containerOf(registry, definition, receiver);
}

export function changed(
  registry: Registry,
  before: Container,
  { file, format }: Definition,
  receiver: Receiver,
  home = file,
): Container {
  const { resets, splice, build, mounts = [], volumes = [], ports = [] } = receiver;
  const inFile = <T extends object>(fact: T | undefined): In<T> | undefined =>
    fact && { ...fact, file };
  const own = receiver.supplies.map((start) => suppliesIn(registry, file).get(start));
  const referred = receiver.references.map((reference) => ({ ...reference, file, home }));
  const gone = new Set([...(resets?.keys ?? []), ...(splice ? [] : own.map((each) => each?.key))]);
  const kept = resets?.supplies ? [] : before.supplies.filter((one) => !one || !gone.has(one.key));
  const keptReferences = resets?.references ? [] : before.references;
  const spliced = <T>(list: T[], entries: T[], name: string): T[] | undefined =>
    splice?.list === name
      ? list.toSpliced(splice.index < 0 ? list.length : splice.index, splice.drops, ...entries)
      : undefined;
  return {
    ...before,
    // Kustomize puts the entries of a patch first, which a later patch by position counts on.
    supplies:
      spliced(kept, own, "supplies") ??
      (format === "kubernetes" ? [...own, ...kept] : [...kept, ...own]),
    references: spliced(keptReferences, referred, "references") ?? [...keptReferences, ...referred],
    // Only systemd removes a key wherever it comes from.
    unset: [...before.unset, ...((format.startsWith("systemd") && resets?.keys) || [])],
    image: imageInValues(registry, file, receiver.imageAt) ?? receiver.image ?? before.image,
    build: build
      ? {
          file: build.context === undefined ? (before.build?.file ?? home) : home,
          context: build.context ?? before.build?.context,
          dockerfile: build.dockerfile ?? before.build?.dockerfile,
          target: build.target ?? before.build?.target,
          args: [
            ...(before.build?.args ?? []),
            ...(build.args ?? []).map((arg) => ({ ...arg, file })),
          ],
        }
      : before.build,
    entrypoint: inFile(receiver.entrypoint) ?? before.entrypoint,
    command: inFile(receiver.command) ?? before.command,
    workdir: receiver.workdir ?? before.workdir,
    mounts: [
      ...before.mounts,
      ...mounts
        .map(({ source, target }) => ({
          source: pathFrom(home, source).replace(/^\.$/, ""),
          target,
        }))
        .filter(({ source }) => !source.startsWith("..")),
    ],
    volumes: [...before.volumes, ...volumes],
    ports: [...before.ports, ...ports],
    blind: before.blind ?? inFile(receiver.blind),
  };
}

/** The image that a chart's defaults give a template. */
function imageInValues(
  registry: Registry,
  template: string,
  path: string | undefined,
): string | undefined {
  const chart = path === undefined ? undefined : chartsOf(registry).of(template);
  return (
    chart && registry.facts(fileIn(chart.folder, "values.yaml")).deployment?.images?.[path ?? ""]
  );
}

/** The keys that a container's own files give it. Later ones win. */
export function givenTo(registry: Registry, container: Container): GivenKeys {
  const { references, scope, definition, unset } = container;
  const referred = references.map((reference) =>
    expand(
      registry,
      reference.file,
      { supplies: [], references: [reference] },
      scope,
      reference.home,
    ),
  );
  const lists = [
    referred.flatMap(({ places }) => places),
    container.supplies.flatMap((one) => one ?? []),
  ];
  // Under systemd, the env files win.
  if (definition.format === "systemd") lists.reverse();
  return {
    places: lists.flat().filter(({ key }) => !unset.includes(key)),
    blind: container.blind ?? referred.find(({ blind }) => blind)?.blind,
  };
}

/** It is written as a change to something that is not in the repository. */
export function withoutBase(container: Container): Container {
  const reason = "it only adds to a service that is defined elsewhere";
  return { ...container, blind: { ...container.place, reason } };
}
