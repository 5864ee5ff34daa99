import type { Span } from "#sources/facts";

/**
 * A name as one file sees it: a module-level name and its members, or with `from`, an export of
 * that module and its members. A class stands for its instances too.
 */
export interface Reference {
  from?: string;
  path: string[];
}

export interface NamedKey extends Span {
  key: string;
}

export type Runner =
  "vitest" | "jest" | "mocha" | "node" | "playwright" | "cypress" | "bun" | "deno" | "pytest";
