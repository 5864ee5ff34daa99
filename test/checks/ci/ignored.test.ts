import { describe, expect, test } from "vitest";
import { suggestForIgnoredFailure } from "#fixes/ci/suggest";
import { applyEdits } from "#support/edits";
import { registryOf } from "../../support/registry.js";
import { CI, manifest, reportsOf, TEST, workflow } from "./support.js";

const BASE = {
  "package.json": manifest({ test: "vitest run", lint: "eslint ." }),
  "a.test.ts": TEST,
};
const ignored = (files) => reportsOf("no-ignored-failure", { ...BASE, ...files });
const causes = (files) => ignored(files).map(({ messageId, at }) => `${messageId} ${at}`);
const PIPED = "npm test | tee test.log";

test.each([
  ["pipe", [PIPED]],
  ["pipe", [{ run: PIPED, shell: "sh" }]],
  ["pipe", ["python -m pytest | tail -5"]],
  [
    "pipe",
    [PIPED, "grep Tests test.log >> $GITHUB_STEP_SUMMARY", "npm run lint > test.log || exit 1"],
  ],
  ["pipe", [`${PIPED}\necho "status=$?"`]],
  ["andList", ["npm run lint && npm test\necho done"]],
  ["sequence", [{ run: "npx tsc\necho done", shell: "bash -l {0}" }]],
  ["background", ["npm run lint & npm run build & wait"]],
  ["powershell", ["npm run lint\nnpm test"], { "runs-on": "windows-latest" }],
  [
    "powershell",
    ["npm run lint\nnpm test"],
    {
      "runs-on": "${{ matrix.os }}",
      strategy: { matrix: { os: ["ubuntu-latest", "windows-2025"] } },
    },
  ],
])("%s: %j", (cause, steps, job) => {
  expect(causes(workflow(steps, job))).toEqual([`${cause} ${CI}:5`]);
});

test.each([
  [[{ run: PIPED, shell: "bash" }]],
  [[PIPED], { defaults: { run: { shell: "bash" } } }],
  [[`set -o pipefail; ${PIPED}`]],
  [[`${PIPED}; exit \${PIPESTATUS[0]}`]],
  [[`${PIPED} || true`]],
  [[{ run: PIPED, "continue-on-error": true }]],
  [[PIPED], { "continue-on-error": true }],
  [[PIPED, "if grep -q FAIL test.log; then exit 1; fi"]],
  [[`${PIPED}\n! grep FAIL test.log`]],
  [["npx vitest --outputFile=out.json | cat", "node judge.js out.json"]],
  [["set +e\nnpm test\necho done"]],
  [["npm test | npx tap-spec"]],
  [["npx eslint --fix . | tee log", "npx tsc --watch &", "npm run build | tee log"]],
  [["source ./options.sh\n" + PIPED]],
  [["npm run lint\nnpm test"]],
  [[{ run: "npm run lint\nnpm test", shell: "bash" }], { "runs-on": "windows-latest" }],
  [[{ uses: "nick-fields/retry@v3", with: { command: PIPED } }]],
])("nothing is lost by accident in %j", (steps, job) => {
  expect(causes(workflow(steps, job))).toEqual([]);
});

test("a pipe is reported on its own line, in a command of several", () => {
  const text =
    "on: push\njobs:\n  a:\n    steps:\n      - run: |\n          npm test \\\n            | tee log\n";
  expect(ignored({ [CI]: text })).toMatchObject([{ line: 7, text: "|" }]);
});

test("GitLab's shell has pipefail, and a package script's has not", () => {
  expect(causes({ ".gitlab-ci.yml": `a:\n  script: ["${PIPED}"]` })).toEqual([]);
  const files = {
    ".gitlab-ci.yml": "a:\n  script: [npm run all]",
    "package.json": manifest({ all: "jest | tee log" }),
  };
  expect(causes(files)).toEqual(["pipe package.json:4"]);
});

test("a script that no job runs counts only if it is named as a check", () => {
  const scripts = {
    check: "tsc; eslint .",
    dev: "tsc; node .",
    "lint:fix": "eslint .; prettier -w .",
  };
  expect(ignored({ "package.json": manifest(scripts) })).toMatchObject([
    {
      line: 4,
      message: expect.stringContaining("A failure of tsc does not fail the script check"),
    },
  ]);
});

test("a shell file has the options of its shebang, unless a shell is named", () => {
  const script = { "ci.sh": "#!/bin/bash -e\nnpx tsc\necho done\n" };
  expect(causes({ ...script, ...workflow(["./ci.sh"]) })).toEqual([]);
  expect(causes({ ...script, ...workflow(["bash ci.sh"]) })).toEqual(["sequence ci.sh:2"]);
  expect(causes({ ...script, ...workflow(["bash ci.sh || true"]) })).toEqual([]);
});

test("each line of a Make recipe has a shell of its own", () => {
  const recipe =
    "check:\n\tnpx tsc\n\t-npx eslint . | cat\n\tfor p in a b; do npx jest $$p; done\n";
  expect(causes({ Makefile: recipe, ...workflow(["make check"]) })).toEqual(["loop Makefile:4"]);
  const strict = `.SHELLFLAGS = -ec\n${recipe}`;
  expect(causes({ Makefile: strict, ...workflow(["make check"]) })).toEqual([]);
});

test("a composite action and a reusable workflow get their callers' inputs", () => {
  const action =
    "runs:\n  using: composite\n  steps:\n    - run: ${{ inputs.check }} | cat\n      shell: sh\n";
  const step = { uses: "./act", with: { check: "npm test" } };
  expect(causes({ "act/action.yml": action, ...workflow([step]) })).toEqual([
    "pipe act/action.yml:4",
  ]);
  const files = {
    [CI]: "on: push\njobs:\n  a:\n    uses: ./.github/workflows/b.yml\n    with: { script: lint }\n",
    ".github/workflows/b.yml":
      "on: workflow_call\njobs:\n  b:\n    steps:\n      - run: npm run ${{ inputs.script }} | cat\n",
  };
  expect(ignored(files)).toMatchObject([{ line: 5, data: { check: "eslint" } }]);
});

describe("a job that sums others up", () => {
  const withSummary = (summary, on = "pull_request") => {
    const job = (run) => ({ steps: [{ run }] });
    const jobs = {
      lint: job("npm run lint"),
      test: job("npm test"),
      all: { needs: ["lint", "test"], ...summary },
    };
    return { [CI]: JSON.stringify({ on, jobs }) };
  };
  const SAYS = [{ run: "echo passed" }];
  const FAILS = [{ if: "contains(needs.*.result, 'failure')", run: "exit 1" }];

  test.each([
    [{ steps: SAYS }, "is skipped when lint or test fails"],
    [{ steps: FAILS }, "is skipped when"],
    [{ if: "always()", steps: SAYS }, "passes when lint or test fails"],
    [
      { if: "${{ !cancelled() }}", steps: [{ run: '[ "${{ needs.lint.result }}" = success ]' }] },
      "passes when test fails",
    ],
  ])("is blind: %j", (summary, words) => {
    expect(ignored(withSummary(summary))).toMatchObject([
      { text: "all", message: expect.stringContaining(words) },
    ]);
  });

  test.each([
    [{ if: "always()", steps: FAILS }],
    [
      {
        if: "always()",
        steps: [
          { run: "jq -e 'all(.result == \"success\")'", env: { NEEDS: "${{ toJSON(needs) }}" } },
        ],
      },
    ],
    [{ if: "always()", steps: [{ uses: "re-actors/alls-green@v1" }] }],
    [{ if: "failure()", steps: [{ run: "exit 1" }] }],
    [{ if: "always()", steps: [{ run: "echo ${{ needs.lint.result }} >> $GITHUB_STEP_SUMMARY" }] }],
    [{ if: "github.ref == 'refs/heads/main'", steps: SAYS }],
    [{ steps: [{ run: "npm publish" }] }],
    [{ environment: "production", steps: SAYS }],
    [{ steps: SAYS }, "push"],
  ])("is not: %j", (summary, on) => expect(causes(withSummary(summary, on))).toEqual([]));
});

test.each([
  [
    CI,
    "on: push\r\njobs:\r\n  a:\r\n    steps:\r\n      - run: npm test | cat\r\n",
    "      - shell: bash\r\n        run: npm",
  ],
  ["package.json", manifest({ lint: "eslint .; tsc" }), '"eslint . && tsc"'],
  ["ci.sh", "#!/bin/bash\nnpx tsc\necho done\n", "bash\nset -e\nnpx"],
  ["ci.sh", "#!/bin/bash\nnpx tsc | cat\n", "bash\nset -o pipefail\nnpx"],
])("the suggestion for %s cures it: %j", (file, text, cured) => {
  const files = { ...BASE, ...workflow(["./ci.sh"]), [file]: text };
  const [finding] = ignored(files);
  const [{ edits }] = suggestForIgnoredFailure(registryOf(files), file, finding);
  expect(applyEdits(text, edits)).toContain(cured);
  expect(causes({ ...files, [file]: applyEdits(text, edits) })).toEqual([]);
});
