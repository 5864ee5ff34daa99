import { nameMatcher } from "#support/globs";
import type { Tool } from "./types.js";

/** The variable that names the file through which a step gives keys to later ones. */
export const JOB_ENV_FILE = "GITHUB_ENV";

export const githubActions = {
  name: "GitHub Actions",
  keys: {
    announces: "GITHUB_ACTIONS",
    sets: `GITHUB_ACTION GITHUB_ACTION_* GITHUB_ACTOR GITHUB_ACTOR_ID GITHUB_API_URL GITHUB_BASE_REF GITHUB_ENV
        GITHUB_EVENT_NAME GITHUB_EVENT_PATH GITHUB_GRAPHQL_URL GITHUB_HEAD_REF GITHUB_JOB GITHUB_OUTPUT GITHUB_PATH
        GITHUB_REF GITHUB_REF_* GITHUB_REPOSITORY GITHUB_REPOSITORY_* GITHUB_RUN_* GITHUB_SERVER_URL GITHUB_SHA
        GITHUB_STATE GITHUB_STEP_SUMMARY GITHUB_TRIGGERING_ACTOR GITHUB_WORKFLOW GITHUB_WORKFLOW_* GITHUB_WORKSPACE
        RUNNER_ARCH RUNNER_DEBUG RUNNER_ENVIRONMENT RUNNER_NAME RUNNER_OS RUNNER_TEMP RUNNER_TOOL_CACHE ACTIONS_* ImageOS`,
    reads: "INPUT_*",
  },
  ci: {
    flags: ["CI", "GITHUB_ACTIONS"],
    prefixes: ["GITHUB_", "RUNNER_"],
    workspace: ["$GITHUB_WORKSPACE", "$github.workspace"],
  },
} satisfies Tool;

export const ACTION_FOLDER = ["$GITHUB_ACTION_PATH", "$github.action_path"];

/** The keys that actions leave for later steps, by a pattern of their name. The first that fits counts. */
const EXPORTS: [RegExp, string[]][] = [
  [/secret|vault|ssm|(?<![a-z])env/i, ["*"]],
  [/^aws-actions\//, ["AWS_*"]],
  [/^google-github-actions\//, ["GOOGLE_*", "GCP_*", "GCLOUD_*", "CLOUDSDK_*"]],
  [/^azure\//i, ["AZURE_*", "KUBECONFIG"]],
  [/kind|k3s|k3d|minikube/, ["KUBECONFIG"]],
  [
    /^(?:actions|github|docker|pnpm|oven-sh|denoland|codecov|step-security|astral-sh|dtolnay|nrwl)\//,
    [],
  ],
  [/checkout|cache|artifact|paths-filter|changed-files|retry|disk-space|install$|toolchain/i, []],
  [/setup-(?:node|python|go|java|bun|deno|pnpm|ruby|chrome|docker-builder)\b/i, []],
];

/** An action that is not known may leave any key. */
export function keysLeftBy(action: string): (key: string) => boolean {
  return nameMatcher(EXPORTS.find(([name]) => name.test(action))?.[1] ?? ["*"]);
}

/** What an action from elsewhere may do with the checkout. */
export function roleOfAction(action: string): "cypress" | "tests" | "script" | undefined {
  if (action === "cypress-io/github-action") return "cypress";
  if (action === "actions/github-script") return "script";
  if (action.startsWith("docker://")) return undefined;
  return /(?:jest|vitest|playwright|mocha)(?!.*(?:report|summary|comment|install))/.test(action)
    ? "tests"
    : undefined;
}
