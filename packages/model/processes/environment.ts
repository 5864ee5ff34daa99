// What a process finds in its environment. The values stay in memory and go into no finding.
import { parseDotenv } from "#formats/dotenv/parse";
import type { Place } from "#sources/facts";
import { remember } from "#support/collections";
import { escapeRegExp } from "#support/globs";
import { Lines } from "#support/lines";
import type { Registry } from "../registry.js";
import { textOf } from "../texts.js";

export type Supply =
  | { state: "unset" }
  | { state: "unknown" }
  /** `provider` is the CI service, where that sets it in every job. */
  | { state: "set"; value: string; at: Place; provider?: string }
  /** By Turborepo's strict mode. */
  | { state: "removed"; at: Place };

/** Every state that a key may be in. */
export type Environment = (key: string) => readonly Supply[];

export const UNSET: readonly Supply[] = [{ state: "unset" }];
export const UNKNOWN: readonly Supply[] = [{ state: "unknown" }];

/** An environment of which nothing is known. */
export const ANYTHING: Environment = () => UNKNOWN;

export interface Setting {
  key: string;
  supply: Supply;
}

export function supplyOf(value: string | undefined, at: Place): Supply {
  return value === undefined ? { state: "unknown" } : { state: "set", value, at };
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

/** For text that we cannot follow: it may set any key that it names. */
export function withMentions(base: Environment, text: () => string): Environment {
  return (key) => (mentions(text(), key) ? UNKNOWN : base(key));
}

/** Defaults fill only what is not set, as dotenv's do. */
export function withDefaults(base: Environment, defaults: Environment, maybe = false): Environment {
  return (key) =>
    base(key).flatMap((supply) => {
      if (supply.state === "set" || supply.state === "unknown") return [supply];
      const filled = defaults(key).filter(({ state }) => state !== "unset");
      return maybe || filled.length === 0 ? [supply, ...filled] : filled;
    });
}

/** An environment that is one of two. It keeps its answers, as both often rest on the same base. */
export function eitherOf(a: Environment, b: Environment): Environment {
  const answers = new Map<string, readonly Supply[]>();
  return (key) => remember(answers, key, () => [...new Set([...a(key), ...b(key)])]);
}

/** In a format string, a name may follow an escaped line break. */
export function mentions(text: string, key: string): boolean {
  return text.includes(key) && new RegExp(`(?:\\b|\\\\n)${escapeRegExp(key)}\\b`).test(text);
}

/** The environment that a dotenv file alone would give. */
export function envFile(registry: Registry, file: string): Environment {
  return (key) => {
    const text = textOf(registry, file);
    const entries = text.includes(key) ? parseDotenv(text).entries : [];
    const entry = entries.findLast((each) => each.key === key && !each.commented);
    if (!entry) return UNSET;
    const at = { file, ...new Lines(text).span(entry.start, entry.start + key.length) };
    return [supplyOf(/\$|^encrypted:/.test(entry.value) ? undefined : entry.value, at)];
  };
}
