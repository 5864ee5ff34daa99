// Runs many test files, each under the setup that takes it. One that hangs or crashes costs the
// others nothing but another try.
import type { Registry } from "#model/registry";
import { groupBy, remember } from "#support/collections";
import { InputError } from "#support/errors";
import { folderOf } from "#support/paths";
import { GUARD_ADAPTERS } from "#tools/guard-run/adapters";
import type { Suite } from "#tools/guard-run/protocol";
import type { Setup } from "#tools/guard-run/types";
import { CopyRunner, type RunSettings } from "../copy-runner.js";
import { type FileRun, fileRunOf, notRunFor, OUTSIDE_TESTS } from "./file-run.js";
import { type Patience, testKey, type Timings, Watch } from "./watch.js";

/** Jest, in one process, keeps some memory for each file that it has run. */
const FILES_A_RUN = { process: 1, modules: 100, none: Infinity };

export interface SuiteRequest extends Suite {
  /** None for a first run, against which later ones are timed. */
  patience?: Patience;
  onProgress?: (done: number, total: number) => void;
}

export class SuiteRunner {
  /** Set if a runner ended badly after its results. */
  doubt: { reason: string; log: string } | undefined;
  readonly registry: Registry;
  readonly #runner: CopyRunner;
  /** For each file, those that have not turned it down. */
  readonly #setups = new Map<string, Setup[]>();

  /** `texts` are loaded in place of those files. All paths here are from the project's root. */
  constructor(
    settings: RunSettings,
    private readonly texts: ReadonlyMap<string, string>,
    readonly timings: Timings = new Map(),
  ) {
    this.registry = settings.registry;
    this.#runner = new CopyRunner(settings, (doubt) => (this.doubt ??= doubt));
  }

  async run(files: readonly string[], request: SuiteRequest): Promise<Map<string, FileRun>> {
    const runs = new Map<string, FileRun>();
    const batches = this.#batchesOf(files, runs);
    for (let batch = batches.shift(); batch; batch = batches.shift()) {
      let done = runs.size;
      request.onProgress?.(done, files.length);
      const results = await this.#runBatch(batch, request, () =>
        request.onProgress?.(Math.min(++done, files.length), files.length),
      );
      const { settled, again } = sorted(results);
      for (const [file, run] of settled) runs.set(file, run);
      const refused = batch.filter((file) => !results.has(file));
      for (const file of refused) this.#setups.get(file)?.shift();
      batches.unshift(...again);
      batches.push(...this.#batchesOf(refused, runs));
    }
    return runs;
  }

  /** Equal for the files whose tests can meet in one process. */
  processOf(file: string): string {
    const [setup] = this.#setups.get(file) ?? [];
    const isShared = setup && GUARD_ADAPTERS[setup.runner].isolation === "none";
    return isShared ? JSON.stringify(setup) : file;
  }

  close(): Promise<void> {
    return this.#runner.close();
  }

  /** A file that no setup takes is settled here. */
  #batchesOf(files: readonly string[], runs: Map<string, FileRun>): string[][] {
    const taken = files.flatMap((file) => {
      try {
        const [setup] = remember(this.#setups, file, () => this.#runner.setupsFor(file));
        if (setup) return { file, setup };
        runs.set(file, notRunFor("its runner's configuration leaves it out"));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        runs.set(file, notRunFor(error.message));
      }
      return [];
    });
    return [...groupBy(taken, ({ setup }) => JSON.stringify(setup)).values()].flatMap((group) => {
      const chunks = groupBy(group.entries(), ([index, { setup }]) =>
        Math.floor(index / FILES_A_RUN[GUARD_ADAPTERS[setup.runner].isolation]),
      );
      return [...chunks.values()].map((chunk) => chunk.map(([, { file }]) => file));
    });
  }

  /** Has no result for a file that the setup does not take. */
  async #runBatch(
    files: readonly string[],
    request: SuiteRequest,
    onFileEnd: () => void,
  ): Promise<Map<string, FileRun>> {
    const [setup] = this.#setups.get(files[0] ?? "") ?? [];
    try {
      if (setup) await this.#runner.use(setup, files);
      const run = (): Promise<Map<string, FileRun>> => this.#observe(files, request, onFileEnd);
      return await (request.patience ? this.#runner.undoing(run) : run());
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return new Map(files.map((file) => [file, notRunFor(error.message)]));
    }
  }

  async #observe(
    files: readonly string[],
    { only, off, patience }: SuiteRequest,
    onFileEnd: () => void,
  ): Promise<Map<string, FileRun>> {
    const runner = this.#runner;
    const byPath = new Map(files.map((file) => [runner.pathOf(file), file]));
    const inCopy = <T>(entries: Iterable<[string, T]>): Record<string, T> =>
      Object.fromEntries(Array.from(entries, ([file, value]) => [runner.pathOf(file), value]));
    const plan = {
      testFiles: [...byPath.keys()],
      sources: inCopy(this.texts),
      selection: { off, only: only && inCopy(files.map((file) => [file, only[file] ?? {}])) },
      timed: true,
      journal: runner.settings.supervisor.journal(),
    };
    const nameOf = (place: string): string => byPath.get(place) ?? place;
    const watch = new Watch(plan.journal, this.timings, patience, { nameOf, onFileEnd });
    const { entries, ending } = await runner
      .run(plan, { milliseconds: Infinity, stalled: watch.stalled })
      .finally(() => {
        watch.stop();
      });
    const byFile = groupBy(entries, ({ file }) => byPath.get(file ?? ""));
    const context = { isOnly: files.length === 1, mask: runner.masker() };
    return new Map(
      files.flatMap((file) => {
        const own = [...(byFile.get(file) ?? []), ...(byFile.get(undefined) ?? [])];
        if (own.some(({ type }) => type === "not-included")) return [];
        const isHung = (name: string): boolean => watch.hung.has(testKey(file, name));
        return [[file, fileRunOf(own, ending, { ...context, isHung })] as const];
      }),
    );
  }
}

/** Parts the files whose result is their own doing from those that another may have cut short. */
function sorted(results: ReadonlyMap<string, FileRun>): {
  settled: [string, FileRun][];
  again: string[][];
} {
  const all = [...results];
  const having = (state: string): typeof all =>
    all.filter(([, { tests }]) => [...tests.values()].some((test) => test.state === state));
  const folders = [...groupBy(results.keys(), folderOf).values()];
  // One folder's set-up, such as a `conftest.py`, can keep a whole run from starting.
  const ranNothing = all.every(
    ([, { tests, cutOff }]) =>
      tests.size === Number(tests.has(OUTSIDE_TESTS)) && (cutOff ?? tests.size),
  );
  if (ranNothing && folders.length > 1) return { settled: [], again: folders };
  const [hung, crashed] = [having("hung"), having("crashed")];
  const blamed = hung.length > 0 ? hung : crashed.length === 1 ? crashed : [];
  const isSettled = (entry: (typeof all)[number]): boolean =>
    all.length === 1 || entry[1].cutOff === undefined || blamed.includes(entry);
  const rest = all.filter((entry) => !isSettled(entry)).map(([file]) => file);
  const together = rest.length > 0 ? [rest] : [];
  return {
    settled: all.filter(isSettled),
    again: rest.length < all.length ? together : rest.map((file) => [file]),
  };
}
