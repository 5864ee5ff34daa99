// The quick way to show that refusals are defended: many are off in one run, each only while its
// own tests run. Whatever this does not prove is left to a run of its own.
import { append, groupBy } from "#support/collections";
import { FIRST_TRY } from "../judge.js";
import { type FileRun, isRed, type TestInRun } from "../suite/file-run.js";
import type { SuiteRunner } from "../suite/suite-runner.js";
import { testKey } from "../suite/watch.js";
import type { Baseline, Taker } from "./baseline.js";
import type { RefusalSite } from "./sites.js";
import type { OnProgress } from "./types.js";

/** How many of its tests a refusal may try in each round. */
const TESTS_A_ROUND = [4, 16, 64];

/** The tests of a run, each with the refusal that is off for it. */
type Switches = Map<Taker, RefusalSite | undefined>;

interface Witness {
  site: RefusalSite;
  taker: Taker;
}

export class Together {
  /** What each test did with a refusal off. */
  readonly #tried = new Map<RefusalSite, Map<Taker, TestInRun>>();

  constructor(
    private readonly runner: SuiteRunner,
    private readonly baseline: Baseline,
    private readonly onProgress: OnProgress,
  ) {}

  triedFor(site: RefusalSite): ReadonlyMap<Taker, TestInRun> {
    return this.#tried.get(site) ?? new Map();
  }

  /** The test that defends each, of those for which one was found. */
  async defenders(sites: readonly RefusalSite[]): Promise<Map<RefusalSite, Taker>> {
    for (const most of TESTS_A_ROUND) {
      const switches = this.#nextRound(sites, most);
      const runs = await this.#run(switches, "Switching refusals off");
      for (const [taker, site] of switches) {
        const result = resultOf(runs, taker, site);
        if (site && result) this.#tried.set(site, new Map(this.triedFor(site)).set(taker, result));
      }
    }
    const witnesses = this.#witnessesOf(sites);
    const refuted = await this.#refuted(witnesses);
    return new Map(witnesses.flatMap((it) => (refuted.has(it) ? [] : [[it.site, it.taker]])));
  }

  #nextRound(sites: readonly RefusalSite[], most: number): Switches {
    const open = sites
      .filter((site) => ![...this.triedFor(site).values()].some(isRed))
      .map((site) => {
        const untried = this.baseline
          .takersOf(site)
          .filter((taker) => taker.isSwitchable && !this.triedFor(site).has(taker));
        // A test that takes few refusals is most likely about this one.
        return { site, untried: untried.sort((a, b) => a.takes.size - b.takes.size) };
      })
      .sort((a, b) => a.untried.length - b.untried.length);
    const switches: Switches = new Map();
    for (let turn = 0; turn < most; turn++) {
      for (const { site, untried } of open) {
        const free = untried.find((taker) => !switches.has(taker));
        if (free) switches.set(free, site);
      }
    }
    return switches;
  }

  /** The quickest of each refusal's tests that failed. */
  #witnessesOf(sites: readonly RefusalSite[]): Witness[] {
    const time = ({ file, name }: Taker): number =>
      this.runner.timings.get(testKey(file, name)) ?? 0;
    return sites.flatMap((site) => {
      const failed = [...this.triedFor(site)].filter(([, { state }]) => state === "failed");
      const [taker] = failed.map(([each]) => each).sort((a, b) => time(a) - time(b));
      return taker ? { site, taker } : [];
    });
  }

  /** A witness has to fail again with its refusal off, and pass with it on, whatever else is off. */
  async #refuted(witnesses: readonly Witness[]): Promise<Set<Witness>> {
    const byProcess = groupBy(witnesses, ({ taker }) => this.runner.processOf(taker.file));
    const rounds = new Map<number, [Witness, boolean][]>();
    for (const group of byProcess.values())
      for (const [index, round] of layersOf(group).flatMap(patternsFor).entries())
        for (const entry of round) append(rounds, index, entry);

    const refuted = new Set<Witness>();
    for (const round of rounds.values()) {
      const switches: Switches = new Map(
        round.map(([{ taker, site }, isOff]) => [taker, isOff ? site : undefined]),
      );
      const runs = await this.#run(switches, "Confirming the failures");
      for (const [witness, isOff] of round) {
        const result = resultOf(runs, witness.taker, switches.get(witness.taker));
        if (result?.state !== (isOff ? "failed" : "passed")) refuted.add(witness);
      }
    }
    return refuted;
  }

  #run(switches: Switches, stage: string): Promise<Map<string, FileRun>> {
    const byFile = groupBy(switches, ([{ file }]) => file);
    const only = Object.fromEntries(
      Array.from(byFile, ([file, own]) => [
        file,
        Object.fromEntries(own.map(([{ name }, site]) => [name, site?.id ?? null])),
      ]),
    );
    return this.runner.run([...byFile.keys()], {
      only,
      patience: FIRST_TRY,
      onProgress: (done, total) => {
        this.onProgress(stage, done, total);
      },
    });
  }
}

/** Undefined if the test did not come to the refusal that was off, and so says nothing of it. */
function resultOf(
  runs: ReadonlyMap<string, FileRun>,
  { file, name }: Taker,
  off: RefusalSite | undefined,
): TestInRun | undefined {
  const run = runs.get(file);
  const cameToIt = run?.takes.some((it) => it.refusal === off?.id && it.tests.includes(name));
  return !off || cameToIt ? run?.tests.get(name) : undefined;
}

/** A test can speak for one refusal in a run. */
function layersOf(witnesses: readonly Witness[]): Witness[][] {
  const layers = new Map<number, Witness[]>();
  for (const own of groupBy(witnesses, ({ taker }) => taker).values())
    own.forEach((witness, index) => {
      append(layers, index, witness);
    });
  return [...layers.values()];
}

/**
 * Says for each run whose refusal is off. The first has all off. In the others, each witness is on
 * where its number has a bit set. Numbers rise in the order of running, so for any two there is a
 * run with the earlier off and the later on, which shows a failure that is owed to leftover state.
 */
function patternsFor(layer: readonly Witness[]): [Witness, boolean][][] {
  const ordered = layer.toSorted((a, b) => a.taker.order - b.taker.order);
  const bits = Array.from(ordered.length.toString(2), (_, bit) => 1 << bit);
  return [0, ...bits].map((bit) => ordered.map((it, index) => [it, ((index + 1) & bit) === 0]));
}
