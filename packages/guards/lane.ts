// Checks guards one after another, in one copy of the project.
import type { Variant } from "#languages/guards/types";
import { InputError } from "#support/errors";
import type { Setup } from "#tools/guard-run/types";
import { changesIn } from "./change.js";
import { CopyRunner, type RunSettings } from "./copy-runner.js";
import type { RunnableGuard } from "./guard.js";
import { type Allowance, judge } from "./judge.js";
import { type Observation, observe } from "./observation.js";
import { sharedSuiteFault } from "./shared-suite.js";
import type { Judgement } from "./types.js";

const UNLIMITED: Allowance = { milliseconds: Infinity, timed: false };

export class Lane {
  readonly #runner: CopyRunner;
  /** Those that rest on the runner that is open. */
  readonly #judged: Judgement[] = [];
  /** The setup that took each test file. */
  readonly #takenBy = new Map<string, Setup[]>();

  constructor(private readonly settings: RunSettings) {
    this.#runner = new CopyRunner(settings, (doubt) => {
      const judged = this.#judged.splice(0).filter(({ verdict }) => verdict !== "error");
      if (doubt) for (const each of judged) Object.assign(each, { verdict: "error", ...doubt });
    });
  }

  /** A judgement is final only after `close`, since its runner may yet end badly. */
  async check(given: RunnableGuard): Promise<Judgement> {
    const { subject, baseline } = await this.#baseline(given);
    const { registry } = this.settings;
    const { file, target, variants, required, selection } = subject;
    const changeOf = changesIn(registry, target.tree);
    const trial = {
      required,
      variants: variants.map((it) => ({ ...it, change: changeOf(it.edit) })),
      testName: selection === "declared" ? undefined : selection.name,
      run: (variant: Variant | undefined, allowance: Allowance) => {
        const run = (): Promise<Observation> => this.#run(subject, variant, allowance);
        return variant ? this.#runner.undoing(run) : run();
      },
    };
    const judgement = await judge(trial, baseline);
    if (baseline.selected.length === 0 && selection === "declared")
      judgement.reason = sharedSuiteFault(registry, file) ?? judgement.reason;
    this.#judged.push(judgement);
    return judgement;
  }

  close(): Promise<void> {
    return this.#runner.close();
  }

  async #baseline(
    subject: RunnableGuard,
    setups = this.#takenBy.get(subject.file) ?? this.#runner.setupsFor(subject.file),
  ): Promise<{ subject: RunnableGuard; baseline: Observation }> {
    const [setup, ...others] = setups;
    if (!setup) throw new InputError("no runner takes it");
    await this.#runner.use(setup, [subject.file]);
    const baseline = await this.#run(subject, undefined, UNLIMITED);
    if (baseline.outcome.kind === "not-included" && others.length > 0) {
      return this.#baseline(subject, others);
    }
    this.#takenBy.set(subject.file, [setup]);
    const names = [...new Set(baseline.selected)];
    const { selection } = subject;
    if (selection === "declared" || selection.exact || names.length < 2) {
      return { subject, baseline };
    }
    if (names.includes(selection.name)) {
      return this.#baseline({ ...subject, selection: { ...selection, exact: true } }, [setup]);
    }
    const listed = this.#runner.masker()(names.map((name) => `"${name}"`).join(", "));
    throw new InputError(`several tests end in that name (${listed}); give the whole of one`);
  }

  async #run(
    { file, target, selection, texts }: RunnableGuard,
    variant: Variant | undefined,
    { milliseconds, timed }: Allowance,
  ): Promise<Observation> {
    const changed = texts(variant);
    if (!changed) throw new InputError(`${variant?.id ?? "the edit"} leaves no function there`);
    const testFile = this.#runner.pathOf(file);
    const targetFile = this.#runner.pathOf(target.tree.file);
    const sources = {
      ...(changed.test !== undefined && { [testFile]: changed.test }),
      [targetFile]: changed.text,
    };
    const probes = changed.probes && { ...changed.probes, file: targetFile };
    const journal = this.settings.supervisor.journal();
    const { entries, ending } = await this.#runner.run(
      { testFiles: [testFile], sources, probes, selection, timed, journal },
      { milliseconds },
    );
    return observe(entries, ending, changed.token, this.#runner.masker());
  }
}
