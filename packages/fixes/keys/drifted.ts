// The cures for a drifted key. Each changes which key is used, so none is automatic.
import type { DriftFinding } from "#checks/drift/drifted";
import { constantFor } from "#checks/keys/constants";
import { obstacleTo } from "#checks/keys/retyped";
import { lookUp } from "#languages/javascript/scope";
import { closest, isFunction } from "#languages/javascript/syntax";
import { keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import type { Edit } from "#support/edits";
import type { Suggestion } from "../types.js";
import { carryOut } from "./carry-out.js";
import { type ImportPlan, type KeyToReplace, type Planner, plannerFor } from "./plan.js";
import { renameKey } from "./spelling.js";

export function suggestForDriftedKey(
  registry: Registry,
  file: string,
  finding: DriftFinding,
): Suggestion<"useConstant" | "useName">[] {
  const { twin } = finding;
  const suggestions: Suggestion<"useConstant" | "useName">[] = [];
  const used = useOfConstant(registry, file, finding);
  if (used)
    suggestions.push({
      messageId: "useConstant",
      data: { constant: used.name, twin },
      edits: used.edits,
    });
  const renamed = renameKey(registry, file, finding, twin);
  if (renamed) suggestions.push({ messageId: "useName", data: { twin }, edits: [renamed] });
  return suggestions;
}

function useOfConstant(
  registry: Registry,
  file: string,
  { start, end, twin: key }: DriftFinding,
): { name: string; edits: Edit[] } | undefined {
  if (!registry.hasMark(file, "script")) return undefined;
  const keys = keysOf(registry);
  const own = keys.constantsOf(key).find((each) => each.file === file);
  const constant = own ?? constantFor(registry, file, key);
  const via = keys.inFile(file).find((place) => place.start === start)?.via ?? "string";
  if (!constant || obstacleTo(registry, file, { key, via }, constant)) return undefined;
  const planner = plannerFor(registry, file);
  const request = { start, end, key, via, constant };
  const plan = planner && (own ? planInOwnModule(planner, request) : planner.plan(request));
  // Where an import is out of reach, the plain name is the only cure that works.
  if (!planner || !plan || /^(?:hoisted|serialised|mayBeInlined)$/.test(plan.hazard?.id ?? ""))
    return undefined;
  return { name: constant.name, edits: carryOut(planner.tree, [plan]) };
}

function planInOwnModule(planner: Planner, request: KeyToReplace): ImportPlan | undefined {
  const node = planner.useAt(request)?.node;
  const [root = "", ...members] = request.constant.name.split(".");
  const binding = node && lookUp(planner.tree, root, node);
  if (!node || binding?.scope.type !== "Program") return undefined;
  const isReady = binding.declaration.end <= node.start || closest(node, isFunction) !== undefined;
  return isReady ? { node, root, members } : undefined;
}
