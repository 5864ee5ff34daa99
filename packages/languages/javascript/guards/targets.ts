// Finds the function that a guard's target means, within one module.
import { didYouMean } from "#support/wording";
import type { Miss } from "../../guards/faults.js";
import { occurrences, placeOf } from "../../guards/options.js";
import type { GuardedFunction } from "../../guards/types.js";
import { bindingsNamed } from "../scope.js";
import { keyName } from "../syntax.js";
import type { ScriptTree } from "../tree.js";
import { functionsAt, functionsWrappedAt, type NamedFunction, nearestPath } from "./functions.js";
import { problemOfEdit } from "./replacements.js";
import { generatedVariants } from "./variants.js";

export interface Target extends NamedFunction, Omit<GuardedFunction, "region"> {
  tree: ScriptTree;
}

/** Splits at the first `#` that does not start the text, as `#lib/auth#Lease.#check` needs. */
export function splitTarget(text: string): { module: string; path: string[] } | undefined {
  const index = text.indexOf("#", 1);
  if (index < 0 || index === text.length - 1) return undefined;
  return { module: text.slice(0, index), path: text.slice(index + 1).split(".") };
}

/** Where several functions match, the one that holds the `replaced` texts is meant. */
export function targetIn(
  tree: ScriptTree,
  path: readonly string[],
  replaced: readonly string[],
): Target | Miss | undefined {
  const direct = functionsAt(tree, path);
  const found = direct.length > 0 ? direct : functionsWrappedAt(tree, path);
  if (found.length === 0) return undefined;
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
    return {
      ...first.candidate,
      tree,
      name: `${tree.file}#${first.candidate.path}`,
      generated: () => generatedVariants(tree, first.candidate.node),
      problemOf: (edit) => problemOfEdit(tree, edit),
    };
  }
  const places = best.map(({ candidate }) => placeOf({ ...candidate, tree })).join(", ");
  return { messageId: "ambiguous", data: { path: first?.candidate.path ?? "", places } };
}

/** Why a path means no function of a module. */
export function missIn(tree: ScriptTree, path: readonly string[]): Miss {
  const written = path.join(".") || "default";
  const nearest = nearestPath(tree, written);
  const isHidden = nearest === written || nearest?.endsWith(`.${written}`) === true;
  return {
    messageId: isDeclared(tree, path) && !isHidden ? "notAFunction" : "unknownFunction",
    data: {
      file: tree.file,
      path: written,
      hint: nearest === written ? " It is not exported." : didYouMean(nearest),
    },
  };
}

/** Whether the module has something of this name, going by the path's last part. */
export function isDeclared(tree: ScriptTree, path: readonly string[]): boolean {
  const name = path.at(-1) ?? "";
  if (bindingsNamed(tree, name).length > 0) return true;
  const members = [...tree.nodes("Property"), ...tree.nodes("PropertyDefinition")];
  return path.length > 1 && members.some((member) => keyName(member) === name);
}
