// Which first words mark a key as the project's own.
import { isCommonWord, wordsOf } from "#sources/key-words";
import { groupBy } from "#support/collections";
import { knownKey, withoutPublicPrefix } from "#tools/keys";
import { allPackages } from "#tools/npm/packages";
import type { Registry } from "../registry.js";
import { keysOf } from "./keys.js";
import { usageOf } from "./usage.js";

/** Servers and services whose names start many projects' keys. */
const INFRASTRUCTURE =
  /^(?:REDIS|VALKEY|POSTGRES(?:QL)?|PG|MYSQL|MARIADB|MONGO(?:DB)?|KAFKA|RABBITMQ|CLICKHOUSE|MINIO|ELASTIC(?:SEARCH)?|OPENSEARCH|NGINX|KEYCLOAK|GRAFANA|DOCKER|SMTP|S3|AWS|AZURE|GOOGLE|GITHUB|OPENAI|STRIPE)$/;

/** A word of the project's name, or the first word of a large share of the keys that its code reads. */
export function isOwnPrefix(registry: Registry, word = ""): boolean {
  return registry.saved.memo(findOwnPrefixes).has(word);
}

export function hasOwnPrefix(registry: Registry, key: string): boolean {
  return wordsOf(key).length > 1 && isOwnPrefix(registry, firstWordOf(key));
}

function firstWordOf(key: string): string {
  return wordsOf(withoutPublicPrefix(key))[0] ?? "";
}

function findOwnPrefixes(registry: Registry): Set<string> {
  const named = allPackages(registry)
    .map(({ folder, name = "" }) => (folder === "" ? name : (/^@[^/]+/.exec(name)?.[0] ?? "")))
    .flatMap((name) => name.toUpperCase().match(/[A-Z\d]+/g) ?? []);
  const read = keysOf(registry).keys.filter((key) => {
    const { reads, declarations } = usageOf(registry, key);
    return !knownKey(key) && [...reads, ...declarations].some(({ local }) => !local);
  });
  const frequent = [...groupBy(read, firstWordOf)]
    .filter(
      ([word, { length }]) => !INFRASTRUCTURE.test(word) && length >= Math.max(2, read.length / 4),
    )
    .map(([word]) => word);
  return new Set([...named, ...frequent].filter((word) => !isCommonWord(word)));
}
