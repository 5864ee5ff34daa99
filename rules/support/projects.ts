// The projects that this ESLint process has met, kept fresh without slowing a long run down.
import fs from "node:fs";
import path from "node:path";
import type { Check, Finding } from "#checks/types";
import type { Registry } from "#model/registry";
import { Project } from "#model/registry/project";
import { problemOf } from "#model/unchecked";
import { realPath } from "#sources/find-root";
import { remember } from "#support/collections";
import { InputError } from "#support/errors";
import { KnownFindings } from "./known-findings.js";
import { forgetPlaces, FRESH_MS, locate } from "./locate.js";

/** A run through slow files spends about a fiftieth of its time on looking again. */
const REST_PER_LOOK = 50;
const MAX_REST_MS = 10_000;

/** A file of a project, with the text that ESLint holds. */
export interface Linting {
  registry: Registry;
  file: string;
  /** The check's findings in this file, which an earlier run may have left. */
  ask: <Found extends Finding>(check: Check<Found>) => readonly Found[];
}

/**
 * - `again`: the file has been linted before, so someone is working on it.
 * - `next`: it follows another at once, in a run that is judged by the project as it found it.
 * - `first`: it comes after a pause.
 */
type Occasion = "again" | "next" | "first";

interface Opened {
  target?: Linting;
  /** Why the file cannot be checked. */
  problem?: string;
}

export class WatchedProject {
  readonly project: Project;
  #lookedAt: number | undefined;
  #restMs = FRESH_MS;
  #known: KnownFindings | undefined;

  constructor(root: string) {
    this.project = new Project(root);
  }

  /** What is known of the files as they are saved. */
  get known(): KnownFindings {
    if (this.#known?.registry !== this.project.registry)
      this.#known = new KnownFindings(this.project);
    return this.#known;
  }

  save(): void {
    this.#known?.save();
    this.project.save();
  }

  catchUp(occasion: Occasion, file?: string): void {
    const [before, now] = [this.#lookedAt, Date.now()];
    const freshMs = { again: FRESH_MS, next: Infinity, first: this.#restMs }[occasion];
    const isFresh = before !== undefined && now - before < freshMs;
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
let lintedAt = 0;
let rootListener: ((root: string) => void) | undefined;

/** Tells of each project in which a file has been linted, and of each new one from now on. */
export function onEachRoot(listener: (root: string) => void): void {
  rootListener = listener;
  lintedRoots.forEach(listener);
}

function watched(root: string): WatchedProject {
  if (projects.size === 0) {
    process.once("exit", () => {
      for (const each of projects.values()) each.save();
    });
  }
  return remember(projects, root, () => new WatchedProject(root));
}

export function freshProject(root: string): WatchedProject {
  const held = watched(root);
  held.catchUp("again");
  return held;
}

/** The registry in which a file has the text that ESLint holds. */
export function openFile(
  absolute: string,
  text: string,
  { cwd, root: given }: { cwd: string; root?: string },
): Opened {
  const isInRun = Date.now() - lintedAt < FRESH_MS;
  const occasion = linted.has(absolute) ? "again" : isInRun ? "next" : "first";
  linted.add(absolute);
  if (occasion !== "next") forgetPlaces();
  const named = locate(absolute, cwd, given);
  const isKnown =
    named.file !== undefined && projects.get(named.root)?.project.registry.has(named.file);
  // Any other may be a link.
  const { root, file, problem } = isKnown ? named : locate(realPath(absolute), cwd, given);
  if (file === undefined) return { problem };
  if (!lintedRoots.has(root)) rootListener?.(root);
  lintedRoots.add(root);
  const held = watched(root);
  held.catchUp(occasion, file);
  lintedAt = Date.now();
  try {
    const registry = held.project.withTexts(new Map([[file, text]]));
    if (held.project.configError) throw held.project.configError;
    if (!registry.has(file)) return {};
    const known = registry === registry.saved ? held.known : undefined;
    const target: Linting = {
      registry,
      file,
      ask: (check) => known?.findingsOf(check, file) ?? check(registry, file),
    };
    return { target, problem: known ? known.problemOf(file) : problemOf(registry, file) };
  } catch (error) {
    if (error instanceof InputError) return { problem: error.message };
    throw error;
  }
}

export function rootSetting(settings: unknown): string | undefined {
  const { root } = (settings ?? {}) as { root?: unknown };
  return typeof root === "string" ? root : undefined;
}
