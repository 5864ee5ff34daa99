import { readModule } from "#languages/javascript/modules";
import type { Link, Reference } from "#languages/javascript/types";
import type { Registry } from "#model/registry";

/** A name in a module. `exported` if it is an export's name, which need not be the local one. */
export interface Station {
  file: string;
  path: string[];
  exported: boolean;
}

const MAX_STATIONS = 500;

/**
 * Every name that a name leads to through exports, re-exports, aliases and base classes, itself
 * first. What leads out of the project is given as its reference.
 */
export function* follow(registry: Registry, start: Station): Generator<Station | Reference> {
  const pending = [start];
  const seen = new Set<string>();
  for (
    let station = pending.shift();
    station && seen.size < MAX_STATIONS;
    station = pending.shift()
  ) {
    const key = JSON.stringify(station);
    if (seen.has(key)) continue;
    seen.add(key);
    yield station;
    for (const next of nextFrom(registry, station)) {
      if (next.from === undefined) {
        pending.push({ file: station.file, path: next.path, exported: false });
        continue;
      }
      yield next;
      const file = registry.resolve(station.file, next.from);
      if (file !== undefined) pending.push({ file, path: next.path, exported: true });
    }
  }
}

function nextFrom(registry: Registry, { file, path, exported }: Station): Reference[] {
  const module = registry.tree(file)?.memo(readModule);
  if (!module) return [];
  const through = (links: readonly Link[], names: string[]): Reference[] =>
    links.flatMap(({ name, to }) => {
      const length = name.split(".").length;
      const leads = names.slice(0, length).join(".") === name;
      return leads ? [{ ...to, path: [...to.path, ...names.slice(length)] }] : [];
    });
  const aliased = exported ? [] : through(module.aliases, path);
  const named = through(module.exports, path);
  if (aliased.length > 0 || named.length > 0) return [...aliased, ...named];
  // CommonJS has one value, which `require` gives whole and `import` as the default.
  const whole = !module.commonJs
    ? []
    : path[0] === "default"
      ? through(module.exports, path.slice(1))
      : through(module.exports, ["default", ...path]);
  return [...whole, ...module.stars.map((from) => ({ from, path }))];
}
