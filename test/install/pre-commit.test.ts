// Needs `pre-commit` on the PATH. It installs the hook from this checkout's last commit.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { BIN, run } from "../support/cli.js";
import { git } from "../support/git.js";
import { CHECKOUT, createProject } from "../support/project.js";

const MANUAL = fs.readFileSync(path.join(CHECKOUT, "docs/adoption.md"), "utf8");
const recipe = (file: string) => MANUAL.split(`title="${file}"\n`)[1].split("```")[0];

const PROJECT = `
  -- .gitignore --
  node_modules
  -- package.json --
  { "type": "module" }
  -- livegate.config.json --
  { "parity": { "kiln": { "payload": ["src"], "backends": { "gas": { "files": ["gas"] }, "wood": { "files": ["wood"] } } } } }
  -- src/keys.js --
  export const HEAT_ENV = "KILN_TOP_HEAT";
  export const heat = process.env[HEAT_ENV];
  -- gas/kiln.env --
  KILN_TOP_HEAT=1
  -- wood/kiln.env --
  KILN_TOP_HEAT=2
  -- wood/other.env --
  TZ=UTC
`;

function repository() {
  const project = createProject(PROJECT, { git: true });
  const env = { PRE_COMMIT_HOME: project.path("node_modules/.pre-commit") };
  const exec = (command: string, ...args: string[]) => run(project.root, command, args, env);
  const commit = async () => {
    await exec("git", "add", "--all");
    const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    const { status, stdout, stderr } = await exec(
      "git",
      ...author,
      "commit",
      "--message",
      "Change",
    );
    return { passed: status === 0, output: stdout + stderr };
  };
  return { ...project, exec, commit };
}

async function expectHookToGuard(project: ReturnType<typeof repository>) {
  const blocked = (rule: string) => ({ passed: false, output: expect.stringContaining(rule) });
  expect(await project.commit()).toEqual({
    passed: true,
    output: expect.stringContaining("livegate"),
  });

  project.write({ "src/a b.js": "export const heat = process.env.KILN_TOP_HEAT;\n" });
  expect(await project.commit()).toEqual(blocked("no-retyped-env-key"));
  await project.exec(process.execPath, BIN, "check", "--suppress-all");
  expect(await project.commit()).toMatchObject({ passed: true });

  project.write({ "README.md": "# Kiln\n" });
  expect(await project.commit()).toMatchObject({ passed: true });
  project.write({ "wood/kiln.env": "TZ=UTC\n" });
  expect(await project.commit()).toEqual(blocked("backend-parity"));
}

test("pre-commit blocks a new warning and a backend's gap", { timeout: 900_000 }, async () => {
  const project = repository();
  const head = (await run(CHECKOUT, "git", ["rev-parse", "HEAD"])).stdout.trim();
  project.write({
    ".pre-commit-config.yaml": recipe(".pre-commit-config.yaml")
      .replace(/repo: .*/, `repo: ${JSON.stringify(CHECKOUT)}`)
      .replace("COMMIT", head),
  });
  const install = await project.exec("pre-commit", "install", "--install-hooks");
  expect(install, install.stdout).toMatchObject({
    status: 0,
  });
  await expectHookToGuard(project);

  project.remove("wood/kiln.env");
  expect(await project.commit()).toMatchObject({ passed: false });

  // A finding that got in is no fault of the next commit, but a run on all files shows it.
  git(project.root, "commit", "--no-verify", "--message", "Force");
  project.write({ "README.md": "# The kiln\n" });
  expect(await project.commit()).toMatchObject({ passed: true });
  expect(await project.exec("pre-commit", "run", "--all-files")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("backend-parity"),
  });
});

test("lint-staged blocks a new warning and a backend's gap", async () => {
  const project = repository();
  const install = await project.exec(
    "npm",
    "install",
    "--no-package-lock",
    "--no-audit",
    "lint-staged@15",
  );
  expect(install).toMatchObject({ status: 0 });
  fs.symlinkSync(BIN, project.path("node_modules/.bin/livegate"));
  project.write({ ".lintstagedrc.json": recipe(".lintstagedrc.json") });
  fs.mkdirSync(project.path(".git/hooks"), { recursive: true });
  fs.writeFileSync(project.path(".git/hooks/pre-commit"), "#!/bin/sh\nnpx lint-staged\n", {
    mode: 0o755,
  });
  await expectHookToGuard(project);
});
