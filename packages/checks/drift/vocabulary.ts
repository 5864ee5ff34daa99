// Which words say what a key is about, and which any key might have.
import { keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import { groupBy } from "#support/collections";
import { knownKey } from "#tools/keys";
import { allPackages } from "#tools/npm/packages";
import { withoutPublicPrefix, wordsOf } from "./resemblance.js";

const GENERIC = new Set(
  `ACCESS ACCOUNT ADDR ADDRESS ADMIN API APP ARN AUTH BASE BRANCH BUCKET BUILD CACHE CERT CLI CLIENT COMMIT CONFIG CONNECTION COUNT
   DATA DATABASE DB DEBUG DEFAULT DEV DIR DISABLE DISABLED DOMAIN DSN EMAIL ENABLE ENABLED ENDPOINT ENV ENVIRONMENT FILE FORMAT FROM
   HOME HOST HOSTNAME HTTP ID IMAGE INDEX INPUT INTERVAL IS KEY LEVEL LIMIT LOCAL LOCATION LOG MAX MIN MODE MODEL MS MY NAME NAMESPACE NEXT NO NUMBER
   OAUTH ORG ORIGIN OUTPUT PASS PASSWORD PATH PORT PREFIX PRIVATE PROD PROJECT PROVIDER PUBLIC REF REGION RELEASE REPO ROOT RUN SECONDS SECRET
   SERVER SERVICE SHA SIZE SKIP STRING TAG TEST TIMEOUT TOKEN TYPE URI URL USE USER USERNAME VALUE VAR VERSION WEBHOOK`.split(
    /\s+/,
  ),
);
const OPPOSITES = [
  ["ENABLED", "DISABLED"],
  ["ENABLE", "DISABLE"],
  ["ENABLE", "DISABLED"],
  ["ENABLED", "DISABLE"],
  ["ALLOW", "DISALLOW"],
];

/** Words that people use for one another. */
const INTERCHANGEABLE = [
  "KEY TOKEN SECRET PAT",
  "SECRET ACCESS AUTH API",
  "SECRET PASSWORD",
  "URL URI ENDPOINT DSN",
  "HOST SERVER",
  "DIR PATH FOLDER ROOT",
  "FILE PATH",
  "TIMEOUT DEADLINE",
  "TTL EXPIRY EXPIRATION LIFETIME",
  "MAX LIMIT",
  "SMTP MAIL EMAIL",
  "FROM SENDER",
  "SSL TLS",
  "RETRIES ATTEMPTS",
  "ALLOWLIST WHITELIST",
  "BLOCKLIST DENYLIST BLACKLIST",
].map((line) => line.split(" "));
/** Other makers' servers, whose names start many projects' keys. */
const INFRASTRUCTURE =
  /^(?:REDIS|VALKEY|POSTGRES(?:QL)?|PG|MYSQL|MARIADB|MONGO(?:DB)?|KAFKA|RABBITMQ|CLICKHOUSE|MINIO|ELASTIC(?:SEARCH)?|OPENSEARCH|NGINX|KEYCLOAK|GRAFANA|DOCKER|SMTP|S3|AWS|AZURE|GOOGLE|GITHUB|OPENAI|STRIPE)$/;

/** A word of the made-up names that tests give to sample variables. */
export function isPlaceholder(word: string): boolean {
  return /^(?:MY|VAR|FOO|BAR|BAZ|DUMMY|FAKE|SOME|OTHER|ANOTHER|UNRELATED|UNKNOWN)$/.test(word);
}

export function areInterchangeable(a = "", b = ""): boolean {
  return INTERCHANGEABLE.some((words) => words.includes(a) && words.includes(b));
}

export function isOwnPrefix(registry: Registry, word: string): boolean {
  return registry.saved.memo(ownPrefixes).has(word);
}

export function isGeneric(word: string): boolean {
  return GENERIC.has(word);
}

export function areOpposites(a = "", b = ""): boolean {
  return OPPOSITES.some((pair) => pair.includes(a) && pair.includes(b));
}

export function firstWordOf(key: string): string {
  return wordsOf(withoutPublicPrefix(key))[0] ?? "";
}

/** Whether a key starts with a word that this project puts before its own keys. */
export function hasOwnPrefix(registry: Registry, key: string): boolean {
  return wordsOf(key).length > 1 && isOwnPrefix(registry, firstWordOf(key));
}

/** The words of the project's name and of its packages' scopes. */
export function projectWords(registry: Registry): ReadonlySet<string> {
  return registry.saved.memo(wordsOfNames);
}

function wordsOfNames(registry: Registry): Set<string> {
  const names = allPackages(registry).map(({ folder, name = "" }) =>
    folder === "" ? name : (/^@[^/]+/.exec(name)?.[0] ?? ""),
  );
  return new Set(
    names
      .flatMap((name) => name.toUpperCase().split(/[^A-Z\d]+/))
      .filter((word) => word !== "" && !isGeneric(word)),
  );
}

/** A word of the project's name, or the first word of a large share of the keys that its code reads. */
function ownPrefixes(registry: Registry): Set<string> {
  const keys = keysOf(registry);
  const read = keys.keys.filter(
    (key) =>
      !knownKey(key) &&
      keys
        .placesOf(key)
        .some(({ role, local }) => !local && (role === "read" || role === "declare")),
  );
  const common = [...groupBy(read, firstWordOf)]
    .filter(
      ([word, { length }]) =>
        !isGeneric(word) && !INFRASTRUCTURE.test(word) && length >= 2 && length >= read.length / 4,
    )
    .map(([word]) => word);
  return new Set([...projectWords(registry), ...common]);
}
