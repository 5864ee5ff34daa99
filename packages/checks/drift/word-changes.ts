// When two names that differ by a whole word are one key. Most such names are two settings.
import { keysOf } from "#model/keys/keys";
import { hasOwnPrefix, isOwnPrefix } from "#model/keys/prefixes";
import { usageOf } from "#model/keys/usage";
import type { Registry } from "#model/registry";
import { isCommonWord, wordsOf } from "#sources/key-words";
import { knownKey } from "#tools/keys";
import { isPublicPrefix, type WordChange } from "./resemblance.js";

export interface ChangedPair extends WordChange {
  key: string;
  twin: string;
  /** One is given and never read, and the other is read and never given. */
  areBothIdle: boolean;
}

/** Each line has words that people use for one another. */
const SYNONYMS = `KEY TOKEN SECRET PAT
  SECRET ACCESS AUTH API
  SECRET PASSWORD
  URL URI ENDPOINT DSN
  HOST SERVER
  DIR PATH FOLDER ROOT
  FILE PATH
  TIMEOUT DEADLINE
  TTL EXPIRY EXPIRATION LIFETIME
  MAX LIMIT
  SMTP MAIL EMAIL
  FROM SENDER
  SSL TLS
  RETRIES ATTEMPTS
  ALLOWLIST WHITELIST
  BLOCKLIST DENYLIST BLACKLIST`
  .split("\n")
  .map((line) => line.trim().split(" "));

/** Opposites and roles, which tell two settings of one kind apart. */
const ROLE =
  /^(?:READ(?:ER|ONLY)?|WRITER?|R[OW]|MIN|MAX|LOW|HIGH|SOFT|HARD|PRIMARY|SECONDARY|REPLICA|MASTER|SLAVE|LEADER|FOLLOWER|STANDBY|BACKUP|FALLBACK|SOURCE|SRC|TARGET|DEST(?:INATION)?|(?:IN|OUT)(?:BOUND|PUT|GOING|COMING)?|(?:IN|EX)TERNAL|(?:IM|EX)PORT|(?:IN|EX)CLUDE|(?:UP|DOWN)(?:LOAD|STREAM)|SEND|RECEIVE|PRODUCER|CONSUMER|PUBLISH(?:ER)?|SUBSCRIBER?|REQUEST|RESPONSE|START|END|STOP|FIRST|LAST|BEFORE|AFTER|OLD|NEW|ALLOW(?:ED)?|DENY|BLOCK(?:ED)?|SUCCESS|FAILURE|PUBLIC|PRIVATE|LOCAL|REMOTE|CLIENT|SERVER|FRONTEND|BACKEND|ADMIN|USER|DEV|TEST|STAGING|PROD(?:UCTION)?|SANDBOX|LIVE)$/;

export function isOneKey(registry: Registry, pair: ChangedPair): boolean {
  if (pair.own.length > 0 && pair.other.length > 0) return isSwappedWord(registry, pair);
  const { key, twin, own, other, before, after } = pair;
  const [extra, rest] = [
    [...own, ...other],
    [...before, ...after],
  ];
  const isPrefix =
    before.length === 0 && (isPublicPrefix(extra) || isOwnPrefix(registry, extra[0]));
  if (pair.areBothIdle) {
    // Mentions of a key of one word are not indexed, so it takes a prefix to believe it unused.
    if (isPrefix) return rest.length > 1 || hasSubject(rest) || isPublicPrefix(extra);
    const isItsFile =
      after.length === 0 && /^(?:FILE|PATH)$/.test(extra.join()) && hasSubject(rest);
    return rest.length > 1 && (isItsFile || !isInFamily(registry, pair));
  }
  // Beside a key that works, so little speaks for a mistake that the rest has to be telling.
  const hasSlipToo = wordsOf(key).length !== rest.length + own.length;
  const isTelling =
    hasSubject(rest) || (hasOwnPrefix(registry, key) && hasOwnPrefix(registry, twin));
  return rest.length > 1 && isTelling && !hasSlipToo && !isInFamily(registry, pair);
}

function isSwappedWord(registry: Registry, pair: ChangedPair): boolean {
  const { twin, own, other, before, after, areBothIdle } = pair;
  const [a, b] = [own.join("_"), other.join("_")];
  const rest = [...before, ...after];
  if (isNegation(a, b) || isNegation(b, a)) return hasSubject(rest);
  if (!areBothIdle) return false;
  if (isPublicPrefix(own) && isPublicPrefix(other)) return true;
  if (SYNONYMS.some((words) => words.includes(a) && words.includes(b))) return hasSubject(rest);
  // The last word says what kind of value it is, and a key with a default needs no one to give it.
  if (ROLE.test(a) || ROLE.test(b) || after.length === 0 || knownKey(twin)) return false;
  const { reads, declarations } = usageOf(registry, twin);
  if ([...reads, ...declarations].some(({ optional }) => optional)) return false;
  // More than a vendor's name and common words, as `GOOGLE_CLIENT_ID` is.
  const isTelling =
    rest.length > 1 && (isOwnPrefix(registry, rest[0]) || hasSubject(rest.slice(1)));
  return isTelling && !isInFamily(registry, pair);
}

/** One switch is written the other way round. */
function isNegation(yes: string, no: string): boolean {
  return /^ENABLED? DISABLED?$|^ALLOW DISALLOW$/.test(`${yes} ${no}`);
}

function hasSubject(words: readonly string[]): boolean {
  return !words.every(isCommonWord);
}

/** A third key has the same words around another one. */
function isInFamily(registry: Registry, { key, twin, before, after }: ChangedPair): boolean {
  return keysOf(registry).keys.some((third) => {
    const words = wordsOf(third);
    return (
      words.length <= before.length + after.length + 1 &&
      before.every((word, index) => words[index] === word) &&
      after.every((word, index) => words.at(index - after.length) === word) &&
      third !== key &&
      third !== twin
    );
  });
}

/** Two more keys, both read, differ in the same way: `REDIS_HOST` and `REDIS_CACHE_HOST`. */
export function tellsOthersApart(
  registry: Registry,
  key: string,
  { before, own, other }: WordChange,
): boolean {
  const ours = [...before, ...own, ""].join("_");
  const theirs = [...before, ...other, ""].join("_");
  const isRead = (name: string): boolean => usageOf(registry, name).reads.length > 0;
  return keysOf(registry).keys.some(
    (name) =>
      name !== key && name.startsWith(ours) && isRead(name) && isRead(name.replace(ours, theirs)),
  );
}
