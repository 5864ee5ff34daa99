// The fixes for a retyped key: import the constant.
import { findRetypedKeys, type RetypedFinding } from "#checks/keys/retyped";
import type { Registry } from "#model/registry";
import { remember } from "#support/collections";
import { applyEdits, type Edit } from "#support/edits";
import type { Suggestion } from "../types.js";
import { carryOut } from "./carry-out.js";
import type { HazardId } from "./hazard-messages.js";
import { type ImportPlan, type Planner, plannerFor } from "./plan.js";
import { silencerOf } from "./silenced.js";

interface FilePlans {
  planner: Planner;
  byStart: Map<number, ImportPlan>;
  /** The safe plans of the findings that no comment silences. */
  automatic: Set<ImportPlan>;
  shared?: Edit[];
}

const filePlans = new WeakMap<Planner, FilePlans>();

/**
 * ESLint's fix. Fixes that add an import overlap, and ESLint makes only one of those in each of
 * its ten passes, so a finding that needs an import gets the one fix that mends the whole file.
 */
export function fixRetypedKey(
  registry: Registry,
  file: string,
  finding: RetypedFinding,
): Edit[] | undefined {
  const plans = finding.messageId === "retyped" ? plansFor(registry, file) : undefined;
  const plan = plans?.byStart.get(finding.start);
  if (!plans || !plan || plan.hazard) return undefined;
  const { tree } = plans.planner;
  if (typeof plan.root === "string" || !plans.automatic.has(plan)) return carryOut(tree, [plan]);
  return (plans.shared ??= [merged(tree.text, fixAllRetypedKeys(registry, file))]);
}

export function suggestForRetypedKey(
  registry: Registry,
  file: string,
  finding: RetypedFinding,
): Suggestion<HazardId>[] {
  const plans = finding.messageId === "retyped" ? plansFor(registry, file) : undefined;
  const plan = plans?.byStart.get(finding.start);
  if (!plans || !plan?.hazard) return [];
  const data = { constant: finding.constant.name, ...plan.hazard.data };
  return [{ messageId: plan.hazard.id, data, edits: carryOut(plans.planner.tree, [plan]) }];
}

/** The safe fix of this finding and no other, for an editor. */
export function importConstant(
  registry: Registry,
  file: string,
  { start }: RetypedFinding,
): Edit[] | undefined {
  const plans = plansFor(registry, file);
  const plan = plans?.byStart.get(start);
  return plans && plan && !plan.hazard ? carryOut(plans.planner.tree, [plan]) : undefined;
}

/** Every safe fix in a file, as edits that are in order and do not overlap. */
export function fixAllRetypedKeys(registry: Registry, file: string): Edit[] {
  const plans = plansFor(registry, file);
  return plans ? carryOut(plans.planner.tree, [...plans.automatic]) : [];
}

function plansFor(registry: Registry, file: string): FilePlans | undefined {
  const planner = plannerFor(registry, file);
  return (
    planner &&
    remember(filePlans, planner, () => {
      const isSilenced = silencerOf(planner.tree, "no-retyped-env-key");
      const plans: FilePlans = { planner, byStart: new Map(), automatic: new Set() };
      for (const finding of findRetypedKeys(registry, file)) {
        // The file may have changed on disk since its facts were read.
        const isThere = planner.tree.textOf(finding) === finding.key;
        const plan = isThere && finding.messageId === "retyped" ? planner.plan(finding) : undefined;
        if (!plan) continue;
        plans.byStart.set(finding.start, plan);
        if (!plan.hazard && !isSilenced(finding.start)) plans.automatic.add(plan);
      }
      return plans;
    })
  );
}

/** ESLint would merge them itself, but once for each finding. */
function merged(text: string, edits: readonly Edit[]): Edit {
  const start = edits[0]?.start ?? 0;
  const end = edits.at(-1)?.end ?? 0;
  return { start, end, text: applyEdits(text.slice(0, end), edits).slice(start) };
}
