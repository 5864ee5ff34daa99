// Kubernetes containers, as each Kustomization leaves them.
import type { Patch } from "#formats/deployment/types";
import { nameMatcher } from "#support/globs";
import type { Registry } from "../registry.js";
import { changed, type Container, containerOf, withoutBase } from "./containers.js";
import {
  type Definition,
  definitionsOf,
  deploymentsOf,
  includedAs,
  patchesIn,
} from "./deployments.js";
import { type Scope, scopeOf } from "./scope.js";

/** The containers of one workload. */
type Workload = [Container, ...Container[]];

/** A base counts once for each overlay that is built on it, and not by itself. */
export function kubernetesContainers(registry: Registry, scope: Scope): Container[] {
  const { byFile } = deploymentsOf(registry);
  const files = [...(scope ?? byFile.keys())].filter(
    (file) => byFile.get(file)?.format === "kubernetes",
  );
  const kustomizations = new Map(
    files
      .filter((file) => byFile.get(file)?.patches)
      .map((file) => [file, scopeOf(registry, [file])]),
  );
  const taken = new Set([...kustomizations].flatMap(([, [, ...brought]]) => brought));
  const built = [...kustomizations].flatMap(([file, own]) => {
    if (taken.has(file)) return [];
    const others = [...(scope ?? [])].filter(
      (each) => !taken.has(each) && !kustomizations.has(each),
    );
    const around = new Set([...own, ...others]);
    return build(registry, file, [], [])
      .flat()
      .map((container) => ({ ...container, scope: around }));
  });

  const loose = files
    .filter((file) => !taken.has(file))
    .flatMap((file) => definitionsOf(registry, file));
  // A patch that no Kustomization here names removes a key, or lacks the image that its namesake has.
  const isPatch = (one: Definition): boolean =>
    one.patch ??
    (one.receivers.some(({ resets }) => resets?.keys?.length) ||
      (!hasImage(one) && loose.some((other) => other.name === one.name && hasImage(other))));
  const workloads = loose.filter(isPatch).reduce(
    (all, patch) => patched(registry, all, patch, patch.name ? undefined : { vague: true }),
    loose.filter((one) => !isPatch(one)).flatMap((one) => workloadOf(registry, one)),
  );
  return [...built, ...workloads.flat().map((container) => ({ ...container, scope }))];
}

function hasImage({ receivers }: Definition): boolean {
  return receivers.some(({ image }) => image !== undefined);
}

function workloadOf(registry: Registry, definition: Definition): Workload[] {
  return asWorkload(definition.receivers.map((each) => containerOf(registry, definition, each)));
}

function asWorkload([first, ...rest]: readonly Container[]): Workload[] {
  return first ? [[first, ...rest]] : [];
}

/** What `kustomize build` makes of a file. A component also changes the `workloads` that it joins. */
function build(
  registry: Registry,
  file: string | undefined,
  workloads: readonly Workload[],
  trail: readonly string[],
): Workload[] {
  if (file === undefined || trail.includes(file)) return [...workloads];
  const { byFile } = deploymentsOf(registry);
  const { includes = [], patches = [] } = byFile.get(file) ?? {};
  const within = [...trail, file];
  let all = [
    ...workloads,
    ...definitionsOf(registry, file).flatMap((each) => workloadOf(registry, each)),
    ...includes.flatMap((path) => build(registry, includedAs(registry, file, path), [], within)),
  ];
  for (const patch of patches) {
    const named = patch.path === undefined ? undefined : includedAs(registry, file, patch.path);
    if (byFile.get(named ?? "")?.patches) all = build(registry, named, all, within);
    for (const definition of patchesIn(registry, file, patch))
      all = patched(registry, all, definition, patch.target);
  }
  return all;
}

function patched(
  registry: Registry,
  workloads: readonly Workload[],
  patch: Definition,
  target: Patch["target"] = patch,
): Workload[] {
  if (/^(?:ConfigMap|Secret)$/.test(target.kind ?? "")) return [...workloads];
  const isPattern = /[^\w.*|-]/.test(target.name ?? "");
  const hasName = nameMatcher(
    (isPattern ? "*" : (target.name ?? "*")).replaceAll(".*", "*").split("|"),
  );
  const ofKind = workloads.filter(
    ([{ definition }]) => (target.kind ?? definition.kind) === definition.kind,
  );
  const named = ofKind.filter(([{ definition }]) => hasName(definition.name));
  // A base may have put a prefix or a suffix on the name.
  const picked =
    named.length > 0
      ? named
      : ofKind.filter(([{ definition }]) => target.name?.includes(definition.name));
  if (picked.length === 0) {
    const alone = { ...patch, name: target.name ?? "", patch: true as const };
    return [
      ...workloads,
      ...workloadOf(registry, alone).flatMap((each) => asWorkload(each.map(withoutBase))),
    ];
  }
  // Labels are not evaluated. Each workload may gain what such a patch adds, and none is sure to lose.
  const isUnsure = picked.length > 1 && (isPattern || target.vague);
  return workloads.flatMap((workload) =>
    picked.includes(workload)
      ? asWorkload(applied(registry, workload, patch, isUnsure))
      : [workload],
  );
}

function applied(
  registry: Registry,
  workload: Workload,
  patch: Definition,
  onlyAdds = false,
): Container[] {
  const [{ definition }] = workload;
  const containers: Container[] = [...workload];
  let moved = 0;
  for (const written of patch.receivers) {
    const { name, position, init, deleted, supplies, references } = written;
    const receiver = onlyAdds ? { supplies, references } : written;
    const peers = containers.filter((each) => each.init === init);
    const found =
      position === undefined ? peers.find((each) => each.name === name) : peers[position];
    if (!found && (name === undefined || deleted)) continue;
    const before = found ?? { ...containerOf(registry, patch, written), definition };
    const after =
      deleted && !onlyAdds ? [] : [found ? changed(registry, found, patch, receiver) : before];
    const index = found ? containers.indexOf(found) : containers.length;
    // A JSON patch leaves the order alone. A merge puts the containers that it names first.
    if (patch.patch) containers.splice(index, 1, ...after);
    else {
      containers.splice(index, 1);
      containers.splice(moved, 0, ...after);
      moved += after.length;
    }
  }
  return containers;
}
