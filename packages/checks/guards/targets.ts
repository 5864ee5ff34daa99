// The one resolver of targets, for the rule, the checker and the language server.
import { bindingsNamed } from "#languages/javascript/scope";
import { keyName } from "#languages/javascript/syntax";
import type { ScriptTree } from "#languages/javascript/tree";
import type { Registry } from "#model/registry";
import { at } from "#sources/facts";
import { didYouMean } from "#support/wording";
import { functionsAt, functionsWrappedAt, type NamedFunction, nearestPath } from "./functions.js";
import { follow, type Station } from "./links.js";
import type { Fault } from "./messages.js";
import { occurrences } from "./replacements.js";

export interface Target extends NamedFunction {
  tree: ScriptTree;
  /** `src/lease.ts#release`. */
  name: string;
}

/** A fault that has yet to be given a place. */
export type Miss = Pick<Fault, "messageId" | "data">;

/** Splits at the first `#` that does not start the text, as `#lib/auth#Lease.#check` needs. */
export function splitTarget(text: string): { module: string; path: string[] } | undefined {
  const index = text.indexOf("#", 1);
  if (index < 0 || index === text.length - 1) return undefined;
  return { module: text.slice(0, index), path: text.slice(index + 1).split(".") };
}

/** Where several functions match, the one that holds the `replaced` texts is meant. */
export function resolveTarget(
  registry: Registry,
  start: Station,
  replaced: readonly string[],
): Target | Miss {
  const path = start.path.filter((name) => name !== "prototype");
  let last: { tree: ScriptTree; path: string[] } | undefined;
  for (const station of follow(registry, { ...start, path })) {
    const tree = "file" in station ? registry.tree(station.file) : undefined;
    if (!tree || !("file" in station)) continue;
    if (!last || isDeclared(tree, station.path.slice(0, 1))) last = { tree, path: station.path };
    if (station.exported) continue;
    const direct = functionsAt(tree, station.path);
    const found = direct.length > 0 ? direct : functionsWrappedAt(tree, station.path);
    if (found.length > 0) return choose(tree, found, replaced);
  }
  if (!last) return { messageId: "unreadable", data: { file: start.file } };
  const written = last.path.join(".") || "default";
  const nearest = nearestPath(last.tree, written);
  const isHidden = nearest === written || nearest?.endsWith(`.${written}`) === true;
  return {
    messageId: isDeclared(last.tree, last.path) && !isHidden ? "notAFunction" : "unknownFunction",
    data: {
      file: last.tree.file,
      path: written,
      hint: nearest === written ? " It is not exported." : didYouMean(nearest),
    },
  };
}

export function placeOf({ tree, region }: Pick<Target, "tree" | "region">): string {
  return at({ file: tree.file, line: tree.lines.lineAt(region.start) });
}

function choose(
  tree: ScriptTree,
  found: readonly (NamedFunction & { rank: number })[],
  replaced: readonly string[],
): Target | Miss {
  const scored = found
    .map((candidate) => {
      const held = replaced.filter((text) => occurrences(tree, candidate.region, text).length > 0);
      return { candidate, held: held.length, rank: candidate.rank };
    })
    .sort((a, b) => b.held - a.held || a.rank - b.rank);
  const best = scored.filter(
    ({ held, rank }) => held === scored[0]?.held && rank === scored[0].rank,
  );
  const [first] = best;
  // If none holds the text, that is the fault to tell.
  if (first && (best.length === 1 || (replaced.length > 0 && first.held === 0))) {
    return { ...first.candidate, tree, name: `${tree.file}#${first.candidate.path}` };
  }
  const places = best.map(({ candidate }) => placeOf({ ...candidate, tree })).join(", ");
  return { messageId: "ambiguous", data: { path: first?.candidate.path ?? "", places } };
}

/** Whether the module has something of this name, going by the path's last part. */
function isDeclared(tree: ScriptTree, path: readonly string[]): boolean {
  const name = path.at(-1) ?? "";
  if (bindingsNamed(tree, name).length > 0) return true;
  const members = [...tree.nodes("Property"), ...tree.nodes("PropertyDefinition")];
  return path.length > 1 && members.some((member) => keyName(member) === name);
}
