import type { Tool } from "./types.js";

export const gitlabCi = {
  name: "GitLab CI",
  keys: {
    announces: "GITLAB_CI",
    sets: `CI_API_* CI_COMMIT_* CI_DEFAULT_BRANCH CI_ENVIRONMENT_* CI_JOB_* CI_MERGE_REQUEST_* CI_NODE_* CI_PAGES_*
        CI_PIPELINE_* CI_PROJECT_* CI_REGISTRY* CI_RUNNER_* CI_SERVER* GITLAB_USER_*`,
    reads: "CI_* GIT_DEPTH GIT_STRATEGY",
  },
  ci: {
    flags: ["CI", "GITLAB_CI"],
    prefixes: ["CI_", "GITLAB_"],
    workspace: ["$CI_PROJECT_DIR"],
    hidesSecrets: true,
  },
} satisfies Tool;
