// The projects that this ESLint process has met, kept fresh without slowing a long run down.
import fs from "node:fs";
import path from "node:path";
import type { Registry } from "#model/registry";
import { Project } from "#model/registry/project";
import { realPath } from "#sources/find-root";
import { remember } from "#support/collections";
import { InputError } from "#support/errors";
import { FRESH_MS, locate } from "./locate.js";

/** A run through many files spends about a fiftieth of its time on looking again. */
const REST_PER_LOOK = 50;
const MAX_REST_MS = 10_000;

interface Opened {
  target?: { registry: Registry; file: string };
  problem?: string;
}

class WatchedProject {
  readonly project: Project;
  #lookedAt: number | undefined;
  #restMs = FRESH_MS;

  constructor(root: string) {
    this.project = new Project(root);
  }

  /** A file that is linted again is being worked on, so it never waits longer than a moment. */
  catchUp(isRepeat: boolean, file?: string): void {
    const [before, now] = [this.#lookedAt, Date.now()];
    const isFresh = before !== undefined && now - before < (isRepeat ? FRESH_MS : this.#restMs);
    if (isFresh && (file === undefined || !this.#isNew(file, before))) return;
    this.project.refresh();
    this.#lookedAt = now;
    // An editor is ended by a signal, and never reaches the save on exit.
    if (before === undefined) this.project.save();
    else this.#restMs = Math.min(FRESH_MS + (Date.now() - now) * REST_PER_LOOK, MAX_REST_MS);
  }

  #isNew(file: string, since: number): boolean {
    if (this.project.registry.has(file)) return false;
    const stats = fs.statSync(path.join(this.project.root, file), { throwIfNoEntry: false });
    // File times come from a coarser clock than ours.
    return stats !== undefined && stats.ctimeMs >= since - 50;
  }
}

const projects = new Map<string, WatchedProject>();
const linted = new Set<string>();
const lintedRoots = new Set<string>();
let rootListener: ((root: string) => void) | undefined;

/** Tells of each project in which a file has been linted, and of each new one from now on. */
export function onEachRoot(listener: (root: string) => void): void {
  rootListener = listener;
  lintedRoots.forEach(listener);
}

function watched(root: string): WatchedProject {
  if (projects.size === 0) {
    process.once("exit", () => {
      for (const { project } of projects.values()) project.save();
    });
  }
  return remember(projects, root, () => new WatchedProject(root));
}

export function freshProject(root: string): Project {
  const held = watched(root);
  held.catchUp(true);
  return held.project;
}

/** The registry in which a file has the text that ESLint holds. */
export function openFile(
  absolute: string,
  text: string,
  { cwd, root: given }: { cwd: string; root?: string },
): Opened {
  const isRepeat = linted.has(absolute);
  linted.add(absolute);
  const named = locate(absolute, cwd, given);
  const isKnown =
    named.file !== undefined && projects.get(named.root)?.project.registry.has(named.file);
  // Any other may be a link.
  const { root, file, problem } = isKnown ? named : locate(realPath(absolute), cwd, given);
  if (file === undefined) return { problem };
  if (!lintedRoots.has(root)) rootListener?.(root);
  lintedRoots.add(root);
  const held = watched(root);
  held.catchUp(isRepeat, file);
  try {
    const registry = held.project.withTexts(new Map([[file, text]]));
    if (held.project.configError) throw held.project.configError;
    return registry.has(file) ? { target: { registry, file } } : {};
  } catch (error) {
    if (error instanceof InputError) return { problem: error.message };
    throw error;
  }
}

export function rootSetting(settings: unknown): string | undefined {
  const { root } = (settings ?? {}) as { root?: unknown };
  return typeof root === "string" ? root : undefined;
}
