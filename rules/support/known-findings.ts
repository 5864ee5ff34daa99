// What the checks found in the saved files, kept from one ESLint run to the next. Without it, every
// run would build the whole model again, only to find nothing in nearly every file.
import { CHECKS } from "#checks/all";
import type { Check, Finding } from "#checks/types";
import type { Registry } from "#model/registry";
import type { AnswerSlot, Project } from "#model/registry/project";
import { problemOf } from "#model/unchecked";
import { remember } from "#support/collections";

export type Question<T> = (registry: Registry, file: string) => readonly T[];

/** All of a finding that its message needs. A fix needs the model. */
export type BareFinding = Pick<Finding, "start" | "end" | "messageId" | "data">;

interface Kept {
  /** In the order of the files: an answer that named them all would not outlast an edit to any. */
  empty: number[];
  found: [id: string, findings: BareFinding[]][];
}

/** Why a file cannot be checked, as a list, so that it can be asked like a check. */
export const findProblem: Question<string> = (registry, file) =>
  [problemOf(registry, file)].filter((reason) => reason !== undefined);

const BITS = new Map<unknown, number>(
  [findProblem, ...Object.values(CHECKS)].map((question, index) => [question, 1 << index]),
);

export class KnownFindings {
  readonly registry: Registry;
  readonly #slot: AnswerSlot<Kept>;
  /** For each file, the bits of the questions to which the answer is empty. */
  readonly #empty: Map<string, number>;
  readonly #found: Map<string, BareFinding[]>;
  #hasNews = false;

  constructor(project: Project) {
    this.registry = project.registry;
    this.#slot = project.slot("eslint", "findings");
    const { empty = [], found = [] } = this.#slot.kept ?? {};
    this.#empty = new Map(this.registry.files.map((file, index) => [file, empty[index] ?? 0]));
    this.#found = new Map(found);
  }

  /** It is worked out again unless it is known to be empty. */
  ask<T>(question: Question<T>, file: string): readonly T[] {
    if (this.#isEmpty(question, file)) return [];
    const answer = question(this.registry, file);
    if (answer.length === 0) {
      this.#empty.set(file, (this.#empty.get(file) ?? 0) | (BITS.get(question) ?? 0));
      this.#hasNews = true;
    }
    return answer;
  }

  askBare(check: Check, file: string): readonly BareFinding[] {
    if (this.#isEmpty(check, file)) return [];
    const id = `${BITS.get(check) ?? 0} ${file}`;
    const findings = remember(this.#found, id, () => {
      this.#hasNews = true;
      return this.ask(check, file).map(({ start, end, messageId, data }) => {
        return { start, end, messageId, data };
      });
    });
    if (findings.length === 0) this.#found.delete(id);
    return findings;
  }

  save(): void {
    if (this.#hasNews)
      this.#slot.keep({ empty: [...this.#empty.values()], found: [...this.#found] });
  }

  #isEmpty(question: Question<unknown>, file: string): boolean {
    return ((this.#empty.get(file) ?? 0) & (BITS.get(question) ?? 0)) !== 0;
  }
}
