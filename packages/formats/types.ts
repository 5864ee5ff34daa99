import type { KeyFacts, Span } from "#sources/facts";
import type { CiFacts } from "./ci/types.js";
import type { DeploymentFacts } from "./deployment/types.js";

export interface FormatFacts extends KeyFacts {
  deployment?: DeploymentFacts;
  ci?: CiFacts;
  turbo?: TurboFacts;
}

export interface TurboFacts {
  tasks: TurboTask[];
  extends: string[];
  envMode: string;
  env: string[];
  passThroughEnv: string[];
}

/** The span covers the name. A list that is absent is inherited. */
export interface TurboTask extends Span {
  name: string;
  dependsOn?: string[];
  env?: string[];
  passThroughEnv?: string[];
  /** It has `"extends": false`. */
  startsAfresh?: true;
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
