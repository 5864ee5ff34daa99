// What the supervisor and the processes under it tell each other. What is loaded inside the
// project's test runner imports nothing but Node and this folder's `probe`, `tracker` and `commonjs`.
import fs from "node:fs";
import { stripVTControlCharacters } from "node:util";

/** The global through which rewritten code reaches the `Probe`. */
export const PROBE = "__livegate";

/** Names the plan's file for a process that makes one run. */
export const PLAN_VARIABLE = "LIVEGATE_GUARD_PLAN";

/** The longest delay that a timer takes. Runners disagree on what 0 and `Infinity` mean. */
export const NO_TIMEOUT = 2 ** 31 - 1;

export const NAME_SEPARATOR = " > ";

/** A test by its full name or, unless `exact`, the end of it; else the ones marked as declared. */
export type Selection = { name: string; exact: boolean } | "declared";

/** Whole test files, with each test followed. A test's id is its full name, numbered if that repeats. */
export interface Suite {
  /** By file, the only tests to run, each with the refusal that is off while it does. */
  only?: Record<string, Record<string, string | null>>;
  /** A refusal that is off throughout. */
  off?: string;
}

/** One run. Paths are absolute, with links resolved. */
export interface Plan {
  testFiles: string[];
  /** The text to load in place of some files. */
  sources: Record<string, string>;
  /** For a launcher that instruments the target itself. Columns count UTF-8 bytes. */
  probes?: {
    file: string;
    token: string;
    /** The first function of this name from this line on. */
    name: string;
    line: number;
    places: { variant: string; line: number; column: number }[];
  };
  selection: Selection | Suite;
  /** The project's own time-outs hold. Otherwise they are lifted. */
  timed: boolean;
  /** The folder that was copied, and its copy, in which the run is made. */
  copy: { from: string; to: string };
  journal: string;
  /** A private folder that lasts as long as the command. */
  scratch: string;
}

export interface Failure {
  message: string;
  assertion: boolean;
}

export interface SelectedTest {
  name: string;
  state: "passed" | "failed" | "skipped";
  failure?: Failure;
}

/** One line of a run's journal. Lines are written at once, so they outlast a killed process. */
export type JournalEntry = Event & {
  /** The test file that it is about, where that is known. */
  file?: string;
};

type Event =
  /** The target's module was evaluated, from the text that holds this token. */
  | { type: "loaded"; token: string }
  | { type: "calls"; token: string; count: number }
  | { type: "reached"; variant: string }
  /** A selected test. */
  | ({ type: "test" } & SelectedTest)
  /** `limit` is a time-out, in milliseconds, that fails the test even if it ends at last. */
  | { type: "began"; name: string; limit?: number }
  /** `failure` stands in for the test's result if the run ends before that is written. */
  | { type: "ended"; name: string; failure?: Failure }
  /** A refusal's condition held while these tests ran. */
  | { type: "took"; refusal: string; tests: string[]; isOff: boolean }
  /** The test comes from the declaration that has this mark. */
  | { type: "marked"; name: string; mark: string }
  /** All of the file's results are in, whatever becomes of the run. */
  | { type: "file-end" }
  /** A test that a selection by name passed over. */
  | { type: "other"; name: string }
  /** The file did not load, or a hook round the selected tests failed. */
  | { type: "setup-failed"; failure: Failure }
  /** An error that belongs to no test. */
  | { type: "stray"; message: string }
  /** The runner itself could not go on. */
  | { type: "broken"; message: string }
  /** This configuration does not take the file for a test. */
  | { type: "not-included" }
  /** The values of environment variables that a process came to hold, which no report may show. */
  | { type: "given"; values: string[] }
  | { type: "spawned" | "exited"; pid: number }
  | { type: "end" };

// Taken now, before a test can replace them.
const { openSync, readFileSync, writeSync } = fs;
const { stringify } = JSON;

export type Journal = (entry: JournalEntry) => void;

export function readPlan(file: string): Plan {
  return JSON.parse(readFileSync(file, "utf8")) as Plan;
}

/** Of the module hooks that run on a thread of their own. `sibling` is any module of this folder. */
export function loadHooksUrl(sibling: string | URL, planFile: string): URL {
  return new URL(`load-hooks.js?plan=${encodeURIComponent(planFile)}`, sibling);
}

export function openJournal(file: string): Journal {
  const descriptor = openSync(file, "a");
  return (entry) => {
    writeSync(descriptor, `${stringify(entry)}\n`);
  };
}

/** The whole lines of a journal, which a kill may have cut off. */
export function readJournal(file: string): JournalEntry[] {
  return fs.existsSync(file) ? entriesIn(readFileSync(file, "utf8")) : [];
}

export function entriesIn(text: string): JournalEntry[] {
  return text.split("\n").flatMap((line) => {
    try {
      return [JSON.parse(line) as JournalEntry];
    } catch {
      return [];
    }
  });
}

export function isSuite(selection: Plan["selection"]): selection is Suite {
  return selection !== "declared" && !("name" in selection);
}

export function isSelected(selection: Selection, name: string, declared: boolean): boolean {
  if (selection === "declared") return declared;
  if (name === selection.name) return true;
  return !selection.exact && name.endsWith(NAME_SEPARATOR + selection.name);
}

const ASSERTION_MESSAGE =
  /^(?:(?:expect|assert)[.(]|expected |promise (?:resolved|rejected)|Snapshot )/;

/** Takes an error from any realm, or a runner's copy of one. */
export function failureOf(error: unknown): Failure {
  if (typeof error !== "object" || error === null) {
    return { message: String(error), assertion: false };
  }
  const { name, message } = error as { name?: unknown; message?: unknown };
  const kind = typeof name === "string" ? name : "Error";
  const text = typeof message === "string" ? stripVTControlCharacters(message) : "";
  const assertion =
    kind.includes("Assertion") ||
    "matcherResult" in error ||
    ("actual" in error && "expected" in error) ||
    ASSERTION_MESSAGE.test(text);
  return { message: `${kind}: ${text}`, assertion };
}
