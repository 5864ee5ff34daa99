import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { lazy } from "#support/lazy";
import { BIN, run } from "../support/cli.js";
import { createProject, splitFiles } from "../support/project.js";

export const IMPORT_GUARDS = 'import { guards } from "eslint-plugin-livegate/test";';
export const REQUIRE_GUARDS = 'const { guards } = require("eslint-plugin-livegate/test");';

const AUTHOR = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];

/** A project with livegate and these packages installed. It is an ES package unless it says not. */
export function projectWith(packages: string[], fixture: string, { git = false } = {}) {
  const devDependencies = Object.fromEntries(packages.map((name) => [name, "*"]));
  const files = {
    "package.json": JSON.stringify({ type: "module", devDependencies }),
    ...splitFiles(fixture),
  };
  const project = createProject(files, { git, link: ["eslint-plugin-livegate", ...packages] });
  const changed = () =>
    Object.keys(files).filter(
      (file) => !fs.existsSync(project.path(file)) || project.read(file) !== files[file],
    );
  const runGit = (...args: string[]) =>
    execFileSync("git", [...AUTHOR, ...args], { cwd: project.root, encoding: "utf8" });
  const commit = () => {
    runGit("add", ...Object.keys(files));
    runGit("commit", "--quiet", "--message", "Start");
  };
  return { ...project, changed, git: runGit, commit };
}

export async function checkGuards(project: ReturnType<typeof projectWith>, ...args: string[]) {
  const command = [BIN, "guards", "--format", "json", ...args];
  const ran = await run(project.root, process.execPath, command, { NO_COLOR: undefined });
  if (ran.stdout === "") throw new Error(`No report: ${ran.stderr}`);
  const report = ran.json();
  const guard = (name: string) => {
    const found = report.guards.find(({ test }) => test === name);
    if (!found) throw new Error(`No guard "${name}" in ${ran.stdout}`);
    return found;
  };
  return { ...ran, report, guard, changed: project.changed() };
}

/** One run of the command for several tests, made by the first that asks. */
export function sharedRun(packages: string[], fixture: string) {
  return lazy(() => checkGuards(projectWith(packages, fixture)));
}

const ES_IMPORTS = `import assert from "node:assert"; import fs from "node:fs"; ${IMPORT_GUARDS}`;

/** What the same small project needs under each runner. `load` and `give` import and export a name. */
export const RUNNERS = [
  { name: "Vitest", packages: ["vitest"], script: "vitest run", from: "vitest" },
  { name: "Jest", packages: ["jest"], script: "jest", from: undefined },
  { name: "node:test", packages: [], script: "node --test", from: "node:test" },
].map(({ from, ...runner }) => ({
  ...runner,
  type: from ? "module" : "commonjs",
  head: from
    ? `import { test } from "${from}"; ${ES_IMPORTS}`
    : `const assert = require("node:assert"), fs = require("node:fs"); ${REQUIRE_GUARDS}`,
  load: (name: string, module: string) =>
    from ? `import { ${name} } from "${module}";` : `const { ${name} } = require("${module}");`,
  give: (name: string) => (from ? `export { ${name} };` : `module.exports = { ${name} };`),
  here: from ? 'new URL(".", import.meta.url).pathname' : "__dirname",
}));

export function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
  } catch {
    return false;
  }
  // In a container, nothing may be there to collect a dead orphan.
  return !isZombie(pid);
}

function isZombie(pid: number) {
  try {
    return /\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return process.platform === "linux";
  }
}
