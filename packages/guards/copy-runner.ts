// Makes runs, one after another, in its own copy of the project, and keeps their runner warm.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Registry } from "#model/registry";
import { realPath } from "#sources/find-root";
import { InputError } from "#support/errors";
import { lazy } from "#support/lazy";
import { folderOf, foldersUpFrom } from "#support/paths";
import { GUARD_ADAPTERS } from "#tools/guard-run/adapters";
import type { JournalEntry, Plan } from "#tools/guard-run/protocol";
import type { GuardRunner } from "#tools/guard-run/runners";
import type { Ending, Limits, RunnerSession, Setup } from "#tools/guard-run/types";
import type { Inventory } from "./copy/inventory.js";
import { ProjectCopy } from "./copy/project-copy.js";
import { ofType } from "./observation.js";
import { pytestSetup } from "./pytest-setup.js";
import { maskerOf, valuesInEnvFiles } from "./secrets.js";
import { setupsFor } from "./setups.js";
import type { Supervisor } from "./supervisor.js";

/** The command's time ran out, which says nothing about the run that it cut short. */
export class OutOfTime extends Error {
  constructor(readonly log: string) {
    super("out of time");
  }
}

/** What the user may say of any command that runs tests. */
export interface RunOptions {
  runner?: GuardRunner;
  /** The interpreter for pytest. */
  python?: string;
  /** For the whole command. */
  seconds: number;
}

export interface RunSettings extends Omit<RunOptions, "seconds"> {
  registry: Registry;
  inventory: Inventory;
  supervisor: Supervisor;
  /** On the clock of `performance.now()`. */
  deadline: number;
}

export class CopyRunner {
  #open: { key: string; session: RunnerSession } | undefined;
  /** The values of all the variables that its runs were given. */
  readonly #given = new Set<string>();
  readonly #copy = lazy(
    () => new ProjectCopy(this.settings.inventory, this.settings.supervisor.folder()),
  );

  /** `onClose` is told if a runner that stayed warm ended badly, which puts its results in doubt. */
  constructor(
    readonly settings: RunSettings,
    private readonly onClose: (doubt?: { reason: string; log: string }) => void,
  ) {}

  /** Those that may run a test file, likeliest first. */
  setupsFor(file: string): Setup[] {
    const { registry, runner, python } = this.settings;
    return registry.hasMark(file, "python")
      ? [pytestSetup(registry, file, python)]
      : setupsFor(registry, file, runner);
  }

  /** Makes this the setup of the runs that follow. */
  async use(setup: Setup, files: readonly string[]): Promise<void> {
    const { registry, supervisor } = this.settings;
    const inRoot = (place: string): string => path.join(registry.root, place);
    const folders = new Set(files.flatMap((file) => foldersUpFrom(folderOf(file))));
    for (const value of valuesInEnvFiles([...folders].map(inRoot))) this.#given.add(value);
    const key = JSON.stringify(setup);
    if (this.#open?.key !== key) {
      await this.close();
      const moved = this.#inCopy(setup);
      const session = GUARD_ADAPTERS[setup.runner].open(moved, supervisor);
      fs.mkdirSync(moved.folder, { recursive: true });
      session.warmUp?.(setup.folder, inRoot(files[0] ?? ""));
      this.#open = { key, session };
    }
    this.#copy().fill();
  }

  /** Where one of the project's files is in the copy. */
  pathOf(file: string): string {
    try {
      return fs.realpathSync(path.join(this.#copy().pathOf(this.settings.registry.root), file));
    } catch {
      throw new InputError(`${file} is gone, or guards.exclude leaves it out`);
    }
  }

  async run(
    plan: Omit<Plan, "copy" | "scratch">,
    limits: Omit<Limits, "deadline">,
  ): Promise<{ entries: JournalEntry[]; ending: Ending }> {
    const { supervisor, deadline } = this.settings;
    if (!this.#open) throw new Error("No setup is in use.");
    if (performance.now() >= deadline) throw new OutOfTime("");
    const { top } = this.#copy();
    const copy = { from: top, to: this.#copy().pathOf(top) };
    const ending = await this.#open.session.run(
      { ...plan, copy, scratch: supervisor.scratch },
      { ...limits, deadline },
    );
    const entries = supervisor.settle(plan.journal);
    for (const value of ofType(entries, "given").flatMap(({ values }) => values))
      this.#given.add(value);
    // A timer may fire a moment early.
    if (ending.late && performance.now() + 10 >= deadline)
      throw new OutOfTime(this.masker()(ending.log));
    return { entries, ending };
  }

  /** For a run of changed code, whose damage must decide no later one. */
  undoing<T>(run: () => Promise<T>): Promise<T> {
    return this.#copy().undoing(run);
  }

  /** For what a runner printed. Paths in the project are given from its root, as in all reports. */
  masker(): (text: string) => string {
    const { root } = this.settings.registry;
    const mask = lazy(() => maskerOf(this.#given));
    const folders = [this.#copy().pathOf(root), root].flatMap((folder) => [
      `${pathToFileURL(folder).href}/`,
      folder + path.sep,
    ]);
    return (text) => mask()(folders.reduce((rest, folder) => rest.replaceAll(folder, ""), text));
  }

  async close(): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    const end = await open?.session.close(this.settings.deadline);
    this.onClose(
      end && {
        reason: `The runner ${end.fault} after its results, so they cannot be trusted.`,
        log: this.masker()(end.log),
      },
    );
  }

  #inCopy({ folder, env, args, ...rest }: Setup): Setup {
    const copy = this.#copy();
    const variables = Object.entries({ ...process.env, PWD: folder, ...env });
    for (const [, value] of variables) this.#given.add(value);
    return {
      ...rest,
      folder: copy.pathOf(realPath(folder)),
      env: Object.fromEntries(variables.map(([name, value]) => [name, copy.redirect(value)])),
      args: args.map((word) => copy.redirect(word)),
    };
  }
}

export function outOfTimeReason({ seconds }: RunOptions): string {
  return `The command's --timeout of ${seconds} s passed before it was checked.`;
}
