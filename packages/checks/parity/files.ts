import type { Backend, ParityGroup } from "#config/types";
import type { Registry } from "#model/registry";
import { append } from "#support/collections";
import { pathMatcher } from "#support/globs";

export interface GroupFiles {
  group: ParityGroup;
  payload: readonly string[];
  shared: readonly string[];
  backends: { backend: Backend; files: readonly string[] }[];
}

/** The files that each group's patterns pick. */
export function groupFilesOf(registry: Registry): readonly GroupFiles[] {
  return registry.memo(pickDeclared);
}

function pickDeclared(registry: Registry): GroupFiles[] {
  return pickFiles(registry, registry.config.parity);
}

export function pickFiles(registry: Registry, groups: readonly ParityGroup[]): GroupFiles[] {
  const { config } = registry;
  if (groups.length === 0) return [];
  // The configuration spells out the very texts that are searched for.
  const candidates = [
    ...new Set([...registry.files, ...registry.unreadable.map(({ file }) => file)]),
  ].filter((file) => file !== config.file);
  const matching = (patterns: readonly string[]): string[] =>
    candidates.filter(pathMatcher(patterns));
  return groups.map((group) => ({
    group,
    payload: matching(group.payload),
    shared: matching(group.shared),
    backends: group.backends.map((backend) => ({ backend, files: matching(backend.files) })),
  }));
}

/** The backends that ship each file: all of a group's, if the file is shared. */
export function ownersOf(
  registry: Registry,
): Map<string, { group: ParityGroup; backend: Backend }[]> {
  const owners = new Map<string, { group: ParityGroup; backend: Backend }[]>();
  for (const { group, shared, backends } of groupFilesOf(registry)) {
    for (const { backend, files } of backends) {
      for (const file of new Set([...files, ...shared])) append(owners, file, { group, backend });
    }
  }
  return owners;
}
