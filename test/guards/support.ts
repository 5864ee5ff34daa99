import fs from "node:fs";
import { lazy } from "#support/lazy";
import { BIN, run } from "../support/cli.js";
import { createProject, splitFiles } from "../support/project.js";

export const IMPORT_GUARDS = 'import { guards } from "eslint-plugin-livegate/test";';
export const REQUIRE_GUARDS = 'const { guards } = require("eslint-plugin-livegate/test");';

/** A project with livegate and these packages installed. It is an ES package unless it says not. */
export function projectWith(packages: string[], fixture: string, { git = false } = {}) {
  const devDependencies = Object.fromEntries(packages.map((name) => [name, "*"]));
  const files = {
    "package.json": JSON.stringify({ type: "module", devDependencies }),
    ...splitFiles(fixture),
  };
  const project = createProject(files, { git, link: ["eslint-plugin-livegate", ...packages] });
  const changed = () => Object.keys(files).filter((file) => project.read(file) !== files[file]);
  return { ...project, changed };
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
