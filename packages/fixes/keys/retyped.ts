// The fixes for a retyped key: import the constant.
import { findRetypedKeys, type RetypedFinding } from "#checks/keys/retyped";
import { disableCommentsIn } from "#languages/python/literals";
import type { Registry } from "#model/registry";
import { remember } from "#support/collections";
import { applyEdits, type Edit } from "#support/edits";
import type { Suggestion } from "../types.js";
import { carryOut } from "./carry-out.js";
import type { Hazard, HazardId } from "./hazard-messages.js";
import { type ImportPlan, type Planner, plannerFor } from "./plan.js";
import { carryOutInPython, planInPython, type PythonPlan } from "./python/plan.js";
import { silencerOf } from "./silenced.js";

const RULE = "no-retyped-env-key";

interface FilePlans {
  text: string;
  byStart: Map<number, { hazard?: Hazard; needsImport: boolean }>;
  /** The starts of the findings that have a safe plan, and that no comment silences. */
  automatic: Set<number>;
  editsFor: (starts: Iterable<number>) => Edit[];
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
  if (!plan.needsImport || !plans.automatic.has(finding.start))
    return plans.editsFor([finding.start]);
  return (plans.shared ??= [merged(plans.text, fixAllRetypedKeys(registry, file))]);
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
  return [{ messageId: plan.hazard.id, data, edits: plans.editsFor([finding.start]) }];
}

/** The safe fix of this finding and no other, for an editor. */
export function importConstant(
  registry: Registry,
  file: string,
  { start }: RetypedFinding,
): Edit[] | undefined {
  const plans = plansFor(registry, file);
  const plan = plans?.byStart.get(start);
  return plans && plan && !plan.hazard ? plans.editsFor([start]) : undefined;
}

/** Every safe fix in a file, as edits that are in order and do not overlap. */
export function fixAllRetypedKeys(registry: Registry, file: string): Edit[] {
  const plans = plansFor(registry, file);
  return plans ? plans.editsFor(plans.automatic) : [];
}

function plansFor(registry: Registry, file: string): FilePlans | undefined {
  if (registry.hasMark(file, "python")) return registry.memo(pythonPlans, file);
  const planner = plannerFor(registry, file);
  return (
    planner &&
    remember(filePlans, planner, () =>
      gather<ImportPlan>(registry, planner.tree, {
        plan: (finding) => planner.plan(finding),
        needsImport: ({ root }) => typeof root !== "string",
        carryOut: (plans) => carryOut(planner.tree, plans),
        isSilenced: silencerOf(planner.tree, RULE),
      }),
    )
  );
}

function pythonPlans(registry: Registry, file: string): FilePlans | undefined {
  const tree = registry.pythonTree(file);
  return (
    tree &&
    gather<PythonPlan>(registry, tree, {
      plan: (finding) => planInPython(registry, tree, finding, finding.constant),
      needsImport: ({ wanted }) => wanted !== undefined,
      carryOut: (plans) => carryOutInPython(tree, plans),
      isSilenced: (offset) =>
        disableCommentsIn(tree).some(
          ({ silences, rules }) =>
            silences === tree.lines.lineAt(offset) && (rules.length === 0 || rules.includes(RULE)),
        ),
    })
  );
}

function gather<Plan extends { hazard?: Hazard }>(
  registry: Registry,
  { file, text }: { file: string; text: string },
  language: {
    plan: (finding: RetypedFinding) => Plan | undefined;
    needsImport: (plan: Plan) => boolean;
    carryOut: (plans: Plan[]) => Edit[];
    isSilenced: (offset: number) => boolean;
  },
): FilePlans {
  const byStart = new Map<number, { plan: Plan; hazard?: Hazard; needsImport: boolean }>();
  const automatic = new Set<number>();
  for (const finding of findRetypedKeys(registry, file)) {
    // The file may have changed on disk since its facts were read.
    const isThere = text.slice(finding.start, finding.end) === finding.key;
    const plan = isThere && finding.messageId === "retyped" ? language.plan(finding) : undefined;
    if (!plan) continue;
    byStart.set(finding.start, {
      plan,
      hazard: plan.hazard,
      needsImport: language.needsImport(plan),
    });
    if (!plan.hazard && !language.isSilenced(finding.start)) automatic.add(finding.start);
  }
  const editsFor = (starts: Iterable<number>): Edit[] =>
    language.carryOut([...starts].flatMap((start) => byStart.get(start)?.plan ?? []));
  return { text, byStart, automatic, editsFor };
}

/** ESLint would merge them itself, but once for each finding. */
function merged(text: string, edits: readonly Edit[]): Edit {
  const start = edits[0]?.start ?? 0;
  const end = edits.at(-1)?.end ?? 0;
  return { start, end, text: applyEdits(text.slice(0, end), edits).slice(start) };
}
