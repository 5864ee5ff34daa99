import type { Repository } from "./repository.js";

/** All that is known of one tool. */
export interface Tool {
  /** As a sentence names it: `Vitest`, `an AWS SDK`. */
  name: string;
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
