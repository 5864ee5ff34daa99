import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { text } from "node:stream/consumers";
import { CHECKOUT } from "./project.js";

export const BIN = path.join(CHECKOUT, "dist/bundle/bin.js");

export async function run(cwd: string, command: string, args: string[], env = {}) {
  const child = spawn(command, args, {
    cwd,
    env: { ...process.env, NO_COLOR: "1", FORCE_COLOR: undefined, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { status, stdout, stderr, json: () => JSON.parse(stdout) };
}

/** Runs the built command in a folder. */
export function livegate(cwd: string, ...args: string[]) {
  return run(cwd, process.execPath, [BIN, ...args]);
}
