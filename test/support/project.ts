import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";

export const CHECKOUT = path.resolve(import.meta.dirname, "../..");

/** The Vitest that projects get. CI runs the guards' tests on each major version. */
export const VITEST = process.env.GUARDED_VITEST ?? path.join(CHECKOUT, "node_modules/vitest");

export type Files = Record<string, string | Uint8Array>;

/** Splits one string into files at lines of the form `-- path --`, removing their indent. */
export function splitFiles(fixture: string): Record<string, string> {
  const indent = /^( *)-- /m.exec(fixture)?.[1] ?? "";
  const text = fixture.replaceAll(new RegExp(`^${indent}`, "gm"), "").replace(/ +$/, "");
  const [, ...parts] = text.split(/^-- (.+) --\n/m);
  const files = {};
  for (let index = 0; index < parts.length; index += 2) files[parts[index]] = parts[index + 1];
  return files;
}

export function writeFiles(root: string, files: Files | string) {
  for (const [name, content] of Object.entries(
    typeof files === "string" ? splitFiles(files) : files,
  )) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), content);
  }
}

/**
 * Writes a project into a folder that lasts until the test ends. `link` names packages to put in
 * its `node_modules`; `eslint-plugin-livegate` is this checkout.
 */
export function createProject(
  files: Files | string,
  { git = false, link = [] }: { git?: boolean; link?: string[] } = {},
) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "livegate-")));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true }));
  writeFiles(root, files);
  // With this folder present, the cache stays inside the project.
  fs.mkdirSync(path.join(root, "node_modules"), { recursive: true });
  for (const name of link) {
    const elsewhere = { "eslint-plugin-livegate": CHECKOUT, vitest: VITEST };
    const target = elsewhere[name] ?? path.join(CHECKOUT, "node_modules", name);
    const place = path.join(root, "node_modules", name);
    fs.mkdirSync(path.dirname(place), { recursive: true });
    fs.symlinkSync(target, place, "junction");
  }
  if (git) execFileSync("git", ["init", "--quiet"], { cwd: root });
  return {
    root,
    path: (file: string) => path.join(root, file),
    read: (file: string) => fs.readFileSync(path.join(root, file), "utf8"),
    write: (more: Files | string) => writeFiles(root, more),
    remove: (file: string) => fs.rmSync(path.join(root, file), { recursive: true }),
  };
}
