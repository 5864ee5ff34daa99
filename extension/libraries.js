// Copies installed packages and all that they need, as a flat node_modules wherever versions allow.
import fs from "node:fs";
import path from "node:path";

const NOT_RUN =
  /\.(?:[cm]?ts|map|md|markdown|flow|tsbuildinfo)$|^(?:node_modules|tests?|docs|\..*)$/i;
const NOTICE = /^(?:licen[cs]e|notice|copying)/i;

export function manifestOf(folder) {
  return JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
}

/** The folder of the package that code in `from` gets for a name. */
export function installed(name, from) {
  const folder = path.join(from, "node_modules", name);
  if (fs.existsSync(folder)) return fs.realpathSync(folder);
  if (from === path.dirname(from)) throw new Error(`${name} is not installed. Run npm ci.`);
  return installed(name, path.dirname(from));
}

/** Optional dependencies are left out: they are the native builds, which suit one platform only. */
export function copyLibraries(names, from, to, isNeeded) {
  const sources = new Map();
  const pending = names.map((name) => ({ name, from, holders: [to] }));
  for (const { name, from, holders } of pending) {
    const source = installed(name, from);
    const places = holders.map((holder) => path.join(holder, "node_modules", name));
    const visible = places.findLast((place) => sources.has(place));
    if (sources.get(visible) === source) continue;
    const place = visible ? places.at(-1) : places[0];
    sources.set(place, source);
    fs.cpSync(source, place, {
      recursive: true,
      filter: (file) => file === source || isShipped(file),
    });
    const inner = [...(visible ? holders : [to]), place];
    for (const dependency of Object.keys(manifestOf(source).dependencies ?? {}).filter(isNeeded)) {
      pending.push({ name: dependency, from: source, holders: inner });
    }
  }
}

function isShipped(file) {
  const name = path.basename(file);
  return NOTICE.test(name) || !NOT_RUN.test(name);
}
