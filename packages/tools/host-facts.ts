import { nameMatcher } from "#support/globs";

/** Variables that say which CI service this is. Outside that service they are not set. */
export const namesCiService = nameMatcher(
  `CI CONTINUOUS_INTEGRATION GITHUB_ACTIONS GITLAB_CI CIRCLECI TRAVIS BUILDKITE TF_BUILD APPVEYOR
  DRONE JENKINS_URL TEAMCITY_VERSION CODEBUILD_BUILD_ID BITBUCKET_BUILD_NUMBER`.split(/\s+/),
);

/** What the system, the terminal, the runner or the CI service sets, to values that we cannot know. */
const describesHost = nameMatcher(
  `GITHUB_ACTION GITHUB_ACTOR* GITHUB_BASE_REF GITHUB_ENV GITHUB_EVENT_* GITHUB_HEAD_REF GITHUB_JOB
  GITHUB_OUTPUT GITHUB_REF* GITHUB_REPOSITORY* GITHUB_RUN_* GITHUB_SERVER_URL GITHUB_SHA
  GITHUB_STEP_SUMMARY GITHUB_WORKFLOW* GITHUB_WORKSPACE RUNNER_ARCH RUNNER_DEBUG RUNNER_ENVIRONMENT
  RUNNER_NAME RUNNER_OS RUNNER_TEMP RUNNER_TOOL_CACHE ACTIONS_* ImageOS CI_API_* CI_COMMIT_*
  CI_DEFAULT_BRANCH CI_JOB_* CI_MERGE_REQUEST_* CI_NODE_* CI_PIPELINE_* CI_PROJECT_* CI_REGISTRY*
  CI_RUNNER_* CI_SERVER* CIRCLE_* TRAVIS_* BUILDKITE_* CODESPACES HOME USER USERNAME USERPROFILE
  LOGNAME HOSTNAME PATH Path PWD SHELL OS OSTYPE PROCESSOR_* COMSPEC ComSpec SYSTEMROOT SystemRoot
  WINDIR windir APPDATA LOCALAPPDATA MSYSTEM WSL_* TMP TEMP TMPDIR TZ LANG LANGUAGE LC_* XDG_* TERM
  TERM_* COLORTERM NO_COLOR FORCE_COLOR TMUX WT_SESSION DISPLAY WAYLAND_DISPLAY SSH_TTY
  SSH_CONNECTION JAVA_HOME ANDROID_HOME CHROME_BIN NODE_ENV NODE_OPTIONS NODE_V8_COVERAGE
  NODE_TEST_CONTEXT npm_* VITEST VITEST_MODE VITEST_POOL_ID VITEST_WORKER_ID JEST_WORKER_ID
  TEST_WORKER_INDEX TEST_PARALLEL_INDEX PWDEBUG MODE DEV PROD SSR`.split(/\s+/),
);

const SWITCH =
  /^(?:RUN|ENABLE|WITH|INCLUDE)_|_ENABLED$|(?:^|_)(?:TESTS|BENCH(?:MARKS?)?|PERF|STRESS|SOAK|FUZZ|SLOW|MANUAL|LIVE|E2E|INTEGRATION|EVALS?)(?:_|$)/;
const SETTING = /_(?:URL|URI|HOST|PORT|ENDPOINT|ID|PATH|DIR|FILE|REGION|USER|NAME)$/;

/** A fact about the machine or the run, which a test has every right to ask its host about. */
export function isHostFact(key: string): boolean {
  return namesCiService(key) || describesHost(key);
}

export function looksLikeCredential(key: string): boolean {
  return /(?:^|_)(?:API_?)?(?:KEY|TOKEN|SECRET|PASSWORD|PASS|CREDENTIALS?|DSN|PAT)(?:_|$)/.test(
    key,
  );
}

/** Named as something that is turned on to run more tests, not as a secret or an address. */
export function looksLikeSwitch(key: string): boolean {
  return SWITCH.test(key) && !SETTING.test(key) && !looksLikeCredential(key) && !isHostFact(key);
}
