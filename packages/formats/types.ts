import type { KeyFacts } from "#sources/facts";
import type { CiFacts } from "./ci/types.js";
import type { DeploymentFacts } from "./deployment/types.js";

export interface FormatFacts extends KeyFacts {
  deployment?: DeploymentFacts;
  ci?: CiFacts;
}

/** The reader of one format. */
export interface Format {
  name: string;
  /** Whether this reader takes the file. It sees every file, so it must be cheap. */
  claims(file: string, text: string): boolean;
  /** Whether a file that cannot be read whole is plainly of this format. `head` may be empty. */
  resembles(file: string, head: string): boolean;
  read(file: string, text: string): FormatFacts;
}
