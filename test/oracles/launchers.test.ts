// What reaches a script through Turborepo, Node and env-cmd, by the model and by the programs.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ciProcesses } from "#model/processes/processes";
import { Project } from "#model/registry/project";
import { createProject } from "../support/project.js";

const BIN = path.resolve("node_modules/.bin");
const GIVEN = `SHOP_A SHOP_B SHOP_SECRET OTHER VITE_A PUBLIC_A NEXT_PUBLIC_A NUXT_A SERVER_A REMIX_A
  REACT_APP_A VERCEL_A GITHUB_A PLAYWRIGHT_A DOCKER_A NODE_ENV AWS_REGION TZ`.split(/\s+/);
const KEYS = [...GIVEN, "FROM_FILE"];
const PRINT = `require("fs").writeFileSync(process.argv[2], JSON.stringify(process.env));`;

function compare(command, files, probe = "probe.cjs") {
  const env = Object.fromEntries(GIVEN.map((key) => [key, "job"]));
  const job = { jobs: { a: { env, steps: [{ run: command }] } } };
  const { root } = createProject({
    ...files,
    ".github/workflows/ci.yml": JSON.stringify(job),
    [probe]: PRINT,
  });

  const { status, stdout, stderr } = spawnSync(command, {
    shell: true,
    cwd: root,
    encoding: "utf8",
    env: {
      ...env,
      PATH: BIN + path.delimiter + process.env.PATH,
      HOME: root,
      TURBO_TELEMETRY_DISABLED: "1",
      TURBO_NO_UPDATE_NOTIFIER: "1",
      npm_config_update_notifier: "false",
    },
  });
  expect(status, stdout + stderr).toBe(0);
  const theirs = JSON.parse(
    fs.readFileSync(path.join(root, path.dirname(probe), "seen.json"), "utf8"),
  );

  const { registry } = new Project(root, { cache: false });
  const [{ environment }] = ciProcesses(registry).filter(({ code }) => code?.file === probe);
  const ours = (key) =>
    environment(key)
      .map(({ state, value }) => (state === "unknown" ? "unknown" : (value ?? "none")))
      .join();
  expect(KEYS.map((key) => `${key}=${ours(key)}`)).toEqual(
    KEYS.map((key) => `${key}=${theirs[key] ?? "none"}`),
  );
}

const task = (settings) => ({ tasks: { probe: { cache: false, ...settings } } });
const own = (settings, bases = ["//"]) => ({ extends: bases, tasks: { probe: settings } });

test.each([
  ["nothing listed", { root: task({}) }],
  [
    "a task's lists",
    { root: task({ env: ["SHOP_*", "!SHOP_SECRET"], passThroughEnv: ["OTHER"] }) },
  ],
  [
    "the global lists",
    { root: { ...task({}), globalEnv: ["SHOP_A"], globalPassThroughEnv: ["SHOP_B"] } },
  ],
  [
    "a task that refuses a global key",
    { root: { ...task({ env: ["!SHOP_A"] }), globalEnv: ["SHOP_A"] } },
  ],
  ["a refused built-in key", { root: task({ passThroughEnv: ["!GITHUB_A"] }) }],
  [
    "the global table",
    {
      root: {
        ...task({}),
        futureFlags: { globalConfiguration: true },
        global: { env: ["SHOP_A"], passThroughEnv: ["OTHER"] },
      },
    },
  ],
  ["loose mode in the file", { root: { ...task({}), envMode: "loose" } }],
  ["loose mode by option", { root: task({}), command: "turbo run probe --env-mode loose" }],
  ["loose mode by variable", { root: task({}), command: "TURBO_ENV_MODE=loose turbo probe" }],
  [
    "one package's task in the root",
    { root: { tasks: { probe: { env: ["SHOP_A"] }, "app#probe": { env: ["SHOP_B"] } } } },
  ],
  [
    "a package's list",
    { root: task({ env: ["SHOP_A"], passThroughEnv: ["OTHER"] }), app: own({ env: ["SHOP_B"] }) },
  ],
  [
    "a list that extends",
    { root: task({ env: ["SHOP_A"] }), app: own({ env: ["$TURBO_EXTENDS$", "SHOP_B"] }) },
  ],
  [
    "a task that starts afresh",
    { root: task({ env: ["SHOP_A"] }), app: own({ extends: false, passThroughEnv: ["OTHER"] }) },
  ],
  [
    "another package's file",
    {
      root: task({ env: ["SHOP_A"] }),
      base: own({ env: ["SHOP_B"] }),
      app: { extends: ["//", "base"] },
    },
  ],
  [
    "a task that another depends on",
    {
      root: {
        tasks: { probe: { env: ["SHOP_A"] }, all: { env: ["SHOP_B"], dependsOn: ["probe"] } },
      },
      command: "turbo run all",
    },
  ],
  ...["vite", "nuxt", "astro", "@sveltejs/kit", "react-scripts", "@remix-run/dev"].map((name) => [
    name,
    { root: task({}), needs: { dependencies: { [name]: "*" } } },
  ]),
  ["two frameworks", { root: task({}), needs: { dependencies: { next: "*", vite: "*" } } }],
  ["a framework for development", { root: task({}), needs: { devDependencies: { vite: "*" } } }],
  ["a framework as a peer", { root: task({}), needs: { peerDependencies: { vite: "*" } } }],
  [
    "a refused framework key",
    { root: task({ env: ["!VITE_*"] }), needs: { dependencies: { vite: "*" } } },
  ],
  [
    "no inference",
    {
      root: task({}),
      needs: { dependencies: { vite: "*" } },
      command: "turbo run probe --framework-inference=false",
    },
  ],
])("turbo agrees on %s", (_, { root, app, base, needs, command = "turbo run probe" }) => {
  const json = {
    "package.json": { name: "shop", packageManager: "npm@10.0.0", workspaces: ["apps/*"] },
    "turbo.json": root,
    "apps/app/package.json": {
      name: "app",
      scripts: { probe: "node probe.cjs seen.json" },
      ...needs,
    },
    "apps/app/turbo.json": app,
    "apps/base/package.json": { name: "base" },
    "apps/base/turbo.json": base,
  };
  const files = Object.entries(json).flatMap(([file, value]) =>
    value ? [[file, JSON.stringify(value)]] : [],
  );
  compare(command, Object.fromEntries(files), "apps/app/probe.cjs");
});

test.each([
  "node --env-file=a.env --env-file b.env",
  "env-cmd -f a.env -- node",
  "env-cmd --no-override -f a.env -- node",
  "env-cmd -- node",
  "env-cmd -f c.json -- node",
  "env-cmd -e first,second -- node",
  "env -u SHOP_A SHOP_B=own node",
])("%s agrees", (launcher) => {
  compare(`${launcher} probe.cjs seen.json`, {
    ".env": "SHOP_B=usual",
    "a.env": "SHOP_A=a\nFROM_FILE=a",
    "b.env": "FROM_FILE=b",
    "c.json": '{ "SHOP_A": "c", "FROM_FILE": 3 }',
    ".env-cmdrc.json": '{ "first": { "SHOP_A": "1", "OTHER": "1" }, "second": { "OTHER": "2" } }',
  });
});
