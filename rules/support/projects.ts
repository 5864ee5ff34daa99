// The projects that this ESLint process has met, kept fresh without slowing a long run down.
import fs from "node:fs";
import path from "node:path";
import type { Registry } from "#model/registry";
import { Project } from "#model/registry/project";
import { realPath } from "#sources/find-root";
import { remember } from "#support/collections";
import { InputError } from "#support/errors";
import { Age } from "./age.js";
import { forgetStaleFolders, locate } from "./locate.js";

export interface Opened {
  target?: { registry: Registry; file: string };
  problem?: string;
}

class WatchedProject {
  readonly project: Project;
  #age: Age | undefined;

  constructor(root: string) {
    this.project = new Project(root);
  }

  catchUp(isRepeat: boolean, file?: string): void {
    const before = this.#age;
    if (before && !before.isStale(isRepeat) && (file === undefined || !this.#isNew(before, file)))
      return;
    const age = new Age();
    this.project.refresh();
    this.#age = age;
    // An editor is ended by a signal, and never reaches the save on exit.
    if (!before) this.project.save();
  }

  #isNew({ startedAt }: Age, file: string): boolean {
    if (this.project.registry.has(file)) return false;
    const stats = fs.statSync(path.join(this.project.root, file), { throwIfNoEntry: false });
    // File times come from a coarser clock than ours.
    return stats !== undefined && stats.ctimeMs >= startedAt - 50;
  }
}

const projects = new Map<string, WatchedProject>();
const linted = new Set<string>();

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
  forgetStaleFolders(isRepeat);
  const named = locate(absolute, cwd, given);
  const isKnown =
    named.file !== undefined && projects.get(named.root)?.project.registry.has(named.file);
  // Any other may be a link.
  const { root, file, problem } = isKnown ? named : locate(realPath(absolute), cwd, given);
  if (file === undefined) return { problem };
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
