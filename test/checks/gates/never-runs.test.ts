import { describe, expect, test } from "vitest";
import { GATED, gatesIn, keysIn, manifest, OPT_OUT, workflow } from "./support.js";

const ON = { RUN_LIVE: "1" };
const TEST = { "test/a.test.ts": GATED };
const isShut = (files) => keysIn({ ...TEST, ...files }).length > 0;
const reasonOf = (files) => gatesIn({ ...TEST, ...files })[0]?.message;

describe("a step beside one that runs the tests without the key", () => {
  const beside = (step, files = {}) =>
    isShut({
      ...workflow(["npx vitest run", typeof step === "string" ? { run: step, env: ON } : step]),
      ...files,
    });
  const scripts = {
    "package.json": manifest({ unit: "vitest", lint: "eslint .", build: "bundler" }),
  };

  test.each([
    "npx vitest run test/a.test.ts",
    "npx -y vitest@4 --reporter json",
    "node node_modules/vitest/vitest.mjs run",
    "npm run unit -- --coverage",
    "pnpm unit",
    "yarn vitest",
    "bun run unit",
    "pnpm exec vitest",
    "npm run ${{ matrix.script }}",
    "xvfb-run -a c8 npm run unit",
    "bash -c 'npm run unit'",
    "run-s lint unit",
    "concurrently 'npm:unit' 'npm:lint'",
    "start-server-and-test serve 3000 unit",
    "(cd docs && npm ci) && npm run unit",
    "make ci",
    "./ci/missing.sh",
    "some-tool --all",
    "docker compose run tests",
    { uses: "nick-fields/retry@v3", with: { command: "npm run unit" }, env: ON },
  ])("opens the gate: %j", (step) => expect(beside(step, scripts)).toBe(false));

  test.each([
    "npm run lint",
    "npm run build",
    "npm ci",
    "make lint",
    "echo vitest",
    "npx playwright test",
    "npx jest",
    "npx vitest run test/b.test.ts",
    "npx vitest --merge-reports",
    "docker compose up -d",
    { run: "npx vitest", env: ON, if: "false" },
  ])("does not: %j", (step) => expect(beside(step, scripts)).toBe(true));
});

describe("GitHub Actions", () => {
  test.each([
    [["RUN_LIVE=1 npx vitest"]],
    [["export RUN_LIVE=1\nnpx vitest"]],
    [["npx cross-env RUN_LIVE=1 vitest"]],
    [['echo "RUN_LIVE=1" >> "$GITHUB_ENV"', "npx vitest"]],
    [["./print-env >> $GITHUB_ENV", "npx vitest"]],
    [["echo RUN_LIVE=1 > .env", "npx vitest"]],
    [["export $(cat secrets | xargs)\nnpx vitest"]],
    [["source ./made-earlier.sh\nnpx vitest"]],
    [["doppler run -- npx vitest"]],
    [["some-launcher npx vitest"]],
    [["make check"]],
    [[{ run: "npx vitest", env: { BASH_ENV: "ci/env.sh" } }]],
    [[{ uses: "someone/start-things@v1" }, "npx vitest"]],
    [[{ run: "true", "next-years-key": "x" }, "npx vitest"]],
    [[{ parallel: [{ run: "npx eslint" }, { run: "npx vitest", env: ON }] }]],
    [[{ run: "open(os.environ['GITHUB_ENV'], 'a').write(line)", shell: "python" }, "npx vitest"]],
    [[{ run: '"$name=1" | Out-File -Append $env:GITHUB_ENV', shell: "pwsh" }, "npx vitest"]],
    [["docker run -e RUN_LIVE=1 builder npx vitest"]],
    [[{ run: '$env:RUN_LIVE = "1"\nnpx vitest', shell: "pwsh" }]],
    [[{ uses: "hashicorp/vault-action@v3" }, "npx vitest"]],
    [
      [
        {
          uses: "actions/github-script@v7",
          with: { script: "core.exportVariable('RUN_LIVE', 1)" },
        },
        "npx vitest",
      ],
    ],
    [[{ run: "npx vitest", env: "${{ fromJSON(inputs.env) }}" }]],
    [[{ run: "npx vitest", env: { RUN_LIVE: "${{ matrix.live }}" } }]],
    [[`printf 'OTHER=%s\\nRUN_LIVE=%s\\n' "$A" "$B" > ci.env`, "npx vitest"]],
  ])("%j may open the gate", (steps) => expect(isShut(workflow(steps))).toBe(false));

  test.each([
    [["RUN_LIVE=1 echo done\nnpx vitest"]],
    [["export RUN_LIVE=1", "npx vitest"]],
    [[{ uses: "actions/checkout@v5" }, { uses: "pnpm/action-setup@v4" }, "npx vitest"]],
    [["npx vitest", "echo RUN_LIVE=1 >> $GITHUB_ENV"]],
    [['echo "SHA=$(git rev-parse HEAD)" >> $GITHUB_ENV', "npx vitest"]],
    [["export RUN_LIVE=1\nunset RUN_LIVE\nnpx vitest"]],
    [[{ uses: "aws-actions/configure-aws-credentials@v4" }, "npx vitest"]],
  ])("%j leaves it shut", (steps) => expect(isShut(workflow(steps))).toBe(true));

  test("a program or an action of the repository may export what it names", () => {
    const isShutAfter = (step, code) =>
      isShut({
        ...workflow([step, "npx vitest"]),
        "ci/action.yml": "runs: { using: node20, main: setup.js }",
        "ci/setup.js": code,
      });
    for (const step of ["node ci/setup.js", { uses: "./ci" }]) {
      expect(isShutAfter(step, `core.exportVariable("RUN_LIVE", "1");`)).toBe(false);
      expect(isShutAfter(step, `core.exportVariable("RUN_OTHER", "1");`)).toBe(true);
    }
  });

  test.each([
    { container: { image: "node", options: "--cpus 1 -e RUN_LIVE=1" } },
    { container: { image: "node", options: "--env-file /etc/ci.env" } },
    { "runs-on": ["self-hosted", "linux"] },
  ])("a job with %j may open the gate", (job) =>
    expect(isShut(workflow(["npx vitest"], job))).toBe(false),
  );

  test.each(["./ci", "$/ci"])("follows the script of the action %s", (uses) => {
    const files = (line) => ({
      ...workflow([{ uses }, "npx vitest"]),
      "ci/action.yml":
        'runs:\n  using: composite\n  steps:\n    - run: "$GITHUB_ACTION_PATH/a.sh"\n',
      "ci/a.sh": 'cd "$(dirname "$0")"\n./b.sh\n',
      "ci/b.sh": `echo ${line} >> "$GITHUB_ENV"\n`,
    });
    expect(isShut(files("RUN_LIVE=1"))).toBe(false);
    expect(isShut(files("RUN_OTHER=1"))).toBe(true);
  });

  test("follows a script to the runner that it spawns", () => {
    const files = (env) => ({
      ...workflow(["node ci/run.js"]),
      "ci/run.js": `import { spawnSync } from "node:child_process";\nspawnSync("npx", ["vitest"], { env: { ...process.env, ${env} } });`,
    });
    expect(isShut(files('RUN_LIVE: "1"'))).toBe(false);
    expect(reasonOf(files('RUN_OTHER: "1"'))).toContain("(see .github/workflows/ci.yml:5)");
  });

  test("a command from the matrix may set what the workflow names", () => {
    const strategy = { matrix: { command: ["RUN_LIVE=1 npx vitest"] } };
    expect(isShut(workflow(["${{ matrix.command }}", "npx vitest"], { strategy }))).toBe(false);
  });

  test("a step's value wins over the job's", () => {
    const files = workflow([{ run: "npx vitest", env: { RUN_LIVE: "" } }], { env: ON });
    expect(reasonOf(files)).toContain(".github/workflows/ci.yml:5 sets RUN_LIVE");
  });

  test.each(["\n", "\r\n", "\r"])("names the line within a script, with %j line ends", (end) => {
    const text =
      "jobs:\n  a:\n    steps:\n      - run: |\n          npm ci\n          export NO_LIVE=yes\n          npx vitest\n";
    const files = {
      ".github/workflows/ci.yml": text.replaceAll("\n", end),
      "test/a.test.ts": OPT_OUT,
    };
    const [{ message, related }] = gatesIn(files);
    expect(message).toContain(".github/workflows/ci.yml:6 sets NO_LIVE");
    expect(JSON.stringify([message, related])).not.toContain("yes");
  });

  test.each([
    ["True", false],
    ["'True'", true],
    ['"\\x74rue"', false],
    [">-\n        true", false],
  ])("reads the value %j as YAML does", (value, shut) => {
    const text = `jobs:\n  a:\n    env:\n      RUN_LIVE: ${value}\n    steps:\n      - run: npx vitest\n`;
    const code = GATED.replace("RUN_LIVE", 'RUN_LIVE === "true"');
    expect(isShut({ ".github/workflows/ci.yml": text, "test/a.test.ts": code })).toBe(shut);
  });

  test("an opt-out that only some runs set is open", () => {
    const steps = [{ run: "echo NO_LIVE=1 >> $GITHUB_ENV", if: "matrix.fast" }, "npx vitest"];
    expect(isShut({ ...workflow(steps), "test/a.test.ts": OPT_OUT })).toBe(false);
  });

  test("follows a composite action and a shell script", () => {
    const files = (script) => ({
      ...workflow([{ uses: "./.github/actions/check" }]),
      ".github/actions/check/action.yml":
        "runs:\n  using: composite\n  steps:\n    - run: sh ci/check.sh\n",
      "ci/check.sh": script,
    });
    expect(reasonOf(files("npx vitest"))).toContain("(see .github/actions/check/action.yml:4)");
    expect(isShut(files("export RUN_LIVE=1\nnpx vitest"))).toBe(false);
  });

  test.each([
    "jobs:\n  a:\n    uses: org/shared/.github/workflows/test.yml@v1\n",
    "jobs: [unclosed\n",
  ])("knows nothing of %j", (text) => {
    expect(isShut({ ...workflow(["npx vitest"]), ".github/workflows/b.yml": text })).toBe(false);
  });
});

describe("workspaces", () => {
  const project = (command, more = {}) => ({
    ...workflow(["npm test --workspaces", { run: command, env: ON }]),
    "package.json": manifest({}),
    "packages/a/package.json": manifest({ test: "vitest" }, "@x/a"),
    "packages/b/package.json": manifest({ test: "vitest" }, "@x/b"),
    "packages/a/a.test.ts": GATED,
    ...more,
  });

  test.each([
    "npm test -w packages/%",
    "npm --prefix packages/% test",
    "cd packages/% && npm test",
    "pnpm --filter @x/% test",
    "pnpm -F ./packages/% exec vitest",
    "yarn workspace @x/% test",
    "npx lerna run test --scope @x/%",
    "npx turbo run test --filter=@x/%",
  ])("%s runs that package alone", (command) => {
    expect(keysIn(project(command.replace("%", "a")))).toEqual([]);
    expect(keysIn(project(command.replace("%", "b")))).toEqual(["RUN_LIVE"]);
  });

  test.each(["pnpm -r test", "yarn workspaces foreach -A run test", "npx nx affected -t test"])(
    "%s runs all",
    (command) => expect(keysIn(project(command))).toEqual([]),
  );

  const turbo = (settings, flags = "", more = {}) =>
    gatesIn({
      ...project("", more),
      ...workflow([`npx turbo run test ${flags}`], { env: ON }),
      "turbo.json": JSON.stringify(settings, null, 2),
    });

  test("Turborepo's strict mode removes what it is not told of", () => {
    const [{ message }] = turbo({ tasks: { test: { env: ["RUN_*", "!RUN_LIVE"] } } });
    expect(message).toContain("does not pass it on. List it at turbo.json:3");
  });

  test.each([
    [{ tasks: { test: { env: ["RUN_*"] } } }],
    [{ tasks: { "@x/a#test": { passThroughEnv: ["RUN_LIVE"] } } }],
    [{ globalPassThroughEnv: ["RUN_LIVE"], tasks: {} }],
    [{ envMode: "loose", tasks: {} }],
    [{ pipeline: { test: {} } }],
    [{ tasks: {} }, "--env-mode=loose"],
    [
      { tasks: {} },
      "",
      { "packages/a/turbo.json": '{ "tasks": { "test": { "env": ["RUN_LIVE"] } } } // own' },
    ],
    [{ tasks: {} }, "", { "packages/a/package.json": manifest({ test: "RUN_LIVE=1 vitest" }) }],
  ])("Turborepo passes the key on with %j %s %j", (settings, flags, more) => {
    expect(turbo(settings, flags, more)).toEqual([]);
  });
});

describe("GitLab CI", () => {
  const gitlab = (text, more = {}) => ({ ".gitlab-ci.yml": text, ...more });

  test.each([
    "variables: { RUN_LIVE: '1' }\nunit: { script: [npx vitest] }",
    ".live: { variables: { RUN_LIVE: '1' } }\nunit: { extends: .live, script: npx vitest }",
    "default: { before_script: [export RUN_LIVE=1] }\nunit: { script: [npx vitest] }",
    ".on: { script: [export RUN_LIVE=1] }\nunit:\n  script:\n    - !reference [.on, script]\n    - npx vitest",
    "unit: { script: [npx vitest], rules: [{ if: $X, variables: { RUN_LIVE: '1' } }] }",
    "unit: { script: [npx vitest], parallel: { matrix: [{ RUN_LIVE: ['', '1'] }] } }",
    ".on: { lines: [export RUN_LIVE=1] }\nunit: { script: [!reference [.on, lines], npx vitest] }",
    ".on: { rules: [{ if: $X, variables: { RUN_LIVE: '1' } }] }\nunit: { rules: [!reference [.on, rules]], script: npx vitest }",
    "default: { id_tokens: { RUN_LIVE: { aud: a } } }\nunit: { script: npx vitest }",
    "variables: { RUN_LIVE: '1' }\nunit: { inherit: { variables: [RUN_LIVE] }, script: npx vitest }",
    "up: { script: ./up > a.env, artifacts: { reports: { dotenv: a.env } } }\nunit: { script: npx vitest }",
    "unit: { script: npx vitest, next_years_key: x }",
    "include: ci/*.yml\nunit: { script: [npx vitest] }",
    "include: { project: other/ci, file: a.yml }\nunit: { script: [npx vitest] }",
  ])("%j may open the gate", (text) => {
    expect(isShut(gitlab(text, { "ci/live.yml": "unit: { variables: { RUN_LIVE: '1' } }" }))).toBe(
      false,
    );
  });

  test.each(["false", "[OTHER]"])(
    "a job that inherits %s lacks the pipeline's variable",
    (list) => {
      const text = `variables: { RUN_LIVE: '1' }\nunit: { inherit: { variables: ${list} }, script: npx vitest }`;
      expect(isShut(gitlab(text))).toBe(true);
    },
  );

  test("of two included files the later wins", () => {
    const parts = {
      "on.yml": "variables: { RUN_LIVE: '1' }",
      "off.yml": "variables: { RUN_LIVE: '' }",
    };
    const including = (list) => gitlab(`include: [${list}]\nunit: { script: npx vitest }`, parts);
    expect(isShut(including("off.yml, on.yml"))).toBe(false);
    expect(isShut(including("on.yml, off.yml"))).toBe(true);
  });

  test("a child pipeline has the variables of the job that triggers it", () => {
    const child = { "child.yml": "variables: { RUN_LIVE: '' }\nunit: { script: npx vitest }" };
    const trigger = (key) =>
      gitlab(`go: { variables: { ${key}: '1' }, trigger: { include: child.yml } }`, child);
    expect(isShut(trigger("RUN_LIVE"))).toBe(false);
    expect(isShut(trigger("OTHER"))).toBe(true);
  });

  test("another job's variable does not", () => {
    const text =
      "lint: { variables: { RUN_LIVE: '1' }, script: [npx eslint] }\nunit: { script: [npx vitest] }";
    expect(reasonOf(gitlab(text))).toContain("(see .gitlab-ci.yml:2)");
  });

  test("a credential may come from the project's settings", () => {
    const code = GATED.replace("RUN_LIVE", "VENDOR_API_KEY");
    expect(isShut(gitlab("unit: { script: [npx vitest] }", { "test/a.test.ts": code }))).toBe(
      false,
    );
  });
});

describe.each([".circleci/config.yml", ".evergreen.yml", "ci/azure-pipelines.yml"])(
  "%s",
  (file) => {
    const github = workflow(["npx vitest"]);

    test("may set a switch that it names", () => {
      expect(isShut({ ...github, [file]: "environment:\n  RUN_LIVE: 1" })).toBe(false);
      expect(isShut({ ...github, [file]: "environment:\n  OTHER: 1" })).toBe(true);
    });

    test("may have any other key from the service's settings", () => {
      const gated = { ...github, "test/a.test.ts": GATED.replace("RUN_LIVE", "CLUSTER_URL") };
      expect(isShut(gated)).toBe(true);
      expect(isShut({ ...gated, [file]: "jobs: {}" })).toBe(false);
    });
  },
);

describe.each([
  ["with CI", workflow(["npm test"])],
  ["without CI", {}],
])("%s", (_, ci) => {
  const base = { ...ci, "package.json": manifest({ test: "vitest" }) };

  test.each([
    { "package.json": manifest({ test: "RUN_LIVE=1 vitest" }) },
    {
      "package.json": manifest({ test: "dotenv -e ci/live.env -- vitest" }),
      "ci/live.env": "RUN_LIVE=1",
    },
    { ".env.test": "VITE_LIVE=1", "test/a.test.ts": GATED.replace("RUN_", "VITE_") },
    {
      ".env": "RUN_LIVE=1",
      "vitest.config.ts": `export default { test: { setupFiles: ["dotenv/config"] } };`,
    },
    {
      ".env.test": "RUN_LIVE=1",
      "test/setup.ts": `import { config } from "dotenv"; config({ path: ".env.test" });`,
    },
    {
      ".env.test": "RUN_LIVE=1",
      "vitest.config.ts": `import { loadEnv } from "vite"; export default ({ mode }) => ({ test: { env: loadEnv(mode, ".", "") } });`,
    },
    { "vitest.config.ts": "export default { test: { env: { RUN_LIVE: '1' } } };" },
    { "test/setup.ts": "process.env.RUN_LIVE ??= load();" },
    { "test/a.test.ts": `process.env.RUN_LIVE = "1";\n${GATED}` },
    { "tools/init.js": `process.env.RUN_LIVE = "1";` },
    {
      "vitest.config.ts": `import { env } from "./shared"; export default { test: { env } };`,
      "shared.ts": `export const env = { RUN_LIVE: "1" };`,
    },
    {
      "vitest.config.ts": `import dotenv from "dotenv"; dotenv.config({ path: ".env.example" });`,
      ".env.example": "RUN_LIVE=1",
    },
  ])("%j opens the gate", (files) => expect(isShut({ ...base, ...files })).toBe(false));

  test.each([
    {},
    { ".env.example": "RUN_LIVE=1" },
    { ".env": "# RUN_LIVE=1" },
    { ".env.test": "RUN_LIVE=1" },
    { ".env": "RUN_LIVE=1", "vitest.config.ts": "// no dotenv here\nexport default {};" },
    { "vitest.config.ts": "export default { test: { env: { /* RUN_LIVE: '1' */ } } };" },
    { "README.md": "Run `RUN_LIVE=1 npm test`." },
    { "package.json": manifest({ test: "vitest", start: "RUN_LIVE=1 node server.js" }) },
    { "compose.yml": "services:\n  api:\n    image: x\n    environment: { RUN_LIVE: '1' }" },
    { "jest.config.js": "process.env.RUN_LIVE = '1';" },
    { "test/b.test.ts": "process.env.RUN_LIVE = '1';" },
    { "test/a.test.ts": `${GATED}\ntest("b", () => { vi.stubEnv("RUN_LIVE", "1"); });` },
    { "test/server.ts": `spawn("server", [], { env: { ...process.env, RUN_LIVE: "1" } });` },
    { "test/reset.ts": `delete process.env.RUN_LIVE;` },
  ])("%j does not", (files) => expect(isShut({ ...base, ...files })).toBe(true));
});

test("a script that CI never runs opens the gate only where there is no CI", () => {
  const scripts = { "package.json": manifest({ test: "vitest", live: "RUN_LIVE=1 vitest" }) };
  expect(isShut(scripts)).toBe(false);
  expect(isShut({ ...scripts, ...workflow(["npm test"]) })).toBe(true);
});

test.each([
  ["package.json:4", { "package.json": manifest({ test: "NO_LIVE=1 vitest" }) }],
  [
    "vitest.config.ts:1",
    { "vitest.config.ts": "export default { test: { env: { NO_LIVE: '1' } } };" },
  ],
  [
    ".env.test:2",
    {
      "package.json": manifest({ test: "dotenv -e .env.test vitest" }),
      ".env.test": "A=1\nNO_LIVE=1",
    },
  ],
])("%s shuts an opt-out for good", (place, files) => {
  const base = { ...workflow(["npm test"]), "package.json": manifest({ test: "vitest" }) };
  expect(reasonOf({ ...base, ...files, "test/a.test.ts": OPT_OUT })).toContain(
    `${place} sets NO_LIVE`,
  );
});

test("says so when no job runs the test", () => {
  expect(reasonOf(workflow(["npx eslint ."], { env: ON }))).toContain("no CI job is seen");
});

test("ends on many optional steps, and on an action that uses itself", () => {
  const optional = Array(60).fill({ run: "echo OTHER=1 >> $GITHUB_ENV", if: "matrix.x" });
  const action = `runs:\n  steps:\n${"    - uses: ./again\n".repeat(30)}`;
  const steps = [...optional, "npx vitest", { uses: "./again" }];
  expect(isShut({ ...workflow(steps), "again/action.yml": action })).toBe(true);
});

test("ends on scripts that call each other", () => {
  const scripts = { test: "npm run again", again: "npm test && vitest" };
  expect(isShut({ ...workflow(["npm test"]), "package.json": manifest(scripts) })).toBe(true);
});

test("a chain of scripts that is too deep to follow shuts nothing", () => {
  const chain = (last) =>
    manifest(
      Object.fromEntries(
        [...Array(last + 1).keys()].map((n) => [
          `s${n}`,
          n < last ? `npm run s${n + 1}` : "vitest",
        ]),
      ),
    );
  expect(isShut({ ...workflow(["npm run s0"]), "package.json": chain(20) })).toBe(true);
  expect(isShut({ ...workflow(["npm run s0"]), "package.json": chain(60) })).toBe(false);
});

test("tests in a Compose service have its environment and not the job's", () => {
  const files = (environment) => ({
    ...workflow(["docker compose run --rm app npx vitest"], { env: ON }),
    "compose.yaml": JSON.stringify({ services: { app: { build: ".", environment } } }),
    Dockerfile: "FROM node\nWORKDIR /app\nCOPY . .\n",
  });
  expect(isShut(files(ON))).toBe(false);
  expect(isShut(files({ OTHER: "1" }))).toBe(true);
});
