// What the checks found in the saved files, kept from one ESLint run to the next. Without it, every
// run would build the whole model again, only to find nothing in nearly every file.
import { CHECKS } from "#checks/all";
import type { Check, Finding } from "#checks/types";
import type { Registry } from "#model/registry";
import type { AnswerSlot, Project } from "#model/registry/project";
import { problemOf } from "#model/unchecked";

interface Kept {
  /** In the order of the files: an answer that named them all would not outlast an edit to any. */
  empty: number[];
  found: [id: string, findings: readonly Finding[]][];
}

const BITS = new Map<unknown, number>(
  [problemOf, ...Object.values(CHECKS)].map((question, index) => [question, 1 << index]),
);

export class KnownFindings {
  readonly registry: Registry;
  readonly #slot: AnswerSlot<Kept>;
  /** For each file, the bits of the questions to which the answer is empty. */
  readonly #empty: Map<string, number>;
  readonly #found: Map<string, readonly Finding[]>;
  #hasNews = false;

  constructor(project: Project) {
    this.registry = project.registry;
    this.#slot = project.slot("eslint", "findings");
    const { empty = [], found = [] } = this.#slot.kept ?? {};
    this.#empty = new Map(this.registry.files.map((file, index) => [file, empty[index] ?? 0]));
    this.#found = new Map(found);
  }

  problemOf(file: string): string | undefined {
    if (this.#isEmpty(problemOf, file)) return undefined;
    const reason = problemOf(this.registry, file);
    if (reason === undefined) this.#setEmpty(problemOf, file);
    return reason;
  }

  /** Without their other places, for which ESLint has no room. */
  findingsOf<Found extends Finding>(check: Check<Found>, file: string): readonly Found[] {
    if (this.#isEmpty(check, file)) return [];
    const id = `${BITS.get(check) ?? 0} ${file}`;
    const kept = this.#found.get(id) as readonly Found[] | undefined;
    if (kept) return kept;
    const findings = check(this.registry, file).map((finding) => ({
      ...finding,
      related: undefined,
      otherFiles: undefined,
    }));
    if (findings.length > 0) this.#found.set(id, findings);
    else this.#setEmpty(check, file);
    this.#hasNews = true;
    return findings;
  }

  save(): void {
    if (this.#hasNews)
      this.#slot.keep({ empty: [...this.#empty.values()], found: [...this.#found] });
  }

  #setEmpty(question: unknown, file: string): void {
    this.#empty.set(file, (this.#empty.get(file) ?? 0) | (BITS.get(question) ?? 0));
    this.#hasNews = true;
  }

  #isEmpty(question: unknown, file: string): boolean {
    return ((this.#empty.get(file) ?? 0) & (BITS.get(question) ?? 0)) !== 0;
  }
}
