// What a guard is made of, in any language.
import type { Edit } from "#support/edits";
import type { Lines } from "#support/lines";
import type { Offsets } from "#support/offsets";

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

/** A string, and where to report a fault in it. */
export interface Written extends Offsets {
  text: string;
}

export interface DeclaredOptions {
  replace: { correct: Written; defective: Written }[];
  mustKill: Written[];
}
