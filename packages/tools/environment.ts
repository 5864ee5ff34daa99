// What a process finds in its environment. The values stay in memory and go into no finding.
import { parseDotenv } from "#formats/dotenv/parse";
import type { Place } from "#sources/facts";
import { remember } from "#support/collections";
import { escapeRegExp } from "#support/globs";
import type { Repository } from "./repository.js";
import { linesOf } from "./texts.js";

export type Supply = { state: "unset" } | Given | Removed | Unknown;

export interface Given {
  state: "set";
  place: Place;
  /** Absent if it is a secret or is computed. */
  value?: string;
  /** A computed value, as its shell command writes it. */
  written?: string;
  /** The secret or variable of the repository that it is taken from. */
  from?: string;
  /** The CI service, where that sets it in every job. */
  provider?: string;
}

/** It was given, and the tool `by` does not pass it on because `place` does not list it. */
export interface Removed {
  state: "removed";
  place: Place;
  by: string;
  given: Given;
}

/** `reason` is a clause that says what may set it. */
export interface Unknown {
  state: "unknown";
  reason: string;
  place?: Place;
  /** It is said of this key, not of every one. */
  isNamed?: true;
  /** It would be built into an image, and come from no operator. */
  isOfImage?: true;
}

/** Every state that a key may be in. It is closed for a key if none of them is unknown. */
export type Environment = (key: string) => readonly Supply[];

export interface Setting {
  key: string;
  supply: Supply;
}

export const UNSET: readonly Supply[] = [{ state: "unset" }];
/** Holds nothing, for certain. */
export const CLOSED: Environment = () => UNSET;

export function isGiven(supply: Supply): supply is Given {
  return supply.state === "set";
}

/** Later settings win. With `maybe`, the earlier state remains possible. */
export function withSettings(
  base: Environment,
  settings: readonly Setting[],
  maybe = false,
): Environment {
  if (settings.length === 0) return base;
  return (key) => {
    const own = settings.findLast((setting) => setting.key === key);
    if (!own) return base(key);
    return maybe ? [own.supply, ...base(key)] : [own.supply];
  };
}

/** What `over` holds replaces what `base` does. */
export function withOverrides(base: Environment, over: Environment): Environment {
  return withDefaults(over, base);
}

/** Defaults fill only what is not set, as dotenv's do. */
export function withDefaults(base: Environment, defaults: Environment, maybe = false): Environment {
  return (key) => {
    const supplies = base(key);
    const filled = supplies.every(isGiven) ? [] : defaults(key);
    if (filled.every(({ state }) => state === "unset")) return supplies;
    const isKept = ({ state }: Supply): boolean => maybe || state === "set" || state === "unknown";
    return [...new Set([...supplies.filter(isKept), ...filled])];
  };
}

/** Something that is not understood may have set any key, or any that `matches`. */
export function opened(
  base: Environment,
  reason: string,
  place?: Place,
  matches: (key: string) => boolean = () => true,
): Environment {
  const unknown: Unknown = { state: "unknown", reason, place };
  return (key) => (matches(key) ? [unknown, ...base(key).filter(isGiven)] : base(key));
}

/** For text that cannot be followed: it may set any key that it names. */
export function withMentions(base: Environment, text: () => string, place: Place): Environment {
  const unknown: Unknown = {
    state: "unknown",
    reason: "code that livegate cannot follow names it",
    place,
    isNamed: true,
  };
  return (key) => (namesKey(text(), key) ? [unknown, ...base(key).filter(isGiven)] : base(key));
}

/** An environment that is one of two. It keeps its answers, as both often rest on the same base. */
export function eitherOf(a: Environment, b: Environment): Environment {
  const answers = new Map<string, readonly Supply[]>();
  return (key) => remember(answers, key, () => [...new Set([...a(key), ...b(key)])]);
}

/** In a format string, a name may follow an escaped line break. */
export function namesKey(text: string, key: string): boolean {
  return text.includes(key) && new RegExp(`(?:\\b|\\\\n)${escapeRegExp(key)}\\b`).test(text);
}

/** The environment that a dotenv file alone would give. */
export function envFile(repository: Repository, file: string): Environment {
  return (key) => repository.memo(readEnvFile, file).get(key) ?? UNSET;
}

function readEnvFile(repository: Repository, file: string): Map<string, Supply[]> {
  const lines = linesOf(repository, file);
  const entries = parseDotenv(lines.text).filter(({ commented }) => !commented);
  return new Map(
    entries.map(({ key, start, value }) => {
      const place = { file, ...lines.span(start, start + key.length) };
      return [
        key,
        [{ state: "set", place, value: /\$|^encrypted:/.test(value) ? undefined : value }],
      ];
    }),
  );
}
