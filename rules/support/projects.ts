// The projects that this ESLint process has met, kept fresh without slowing a long run down.
import fs from "node:fs";
import path from "node:path";
import { realPath } from "#registry/find-root";
import { Project } from "#registry/project";
import type { Registry } from "#registry/types";
import { remember } from "#support/collections";
import { InputError } from "#support/errors";
import { Age } from "./age.js";
import { locate } from "./locate.js";

const FRESH_MS = 1000;
/** While ESLint goes through new files without a pause, looking at the disk takes this share. */
const BATCH_SHARE = 1 / 400;

export interface Opened {
  target?: { registry: Registry; file: string };
  problem?: string;
}

class WatchedProject {
  readonly project: Project;
  readonly #linted = new Set<string>();
  #age: Age | undefined;
  #refreshCost = 0;

  constructor(root: string) {
    this.project = new Project(root);
  }

  /** Refreshes if it is due. With no file, the caller is no batch. */
  catchUp(file?: string): void {
    const before = this.#age;
    if (!before || this.#isDue(before, file) || (file !== undefined && this.#isNew(before, file))) {
      const age = new Age();
      this.project.refresh();
      [this.#age, this.#refreshCost] = [age, age.ms];
      // An editor is ended by a signal, and never reaches the save on exit.
      if (!before) this.project.save();
    }
    if (file !== undefined) this.#linted.add(file);
  }

  #isDue({ ms, idleMs }: Age, file: string | undefined): boolean {
    const isBatch = file !== undefined && !this.#linted.has(file) && idleMs < FRESH_MS;
    return ms >= FRESH_MS && (!isBatch || ms * BATCH_SHARE >= this.#refreshCost);
  }

  #isNew({ startedAt }: Age, file: string): boolean {
    if (this.project.registry.has(file)) return false;
    const stats = fs.statSync(path.join(this.project.root, file), { throwIfNoEntry: false });
    // File times come from a coarser clock than ours.
    return stats !== undefined && stats.ctimeMs >= startedAt - 50;
  }
}

const projects = new Map<string, WatchedProject>();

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
  held.catchUp();
  return held.project;
}

/** The registry in which a file has the text that ESLint holds. */
export function openFile(
  absolute: string,
  text: string,
  { cwd, root: given }: { cwd: string; root?: string },
): Opened {
  const named = locate(absolute, cwd, given);
  const isKnown =
    named.file !== undefined && projects.get(named.root)?.project.registry.has(named.file);
  // Any other may be a link.
  const { root, file, problem } = isKnown ? named : locate(realPath(absolute), cwd, given);
  if (file === undefined) return { problem };
  const held = watched(root);
  held.catchUp(file);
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
