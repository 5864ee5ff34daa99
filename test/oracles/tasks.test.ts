// Which scripts a command comes to run, by the model and by pnpm, npm and Make.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ciProcesses } from "#model/processes/processes";
import { withDescendants } from "#model/processes/tree";
import { Project } from "#model/registry/project";
import { createProject } from "../support/project.js";

const PROBE = `require("fs").appendFileSync(process.env.SEEN, __filename + "\\n");`;
const member = (folder, name, more = {}) => ({
  [`${folder}/package.json`]: JSON.stringify({
    name,
    version: "1.0.0",
    scripts: { test: "node probe.js" },
    ...more,
  }),
  [`${folder}/probe.js`]: PROBE,
});
const GLOBS = ["apps/*", "packages/**", "!packages/old"];
const WORKSPACE = {
  ...member(".", "root", { workspaces: GLOBS }),
  "pnpm-workspace.yaml": JSON.stringify({ packages: GLOBS, verifyDepsBeforeRun: false }),
  ...member("apps/web", "@shop/web", { dependencies: { "@shop/ui": "workspace:*" } }),
  ...member("packages/ui", "@shop/ui", { dependencies: { core: "workspace:*" } }),
  ...member("packages/lib/core", "core"),
  ...member("packages/old", "old"),
  ...member("site", "site"),
};

function compare(command, files) {
  const workflow = JSON.stringify({ jobs: { a: { steps: [{ run: command }] } } });
  const { root } = createProject({ ...files, ".github/workflows/ci.yml": workflow });
  const seen = path.join(root, "node_modules/seen");
  fs.writeFileSync(seen, "");
  const { status, stdout, stderr } = spawnSync("bash", ["-ec", command], {
    cwd: root,
    encoding: "utf8",
    env: { PATH: process.env.PATH, HOME: root, SEEN: seen, npm_config_update_notifier: "false" },
  });
  expect(status, stdout + stderr).toBe(0);
  const theirs = fs.readFileSync(seen, "utf8").split("\n").filter(Boolean);
  const ours = withDescendants(ciProcesses(new Project(root, { cache: false }).registry));
  expect(ours.flatMap(({ code }) => code?.file ?? []).sort()).toEqual(
    theirs.map((file) => path.relative(root, file)).sort(),
  );
}

test.each([
  "pnpm -r test",
  "pnpm -r --include-workspace-root test",
  "pnpm --filter web test",
  "pnpm --filter '@shop/*' --filter '!@shop/ui' run test",
  "pnpm --filter @shop/web... test",
  "pnpm --filter @shop/web^... test",
  "pnpm --filter ...core test",
  "pnpm --filter './packages/**' test",
  "pnpm --filter '{apps/web}...' test",
  "pnpm --filter site test",
  "pnpm -C site test",
  "npm test --workspaces",
  "npm test -w core -w apps",
])("%s", (command) => compare(command, WORKSPACE));

const MAKE = {
  Makefile: `include more.mk
NODE ?= node
KIND := a
.DEFAULT_GOAL := both

never:
	$(NODE) never.js
both: one \\
  two # a comment: with a colon
	@$(MAKE) -C sub
one: ; $(NODE) $(KIND).js
only-%:
	cd sub
	-$(NODE) $*.js
`,
  "more.mk": "two:\n\tcd sub && \\\n\t  node d.js\n",
  "sub/Makefile": "all:\n\tnode c.js\n",
  ...Object.fromEntries(
    ["never", "a", "b", "sub/b", "sub/c", "sub/d"].map((name) => [`${name}.js`, PROBE]),
  ),
};

test.each(["make", "make -j 2 one KIND=b", "make only-b two", "make -f more.mk"])("%s", (command) =>
  compare(command, MAKE),
);
