// What a guard is made of, in any language.
import type { Edit } from "#support/edits";
import type { Lines } from "#support/lines";
import type { Offsets } from "#support/offsets";
import type { Reference } from "../facts/names.js";

/** A function with one defect. */
export interface Variant {
  id: string;
  edit: Edit;
}

export type EditProblem = { kind: "syntax" } | { kind: "unknown"; name: string };

export interface ParsedFile {
  file: string;
  text: string;
  lines: Lines;
}

export interface GuardedFunction {
  tree: ParsedFile;
  /** All that `replace` may change. */
  region: Offsets;
  /** `Lease.release`. */
  path: string;
  /** `src/lease.ts#Lease.release`. */
  name: string;
  generated(): Variant[];
  /** What would make an edit fail any test that loads it, and so look like a kill. */
  problemOf(edit: Edit): EditProblem | undefined;
}

/** An `if` whose branch throws, or answers with a 4xx status. */
export interface Refusal {
  /** Of the `if`. */
  start: number;
  condition: Offsets;
  /** The value of the condition that leads to it: false for an `else`. */
  when: boolean;
  does: "throws" | "answers";
  /** The condition assigns or waits, so the code after it may need it to have run. */
  hasEffects: boolean;
  /** The nearest function that has a name. */
  path?: string;
  /** That function, or else the module's statement that holds it. */
  region: Offsets;
}

/** A test as it is written, which may make several when it runs. */
export interface WrittenTest {
  start: number;
  name: string;
  /** Its text, and that of the tables that it is run over. */
  texts: string[];
  /** What it takes from other modules. */
  imported: { reference: Reference; isCalled: boolean }[];
}

/** A string, and where to report a fault in it. */
export interface Written extends Offsets {
  text: string;
}

export interface DeclaredOptions {
  replace: { correct: Written; defective: Written }[];
  mustKill: Written[];
}
