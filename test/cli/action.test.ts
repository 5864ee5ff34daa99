// Runs the steps of action.yml as a runner would, in a checkout like that of a pull request.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { run } from "../support/cli.js";
import { committedProject, git } from "../support/git.js";
import { CHECKOUT, createProject } from "../support/project.js";

const ACTION = parse(fs.readFileSync(path.join(CHECKOUT, "action.yml"), "utf8"));

async function runAction(workspace: string, given: Record<string, string>) {
  const scratch = createProject({ summary: "" });
  const values = { "inputs.root": ".", "inputs.max-warnings": "-1" };
  for (const [name, value] of Object.entries(given)) values[`inputs.${name}`] = value;
  const filled = (text: string) =>
    text.replace(/\$\{\{ (.*?) \}\}/g, (_, name) => values[name] ?? "");
  const job = { status: 0, stdout: "", stderr: "" };
  const holds = (condition = "") =>
    (job.status === 0 || condition.includes("!cancelled()")) &&
    [...condition.matchAll(/([\w.]+) ([!=])= '(.*?)'/g)].every(
      ([, name, sign, value]) => ((values[name] ?? "") === value) === (sign === "="),
    );
  for (const step of ACTION.runs.steps) {
    if (!holds(step.if)) continue;
    scratch.write({ output: "" });
    const ran = await run(
      path.join(workspace, filled(step["working-directory"])),
      "bash",
      ["-eo", "pipefail", "-c", step.run],
      {
        ...Object.fromEntries(
          Object.entries(step.env ?? {}).map(([key, value]) => [key, filled(value)]),
        ),
        GITHUB_ACTION_PATH: CHECKOUT,
        GITHUB_OUTPUT: scratch.path("output"),
        GITHUB_STEP_SUMMARY: scratch.path("summary"),
        XDG_CACHE_HOME: scratch.root,
      },
    );
    job.status ||= ran.status;
    job.stdout += ran.stdout;
    job.stderr += ran.stderr;
    values[`steps.${step.id}.outcome`] = ran.status === 0 ? "success" : "failure";
    for (const [, name, value] of scratch.read("output").matchAll(/^(\w+)=(.*)/gm))
      values[`steps.${step.id}.outputs.${name}`] = value;
  }
  return { ...job, summary: scratch.read("summary") };
}

function pullRequest() {
  const origin = committedProject({
    "shop/mail.js": "use(process.env.MAIL_SENDER, process.env.SHOP_QUEUE_NAME);",
    "shop/.env.example": "MAIL_SENDER=\nSHOP_QUEUE_NAM=\n",
  });
  origin.git("switch", "--create", "work");
  origin.commit({ "shop/mail.js": "use(process.env.SHOP_QUEUE_NAME);" });
  origin.git("switch", "--detach", "main");
  origin.git("merge", "--no-ff", "--message", "merge", "work");
  origin.git("update-ref", "refs/pull/1/merge", "HEAD");
  const { root } = createProject({}, { git: true });
  git(root, "remote", "add", "origin", `file://${origin.root}`);
  git(root, "fetch", "--depth=1", "origin", "refs/pull/1/merge");
  git(root, "switch", "--detach", "FETCH_HEAD");
  return root;
}

test("it fetches the base, annotates what the pull request brings, and sums that up", async () => {
  const { status, stdout, summary } = await runAction(pullRequest(), {
    base: "main",
    root: "shop",
  });
  expect(status).toBe(1);
  expect(stdout).toMatch(/^::error file=shop\/\.env\.example,line=1,.*no-leftover-env-key::.*\n$/);
  expect(summary).toMatch(/^## livegate\n[^]*- `\.env\.example:1`: MAIL_SENDER[^]*1 error/);
});

test("with no base it reports everything", async () => {
  const { status, stdout } = await runAction(pullRequest(), { root: "shop" });
  expect([status, stdout]).toEqual([1, expect.stringContaining("SHOP_QUEUE_NAM has no effect")]);
});

test("a base that cannot be fetched fails the job", async () => {
  const { status, stderr } = await runAction(pullRequest(), { base: "gone" });
  expect([status, stderr]).toEqual([128, expect.stringContaining("gone")]);
});

test("it runs refusals and new tests too, each whatever the others find", async () => {
  const head = 'import test from "node:test"; import { open } from "./door.js";';
  const project = committedProject({
    "package.json": '{ "type": "module" }',
    "door.js": "export function open() {}",
  });
  project.git("switch", "--create", "work");
  project.commit({
    "door.js": "export function open(key) {\n  if (!key) throw new Error();\n}",
    "door.test.js": `${head}\ntest("needs a key", () => { try { open(); } catch {} });`,
  });
  const given = { base: "main", refusals: "true", revert: "true" };
  const { status, stdout, summary } = await runAction(project.root, given);
  expect(status).toBe(1);
  expect(stdout).toMatch(/^::error file=door.js,line=2,.*undefended/m);
  expect(stdout).toMatch(/^::error file=door.test.js,line=2,.*non-discriminating/m);
  expect(summary).toMatch(/## livegate refusals[^]*door.js:2[^]*--revert[^]*needs a key/);
  expect((await runAction(project.root, { base: "main" })).summary).not.toContain("refusals");
});
