// The cache is disposable: whatever goes wrong with it, the files are simply read again.
import { isAscii } from "node:buffer";
import { hash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { removeLeftovers, writeAtomically } from "#support/disk";
import { lazy } from "#support/lazy";
import { packageFile, VERSION } from "#support/product";

/** A younger temporary file may be another run's. */
const ABANDONED_AFTER_MS = 60_000;

export function cacheFileOf(root: string): string {
  const modules = path.join(root, "node_modules");
  return fs.existsSync(modules)
    ? path.join(modules, ".cache", "livegate", "facts")
    : path.join(userCacheFolder(), "livegate", hash("sha1", root).slice(0, 20));
}

export function loadCache<Entry>(root: string): Map<string, Entry> {
  return new Map(load(cacheFileOf(root)) as [string, Entry][] | undefined);
}

export function saveCache(root: string, entries: Iterable<[string, unknown]>): void {
  save(cacheFileOf(root), [...entries]);
}

/** The last answer that was saved, if it was to this question. */
export function loadAnswer(root: string, topic: string, question: string): unknown {
  const [asked, answer] = (load(`${cacheFileOf(root)}-${topic}`) ?? []) as unknown[];
  return asked === question ? answer : undefined;
}

export function saveAnswer(root: string, topic: string, question: string, answer: unknown): void {
  save(`${cacheFileOf(root)}-${topic}`, [question, answer]);
}

function load(file: string): unknown {
  try {
    const content = fs.readFileSync(file);
    const bodyStart = content.indexOf("\n") + 1;
    const body = content.subarray(bodyStart);
    if (content.toString("utf8", 0, bodyStart) !== headerOf(body)) return undefined;
    return JSON.parse(body.toString(isAscii(body) ? "latin1" : "utf8"));
  } catch {
    return undefined;
  }
}

function save(file: string, value: unknown): void {
  try {
    const body = Buffer.from(JSON.stringify(value));
    fs.mkdirSync(path.dirname(file), { recursive: true });
    writeAtomically(file, Buffer.concat([Buffer.from(headerOf(body)), body]));
    removeLeftovers(file, ABANDONED_AFTER_MS);
  } catch {
    // A read-only checkout is checked all the same.
  }
}

/** Ties the body to the code that wrote it, and shows any damage to it. */
function headerOf(body: Buffer): string {
  return `livegate ${VERSION} ${buildDigest()} ${hash("sha1", body)}\n`;
}

/** Two installs from git can share a version and still differ. */
const buildDigest = lazy(() => fs.readFileSync(packageFile("dist/build.sha1"), "utf8"));

function userCacheFolder(): string {
  const { XDG_CACHE_HOME: xdg, LOCALAPPDATA: local } = process.env;
  if (xdg) return xdg;
  if (process.platform === "win32" && local) return local;
  return path.join(os.homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache");
}
