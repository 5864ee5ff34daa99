import type { Offsets } from "#support/offsets";

export type Severity = "off" | "warn" | "error";

/** One entry of an exception table. The span covers its name in the configuration file. */
export interface Exception extends Offsets {
  name: string;
  reason: string;
  /** The path to its table: `["keys", "external"]`. */
  table: readonly string[];
  line: number;
}

export interface Backend {
  name: string;
  files: readonly string[];
  service?: string;
  mustNotContain: readonly string[];
}

interface Differences {
  byDesign: readonly Exception[];
  knownGaps: readonly Exception[];
}

export interface ParityGroup {
  name: string;
  payload: readonly string[];
  match: readonly string[];
  shared: readonly string[];
  backends: readonly Backend[];
  /** Each holds the names that one service has in different backends. */
  aliases: readonly (readonly string[])[];
  keys: Differences & { internal: readonly Exception[] };
  services: Differences | false;
  placeholders?: string;
}

/** A validated configuration with its defaults filled in. */
export interface Config {
  /** The file's name at the root, if there is one. */
  file?: string;
  include: readonly string[];
  exclude: readonly string[];
  rules: Readonly<Partial<Record<string, Severity>>>;
  keys: {
    constantNames: readonly string[];
    readers: readonly string[];
    writers: readonly string[];
    match: "evidence" | "token-run";
    retyped: "importable" | "all";
    external: readonly Exception[];
  };
  gates: { report: "suspect" | "dormant" | "all"; optIn: readonly Exception[] };
  tests: { manual: readonly Exception[] };
  skips: { allow: readonly Exception[] };
  guards: { exclude: readonly string[] };
  parity: readonly ParityGroup[];
}

export interface ConfigProblem extends Offsets {
  message: string;
  line: number;
}
