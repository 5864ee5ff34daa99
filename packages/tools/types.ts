import type { Runner } from "#languages/facts/names";
import type { Launch, ProgramCall } from "./launch.js";
import type { Repository } from "./repository.js";

/** All that is known of one tool. */
export interface Tool {
  /** As a sentence names it: `Vitest`, `an AWS SDK`. */
  name: string;
  /** What each of its commands starts. */
  programs?: Record<string, Program>;
  /** What a program that its build makes runs. `origins` are the paths that it may have been copied from. */
  output?(call: ProgramCall, origins: readonly string[]): Launch | undefined;
  tests?: TestRunner;
  ci?: CiService;
  /** Names between white space, where `*` stands for any text. */
  keys?: {
    /** Its settings, which it reads by itself. */
    reads?: string;
    /** What it gives to the processes that it starts. */
    sets?: string;
    /** What a CI service sets to say that it is the one running. */
    announces?: string;
    /** The prefixes of the keys whose values it writes into a bundle. */
    inlines?: string;
  };
  /** Whether it reads this key by itself, as it is set up for the unit in this folder. */
  readsKey?(repository: Repository, folder: string, key: string): boolean;
}

/** Undefined for a use that is not understood. */
export type Program = (call: ProgramCall) => Launch[] | undefined;

export interface TestRunner {
  runner: Runner;
  /** The names of its configuration files. */
  configs?: RegExp;
  /** The test files that are its own by their path. */
  files?: RegExp;
  /** As a sentence names it. */
  title: string;
  /** The packages that bring it, if it does not come with the runtime. */
  packages?: readonly string[];
  /** The command that runs it with one configuration, whose path is added. */
  withConfig?: string;
  /** The module through which a script starts it. */
  library?: string;
  /** Tests can have its functions without importing them. */
  hasGlobals?: true;
  /** The other runners whose tests it takes. */
  alsoRuns?: readonly Runner[];
  /**
   * The env files that it loads, for the keys that start with `prefix`. `widenedBy` are the words in
   * its settings that may make it load more.
   */
  envFiles?: { names: readonly string[]; prefix: string; widenedBy: readonly string[] };
  /** Tests see a variable that starts so without the prefix. */
  keyPrefix?: string;
  drivesBrowser?: true;
  /** The setting that starts the server under test, which inherits the runner's environment. */
  serverSetting?: string;
}

export interface CiService {
  /** The variables that it sets to `true` in every job. */
  flags: readonly string[];
  /** The prefixes of the variables that it may set, of which new ones keep coming. */
  prefixes: readonly string[];
  /** How commands name the checkout's folder. */
  workspace: readonly string[];
  /** Secrets reach a job from the project's settings, without a word in any file. */
  hidesSecrets?: true;
}

/** One reading for several programs, named between white space. */
export function sameFor(names: string, program: Program): Record<string, Program> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, program]));
}
