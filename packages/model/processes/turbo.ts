// Turborepo: the tasks that a task brings with it, and the variables that reach them.
import type { Place } from "#sources/facts";
import { isRecord } from "#support/collections";
import { nameMatcher } from "#support/globs";
import { Lines } from "#support/lines";
import { fileIn, foldersUpFrom } from "#support/paths";
import { jsonAt } from "#tools/json-files";
import { isHostFact } from "#tools/keys";
import type { Package } from "#tools/npm/packages";
import type { Registry } from "../registry.js";
import { type Environment, UNKNOWN } from "./environment.js";

/** What Turborepo always passes on, and the prefixes that it infers from a package's framework. */
const isAlwaysPassed = nameMatcher(
  `GITHUB_* RUNNER_* VERCEL VERCEL_* NEXT_* DOCKER_* BUILDKIT_* COMPOSE_* VSCODE_* PLAYWRIGHT_*
  TURBO_* COREPACK_* LD_* DYLD_* VITE_* PUBLIC_* REACT_APP_* GATSBY_* NUXT_* NITRO_* EXPO_PUBLIC_*
  VUE_APP_* SANITY_STUDIO_* REDWOOD_ENV_*`.split(/\s+/),
);

interface TurboFile {
  file: string;
  settings: unknown;
}

export class Turbo {
  readonly #registry: Registry;
  readonly #root: TurboFile;

  constructor(registry: Registry, root: TurboFile) {
    this.#registry = registry;
    this.#root = root;
  }

  /** The configuration that governs a folder: the topmost, since packages have their own. */
  static around(registry: Registry, folder: string): Turbo | undefined {
    const root = foldersUpFrom(folder)
      .map((each) => turboFileIn(registry, each))
      .findLast((each) => each !== undefined);
    return root && new Turbo(registry, root);
  }

  hasRootTask(task: string): boolean {
    return field(tasksOf(this.#root), `//#${task}`) !== undefined;
  }

  /** As written: `build`, `^build` or `package#build`. */
  dependenciesOf(task: string, owner: Package): string[] {
    return this.#definitions(task, owner).flatMap((each) => strings(field(each, "dependsOn")));
  }

  /** The environment that a task gets. `mode` is the command's `--env-mode`. */
  filter(base: Environment, task: string, owner: Package, mode?: string): Environment {
    const { settings, file } = this.#root;
    // Version 1, which says `pipeline`, is loose by default.
    const byDefault = field(settings, "tasks") === undefined ? "loose" : "strict";
    const isOverridden = base("TURBO_ENV_MODE").some(({ state }) => state !== "unset");
    if (isOverridden || (mode ?? field(settings, "envMode") ?? byDefault) !== "strict") return base;
    return (key) => {
      const supplies = base(key);
      if (supplies.every(({ state }) => state === "unset")) return supplies;
      if (isAlwaysPassed(key) || this.#lists(key, task, owner)) return supplies;
      if (isHostFact(key)) return key === "CI" ? supplies : UNKNOWN;
      const text = this.#registry.saved.text(file) ?? "";
      const start = Math.max(0, text.indexOf(`"${task}"`));
      const at: Place = { file, ...new Lines(text).span(start, start + task.length + 2) };
      return [{ state: "removed", at }];
    };
  }

  #lists(key: string, task: string, owner: Package): boolean {
    const lists = [
      field(this.#root.settings, "globalEnv"),
      field(this.#root.settings, "globalPassThroughEnv"),
      ...this.#definitions(task, owner).flatMap((each) => [
        field(each, "env"),
        field(each, "passThroughEnv"),
      ]),
    ];
    return lists.map(strings).some((patterns) => {
      const refused = patterns.filter((each) => each.startsWith("!")).map((each) => each.slice(1));
      return nameMatcher(patterns)(key) && !nameMatcher(refused)(key);
    });
  }

  #definitions(task: string, owner: Package): unknown[] {
    const own = turboFileIn(this.#registry, owner.folder);
    const tasks = tasksOf(this.#root);
    const name = own?.file === this.#root.file ? "//" : (owner.name ?? "");
    return [
      field(tasks, `${name}#${task}`) ?? field(tasks, task),
      own && field(tasksOf(own), task),
    ];
  }
}

function turboFileIn(registry: Registry, folder: string): TurboFile | undefined {
  const file = ["turbo.json", "turbo.jsonc"]
    .map((name) => fileIn(folder, name))
    .find((each) => registry.has(each));
  return file === undefined ? undefined : { file, settings: jsonAt(registry, file) };
}

function tasksOf({ settings }: TurboFile): unknown {
  return field(settings, "tasks") ?? field(settings, "pipeline");
}

function field(owner: unknown, name: string): unknown {
  return isRecord(owner) && Object.hasOwn(owner, name) ? owner[name] : undefined;
}

function strings(list: unknown): string[] {
  return Array.isArray(list) ? list.filter((item) => typeof item === "string") : [];
}
