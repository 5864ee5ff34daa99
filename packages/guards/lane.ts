// Checks guards one after another in its own copy of the project, keeping their runner warm.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Variant } from "#languages/guards/types";
import type { Registry } from "#model/registry";
import { realPath } from "#sources/find-root";
import { InputError } from "#support/errors";
import { lazy } from "#support/lazy";
import { folderOf, foldersUpFrom } from "#support/paths";
import { GUARD_ADAPTERS } from "#tools/guard-run/adapters";
import type { GuardRunner } from "#tools/guard-run/runners";
import type { RunnerSession, Setup } from "#tools/guard-run/types";
import { changesIn } from "./change.js";
import type { Inventory } from "./copy/inventory.js";
import { ProjectCopy } from "./copy/project-copy.js";
import type { RunnableGuard } from "./guard.js";
import { type Allowance, judge } from "./judge.js";
import { type Observation, observe, ofType } from "./observation.js";
import { pytestSetup } from "./pytest-setup.js";
import { maskerOf, valuesInEnvFiles } from "./secrets.js";
import { setupsFor } from "./setups.js";
import { sharedSuiteFault } from "./shared-suite.js";
import type { Supervisor } from "./supervisor.js";
import type { Judgement } from "./types.js";

const UNLIMITED: Allowance = { milliseconds: Infinity, timed: false };

/** The command's time ran out, which says nothing about the run that it cut short. */
export class OutOfTime extends Error {
  constructor(readonly log: string) {
    super("out of time");
  }
}

interface LaneSettings {
  registry: Registry;
  inventory: Inventory;
  supervisor: Supervisor;
  runner: GuardRunner | undefined;
  python: string | undefined;
  /** On the clock of `performance.now()`. */
  deadline: number;
}

export class Lane {
  #open: { key: string; session: RunnerSession; judged: Judgement[] } | undefined;
  /** The setup that took each test file. */
  readonly #takenBy = new Map<string, Setup>();
  /** The values of all the variables that its runs were given. */
  readonly #given = new Set<string>();
  readonly #copy = lazy(
    () => new ProjectCopy(this.settings.inventory, this.settings.supervisor.folder()),
  );

  constructor(private readonly settings: LaneSettings) {}

  /** A judgement is final only after `close`, since its runner may yet end badly. */
  async check(given: RunnableGuard): Promise<Judgement> {
    const { session, subject, baseline } = await this.#baseline(given);
    const { registry } = this.settings;
    const { file, target, variants, required, selection } = subject;
    const changeOf = changesIn(registry, target.tree);
    const trial = {
      required,
      variants: variants.map((it) => ({ ...it, change: changeOf(it.edit) })),
      testName: selection === "declared" ? undefined : selection.name,
      run: (variant: Variant | undefined, allowance: Allowance) => {
        const run = (): Promise<Observation> => this.#run(session, subject, variant, allowance);
        return variant ? this.#copy().undoing(run) : run();
      },
    };
    const judgement = await judge(trial, baseline);
    if (baseline.selected.length === 0 && selection === "declared")
      judgement.reason = sharedSuiteFault(registry, file) ?? judgement.reason;
    this.#open?.judged.push(judgement);
    return judgement;
  }

  async close(): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    const end = await open?.session.close(this.settings.deadline);
    if (!open || !end) return;
    const reason = `The runner ${end.fault} after its results, so they cannot be trusted.`;
    for (const judgement of open.judged.filter(({ verdict }) => verdict !== "error")) {
      Object.assign(judgement, { verdict: "error", reason, log: this.#masker()(end.log) });
    }
  }

  async #baseline(
    subject: RunnableGuard,
    setups = this.#setupsFor(subject),
  ): Promise<{ session: RunnerSession; subject: RunnableGuard; baseline: Observation }> {
    const [setup, ...others] = setups;
    if (!setup) throw new InputError("no runner takes it");
    const { root } = this.settings.registry;
    const folders = foldersUpFrom(folderOf(subject.file)).map((it) => path.join(root, it));
    for (const value of valuesInEnvFiles(folders)) this.#given.add(value);
    const session = await this.#sessionFor(setup, path.join(root, subject.file));
    const baseline = await this.#run(session, subject, undefined, UNLIMITED);
    if (baseline.outcome.kind === "not-included" && others.length > 0) {
      return this.#baseline(subject, others);
    }
    this.#takenBy.set(subject.file, setup);
    const names = [...new Set(baseline.selected)];
    const { selection } = subject;
    if (selection === "declared" || selection.exact || names.length < 2) {
      return { session, subject, baseline };
    }
    if (names.includes(selection.name)) {
      return this.#baseline({ ...subject, selection: { ...selection, exact: true } }, [setup]);
    }
    const listed = this.#masker()(names.map((name) => `"${name}"`).join(", "));
    throw new InputError(`several tests end in that name (${listed}); give the whole of one`);
  }

  #setupsFor({ file }: RunnableGuard): Setup[] {
    const { registry, runner, python } = this.settings;
    const known = this.#takenBy.get(file);
    if (known) return [known];
    return registry.hasMark(file, "python")
      ? [pytestSetup(registry, file, python)]
      : setupsFor(registry, file, runner);
  }

  async #sessionFor(setup: Setup, testFile: string): Promise<RunnerSession> {
    const key = JSON.stringify(setup);
    if (this.#open?.key !== key) {
      await this.close();
      const moved = this.#inCopy(setup);
      const session = GUARD_ADAPTERS[setup.runner].open(moved, this.settings.supervisor);
      fs.mkdirSync(moved.folder, { recursive: true });
      session.warmUp?.(setup.folder, testFile);
      this.#open = { key, session, judged: [] };
    }
    this.#copy().fill();
    return this.#open.session;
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

  /** For what a runner printed. Paths in the project are given from its root, as in all reports. */
  #masker(): (text: string) => string {
    const { root } = this.settings.registry;
    const mask = lazy(() => maskerOf(this.#given));
    const folders = [this.#copy().pathOf(root), root].flatMap((folder) => [
      `${pathToFileURL(folder).href}/`,
      folder + path.sep,
    ]);
    return (text) => mask()(folders.reduce((rest, folder) => rest.replaceAll(folder, ""), text));
  }

  async #run(
    session: RunnerSession,
    { file, target, selection, texts }: RunnableGuard,
    variant: Variant | undefined,
    { milliseconds, timed }: Allowance,
  ): Promise<Observation> {
    const { registry, supervisor, deadline } = this.settings;
    if (performance.now() >= deadline) throw new OutOfTime("");
    const changed = texts(variant);
    if (!changed) throw new InputError(`${variant?.id ?? "the edit"} leaves no function there`);
    const copy = this.#copy();
    const testFile = existingPath(copy.pathOf(registry.root), file);
    const targetFile = existingPath(copy.pathOf(registry.root), target.tree.file);
    const sources = {
      ...(changed.test !== undefined && { [testFile]: changed.test }),
      [targetFile]: changed.text,
    };
    const { scratch } = supervisor;
    const journal = supervisor.journal();
    const plan = { testFile, targetFile, sources, selection, timed, journal, scratch };
    const folders = { from: copy.top, to: copy.pathOf(copy.top) };
    const ending = await session.run(
      { ...plan, probes: changed.probes, copy: folders },
      { milliseconds, deadline },
    );
    const entries = supervisor.settle(journal);
    for (const value of ofType(entries, "given").flatMap(({ values }) => values))
      this.#given.add(value);
    const observation = observe(entries, ending, changed.token, this.#masker());
    // A timer may fire a moment early.
    if (ending.late && performance.now() + 10 >= deadline) throw new OutOfTime(observation.log);
    return observation;
  }
}

function existingPath(root: string, file: string): string {
  try {
    return fs.realpathSync(path.join(root, file));
  } catch {
    throw new InputError(`${file} is gone, or guards.exclude leaves it out`);
  }
}
