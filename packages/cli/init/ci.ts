import { isWorkflow } from "#formats/ci/jobs";
import type { PackageManager } from "./package-manager.js";
import type { SetupPlan } from "./plan-builder.js";

const WORKFLOW = ".github/workflows/livegate.yml";
const GITLAB = ".gitlab-ci.yml";

/** A workflow of its own, since which of the others may take a step is not ours to say. */
export function planCi(plan: SetupPlan, { steps, livegate }: PackageManager): void {
  const workflows = plan.registry.files.filter(isWorkflow);
  if ([...workflows, GITLAB].some((file) => plan.text(file)?.includes("livegate"))) return;
  if (plan.exists(GITLAB)) {
    const command = `${livegate} check --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA"`;
    plan.note(`To check each merge request, add to a job in ${GITLAB}:`, [command]);
  }
  if (workflows.length === 0 || plan.exists(WORKFLOW)) return;
  plan.write(
    WORKFLOW,
    `name: livegate
on: [pull_request]
permissions:
  contents: read
jobs:
  livegate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: lts/*
${steps.map((step) => `      - ${step}\n`).join("")}      - run: ${livegate} check --base "origin/$GITHUB_BASE_REF" --format github
`,
  );
}
