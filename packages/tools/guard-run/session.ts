import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs, type ParseArgsConfig } from "node:util";
import { InputError } from "#support/errors";
import { packageFile } from "#support/product";
import { NO_TIMEOUT, type Plan } from "./protocol.js";
import type { Launcher, RunnerCommand, RunnerSession } from "./types.js";

/** A module of ours for another process to load, by its path in `packages`. */
export function childModule(name: string, extension = "js"): string {
  return fileURLToPath(packageFile(`dist/packages/${name}.${extension}`));
}

/** The project's own copy of a package, as seen from a file or a folder's `package.json`. */
export function installed(name: string, from: string): string | undefined {
  try {
    return createRequire(from).resolve(name);
  } catch {
    return undefined;
  }
}

export function runnerEntry(name: string, folder: string, [testFile = folder]: string[]): string {
  const entry = installed(name, path.join(folder, "package.json")) ?? installed(name, testFile);
  if (entry === undefined) throw new InputError(`${name.split("/")[0] ?? name} is not installed`);
  return entry;
}

/** The known options among a script's words. The rest choose tests or reports, which is our job. */
export function knownOptions(
  args: string[],
  options: NonNullable<ParseArgsConfig["options"]>,
): Record<string, unknown> {
  const { values } = parseArgs({ args, options, strict: false });
  return Object.fromEntries(Object.entries(values).filter(([name]) => name in options));
}

/** A session that starts a process for each run, so that no state at all is carried over. */
export function coldSession(
  launcher: Launcher,
  launch: (plan: Plan, planFile: string) => RunnerCommand,
): RunnerSession {
  const planFile = path.join(launcher.folder(), "plan.json");
  return {
    async run(plan, { milliseconds, deadline, stalled }) {
      fs.writeFileSync(planFile, JSON.stringify(plan));
      const start = performance.now();
      const child = launcher.start(launch(plan, planFile));
      const exit = await within(Math.min(milliseconds, deadline - start), child.exited, stalled);
      if (exit === "late") await child.kill();
      const ending = { milliseconds: performance.now() - start, log: child.takeLog() };
      return exit === "late" ? { ...ending, late: true } : { ...ending, late: false, exit };
    },
    close: () => Promise.resolve(undefined),
  };
}

/** The promise's value, or `"late"` after that many milliseconds. */
export async function within<T>(
  milliseconds: number,
  promise: Promise<T>,
  sooner?: Promise<"late">,
): Promise<T | "late"> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<"late">((resolve) => {
    timer = setTimeout(resolve, Math.min(Math.max(milliseconds, 0), NO_TIMEOUT), "late");
  });
  try {
    return await Promise.race([promise, late, sooner ?? late]);
  } finally {
    clearTimeout(timer);
  }
}
