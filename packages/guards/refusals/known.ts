// Verdicts of an earlier run, for as long as nothing that they rest on has changed.
import { hash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { Registry } from "#model/registry";
import { mayHoldTests } from "#model/tests/files";
import { loadAnswer, saveAnswer } from "#sources/cache";
import { isTestPath } from "#sources/test-paths";
import { memoizeByText } from "#support/memoize";
import { folderOf, foldersUpFrom, isWithin } from "#support/paths";
import type { RunOptions } from "../copy-runner.js";
import { pytestSetup } from "../pytest-setup.js";
import { valuesInEnvFiles } from "../secrets.js";
import { homeOf, inputsOfTest } from "../test-inputs.js";
import type { ReachingTests } from "./reach.js";
import type { RefusalSite } from "./sites.js";
import type { RefusalJudgement } from "./types.js";

const TOPIC = "refusals";

type Stored = Record<string, { digest: string; judgement: RefusalJudgement } | undefined>;

export class KnownVerdicts {
  readonly #stored: Stored;

  constructor(
    private readonly registry: Registry,
    private readonly reach: (file: string) => ReachingTests,
    private readonly options: RunOptions,
  ) {
    this.#stored = (loadAnswer(registry.root, TOPIC, this.#question()) ?? {}) as Stored;
  }

  of(site: RefusalSite): RefusalJudgement | undefined {
    const known = this.#stored[this.#keyOf(site)];
    return known && known.digest === this.#digestOf(site, known.judgement)
      ? known.judgement
      : undefined;
  }

  /** A file that was edited during the run may have been copied in either state. */
  save(judgements: Iterable<[RefusalSite, RefusalJudgement]>, current: Registry): void {
    if (current !== this.registry) return;
    for (const [site, judgement] of judgements)
      this.#stored[this.#keyOf(site)] = { digest: this.#digestOf(site, judgement), judgement };
    const kept = Object.entries(this.#stored).filter(([key]) => {
      const [file = "", hashOfFile] = key.split("\n");
      return current.hashOf(file) === hashOfFile;
    });
    saveAnswer(current.root, TOPIC, this.#question(), Object.fromEntries(kept));
  }

  #keyOf({ file, start }: RefusalSite): string {
    return [file, this.registry.hashOf(file), start].join("\n");
  }

  /** Of the environment, the keys that the project names: a shell changes many others. */
  #question(): string {
    const variables = Object.entries(process.env)
      .filter(([key]) => key === "CI" || this.registry.filesWithWord(key).length > 0)
      .sort();
    return digestOf([process.version, this.options.runner, variables]);
  }

  /** A defence rests on one test. That there is none rests on all. */
  #digestOf({ file }: RefusalSite, { verdict, tests: [defender] }: RefusalJudgement): string {
    const { all } = this.reach(file);
    const tests = verdict === "defended" ? all.filter((it) => it === defender?.file) : all;
    return digestOf(tests.map(this.#digestOfTest));
  }

  readonly #digestOfTest = memoizeByText((test: string): string => {
    const { registry, options } = this;
    const { files, isOpen } = inputsOfTest(registry, test);
    const folders = foldersUpFrom(folderOf(test)).map((it) => path.join(registry.root, it));
    const home = homeOf(registry, test);
    return digestOf([
      [...files].map((file) => this.#stampOf(file)),
      this.#digestOfData(home),
      isOpen && this.#digestOfCode(home),
      valuesInEnvFiles(folders),
      registry.hasMark(test, "python") && pytestSetup(registry, test, options.python).program,
    ]);
  });

  /** What no import leads to: data, snapshots, manual mocks and programs that tests start. */
  readonly #digestOfData = memoizeByText((home: string): string => {
    const { registry } = this;
    return this.#digestOfFiles(home, (file) =>
      isTestPath(file)
        ? !mayHoldTests(registry, file)
        : !registry.hasMark(file, "script") && !registry.hasMark(file, "prose"),
    );
  });

  readonly #digestOfCode = memoizeByText((home: string): string =>
    this.#digestOfFiles(
      home,
      (file) => !mayHoldTests(this.registry, file) && this.registry.hasMark(file, "script"),
    ),
  );

  #digestOfFiles(home: string, isWanted: (file: string) => boolean): string {
    const files = this.registry.files.filter((file) => isWithin(home, file) && isWanted(file));
    return digestOf(files.map((file) => this.#stampOf(file)));
  }

  /** A binary or very large file has no hash. */
  #stampOf(file: string): unknown {
    const known = this.registry.hashOf(file);
    if (known) return [file, known];
    const stats = fs.statSync(path.join(this.registry.root, file), { throwIfNoEntry: false });
    return [file, stats?.size, stats?.mtimeMs];
  }
}

function digestOf(value: unknown): string {
  return hash("sha1", JSON.stringify(value));
}
