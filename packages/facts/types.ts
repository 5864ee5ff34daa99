// Facts are plain JSON, since they are cached, and never hold a variable's value.
import type { Offsets } from "#support/offsets";
import type { CiFacts } from "./ci-jobs/types.js";
import type { DeploymentFacts } from "./deployment/types.js";
import type { ScriptFacts } from "./script/types.js";

/** UTF-16 offsets into a file's text without its byte-order mark. `line` starts at 1. */
export interface Span extends Offsets {
  line: number;
}

/**
 * - `read`: the value is taken from the environment.
 * - `set`: code puts it there, or deletes it.
 * - `supply`: a deployment, CI, dotenv or shell file puts it there.
 * - `document`: it is listed without being supplied, as by a commented dotenv line or `turbo.json`.
 * - `declare`: a constant or an env interface names it.
 */
export type KeyRole = "read" | "set" | "supply" | "document" | "declare";

/** One place where a key is written. The span covers the name alone, without quotes. */
export interface KeySite extends Span {
  key: string;
  role: KeyRole;
  /** The mechanism, as shown to users: `process.env`, `dotenv`, `compose`, `shell`... */
  via: string;
  /** Equal, within a file, for the sites of one object literal, env map or dotenv file. */
  group?: number;
  /** The file both gives and uses the key, as a script or workflow does with its own variables. */
  local?: true;
  /** A read that has a default, or that only asks whether the key is set. */
  optional?: true;
}

export interface FileFacts {
  sites: KeySite[];
  /** Names that may be used here, with no exact place, and so stay alive. A registry has digests. */
  mentions: string[];
  /** Computed keys that are read, with `*` for the unknown parts: `STORE_*_REGION`. */
  families: string[];
  /** Why a file of a format that we read could not be read. It never quotes the file. */
  problem?: string;
  script?: ScriptFacts;
  deployment?: DeploymentFacts;
  ci?: CiFacts;
}

/** The reader of one format other than JavaScript. */
export interface Format {
  name: string;
  /** Whether this reader takes the file. It sees every file, so it must be cheap. */
  claims(file: string, text: string): boolean;
  /** Whether a file that cannot be read whole is plainly of this format. `head` may be empty. */
  resembles(file: string, head: string): boolean;
  read(file: string, text: string): FileFacts;
}
