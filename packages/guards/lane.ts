// Checks guards one after another, keeping their runner warm where it can be.
import fs from "node:fs";
import path from "node:path";
import type { GuardRunner } from "#checks/guards/tests";
import type { Variant } from "#checks/guards/variants";
import type { Registry } from "#registry/types";
import { InputError } from "#support/errors";
import { changeOf } from "./change.js";
import type { Subject } from "./guard.js";
import { applyWraps, instrumentBaseline, instrumentVariant } from "./instrument.js";
import { judge } from "./judge.js";
import { type Observation, observe } from "./observation.js";
import { jest } from "./runners/jest.js";
import { node } from "./runners/node.js";
import type { Adapter, Session, Setup } from "./runners/types.js";
import { vitest } from "./runners/vitest.js";
import { setupsFor } from "./setups.js";
import type { Supervisor } from "./supervisor.js";
import type { Judgement } from "./types.js";

const ADAPTERS: Record<GuardRunner, Adapter> = { vitest, jest, node };

export interface LaneSettings {
  registry: Registry;
  supervisor: Supervisor;
  runner: GuardRunner | undefined;
  /** On the clock of `performance.now()`. */
  deadline: number;
}

/** The command's time ran out, which says nothing about the run that it cut short. */
export class OutOfTime extends Error {
  constructor(readonly log: string) {
    super("out of time");
  }
}

export class Lane {
  #open: { key: string; session: Session; judged: Judgement[] } | undefined;
  /** The setup that took each test file. */
  readonly #takenBy = new Map<string, Setup>();

  constructor(private readonly settings: LaneSettings) {}

  /** A judgement is final only after `close`, since its runner may yet end badly. */
  async check(given: Subject): Promise<Judgement> {
    const { session, subject, baseline } = await this.#baseline(given);
    const { target, variants, required, selection } = subject;
    const trial = {
      required,
      variants: variants.map((it) => ({ ...it, change: changeOf(target.tree, it.edit) })),
      testName: selection === "declared" ? undefined : selection.name,
      run: (variant: Variant | undefined, limit: number) =>
        this.#run(session, subject, variant, limit),
    };
    const judgement = await judge(trial, baseline);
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
      Object.assign(judgement, { verdict: "error", reason, log: end.log });
    }
  }

  async #baseline(
    subject: Subject,
    setups = this.#setupsFor(subject),
  ): Promise<{ session: Session; subject: Subject; baseline: Observation }> {
    const [setup, ...others] = setups;
    if (!setup) throw new InputError("no runner takes it");
    const session = await this.#sessionFor(setup);
    const baseline = await this.#run(session, subject, undefined, Infinity);
    if (baseline.outcome.kind === "not-included" && others.length > 0) {
      return this.#baseline(subject, others);
    }
    this.#takenBy.set(subject.tree.file, setup);
    const names = [...new Set(baseline.selected)];
    const { selection } = subject;
    if (selection === "declared" || selection.exact || names.length < 2) {
      return { session, subject, baseline };
    }
    if (names.includes(selection.name)) {
      return this.#baseline({ ...subject, selection: { ...selection, exact: true } }, [setup]);
    }
    const listed = names.map((name) => `"${name}"`).join(", ");
    throw new InputError(`several tests end in that name (${listed}); give the whole of one`);
  }

  #setupsFor({ tree }: Subject): Setup[] {
    const known = this.#takenBy.get(tree.file);
    return known ? [known] : setupsFor(this.settings.registry, tree, this.settings.runner);
  }

  async #sessionFor(setup: Setup): Promise<Session> {
    const key = JSON.stringify(setup);
    if (this.#open?.key !== key) {
      await this.close();
      const session = ADAPTERS[setup.runner](setup, this.settings.supervisor);
      this.#open = { key, session, judged: [] };
    }
    return this.#open.session;
  }

  async #run(
    session: Session,
    { tree, target, variants, selection, wraps }: Subject,
    variant: Variant | undefined,
    milliseconds: number,
  ): Promise<Observation> {
    const { registry, supervisor, deadline } = this.settings;
    if (performance.now() >= deadline) throw new OutOfTime("");
    const shared = tree.file === target.tree.file ? wraps : [];
    const changed = variant
      ? instrumentVariant(target, variant, shared)
      : instrumentBaseline(target, variants, shared);
    if (!changed) throw new InputError(`${variant?.id ?? "the edit"} leaves no function there`);
    const testFile = existingPath(registry, tree.file);
    const targetFile = existingPath(registry, target.tree.file);
    const sources = { [testFile]: applyWraps(tree.text, wraps), [targetFile]: changed.text };
    const { scratch } = supervisor;
    const journal = supervisor.journal();
    const plan = { testFile, targetFile, sources, selection, journal, scratch };
    const limits = { milliseconds, deadline };
    const ending = await session.run(plan, limits);
    const entries = supervisor.settle(journal);
    // A timer may fire a moment early.
    if (ending.late && performance.now() + 10 >= deadline) throw new OutOfTime(ending.log);
    return observe(entries, ending, changed.token);
  }
}

function existingPath({ root }: Registry, file: string): string {
  try {
    return fs.realpathSync(path.join(root, file));
  } catch {
    throw new InputError(`${file} is gone`);
  }
}
