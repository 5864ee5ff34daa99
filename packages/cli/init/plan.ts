import { fileURLToPath } from "node:url";
import { whyNoGroup } from "#checks/parity/propose";
import { proposalsFor } from "#checks/proposals";
import { CONFIG_FILES } from "#config/defaults";
import type { Registry } from "#model/registry";
import { packageFile } from "#support/product";
import { planCi } from "./ci.js";
import { planHook } from "./hooks.js";
import { planLinter } from "./linters.js";
import { packageManagerOf, planInstall } from "./package-manager.js";
import { SetupPlan } from "./plan-builder.js";
import { configWithProposals, proposalLines } from "./proposals.js";

/** Works out what `init` would change, and touches nothing. */
export function planSetup(registry: Registry): SetupPlan {
  const plan = new SetupPlan(registry);
  const manager = packageManagerOf(plan);
  planInstall(plan, manager);
  planLinter(plan);
  if (registry.has("package.json")) {
    planHook(plan, manager);
    planCi(plan, manager);
  } else {
    const page = fileURLToPath(packageFile("docs/adoption.md"));
    plan.note(`The pre-commit hook and the GitHub Action need no package.json: see ${page}`);
  }
  planSettings(plan);
  const { livegate } = registry.has("package.json") ? manager : { livegate: "livegate" };
  plan.note(
    `Run \`${livegate} check\`. To accept today's findings and fail on new ones, add --suppress-all.`,
  );
  return plan;
}

function planSettings(plan: SetupPlan): void {
  const { registry } = plan;
  const proposed = proposalsFor(registry);
  const proposals = proposalLines(proposed);
  const { file, parity } = registry.config;
  if (parity.length + proposed.parity.size === 0)
    plan.note(`No parity group is proposed: ${whyNoGroup(registry)}.`);
  if (proposals.length > 0 && file === undefined) {
    plan.write(CONFIG_FILES[0], configWithProposals(proposals));
    plan.note(`The proposals in ${CONFIG_FILES[0]} are comments. Uncomment those that are right.`);
  } else if (proposals.length > 0) {
    plan.note(`You may want these in ${file}:`, proposals);
  }
}
