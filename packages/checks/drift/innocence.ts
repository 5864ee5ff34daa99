// Everything innocent that can explain an orphan. Each explanation is shown by `livegate explain`.
import type { Registry } from "#model/registry";
import { receiversOf } from "#model/services/receivers-of";
import { at, type KeyPlace } from "#sources/facts";
import { knownKey } from "#tools/keys";
import { type Resemblance, withoutPublicPrefix } from "./resemblance.js";
import { familyOf, lookupsOf, mentionOf, type Standing } from "./standing.js";
import { hasOwnPrefix, isOwnPrefix, projectWords } from "./vocabulary.js";

export interface Pair {
  orphan: Standing;
  twin: Standing;
  resemblance: Resemblance;
}

/** Why something outside the repository's code may use a key, whatever it resembles. */
export function outsideUse(
  registry: Registry,
  standing: Standing,
  isSlip = false,
): string | undefined {
  const { key, gives, listings } = standing;
  const known = knownKey(key);
  if (known && (known.isExact || !isSlip)) return `${known.tool} reads or sets it`;
  const local = [...gives, ...listings].find((place) => place.local);
  if (local) return `the script or workflow that gives it uses it, at ${at(local)}`;
  const family = standing.reads.length === 0 ? familyOf(registry, key) : undefined;
  if (family) return `the computed key ${family.pattern} in ${family.file} covers it`;
  for (const place of gives) {
    const image = foreignImageOf(registry, place);
    if (image !== undefined) return `it goes to another maker's ${image}, at ${at(place)}`;
  }
  return undefined;
}

export function innocentExplanation(registry: Registry, pair: Pair): string | undefined {
  const { orphan, twin, resemblance } = pair;
  if (resemblance.kind === "number") return "the two differ in a number";
  return (
    outsideUse(registry, orphan, resemblance.kind === "slip") ??
    publicCopy(pair) ??
    anotherProgram(registry, pair) ??
    sameFile(registry, pair) ??
    translation(registry, orphan, twin) ??
    translation(registry, twin, orphan) ??
    alias(pair) ??
    sameMap([...orphan.gives, ...orphan.listings], [...twin.gives, ...twin.listings])
  );
}

function publicCopy({ orphan, twin }: Pair): string | undefined {
  const isCopy = withoutPublicPrefix(orphan.key) === withoutPublicPrefix(twin.key);
  const areBothRead = orphan.reads.length > 0 && twin.reads.length > 0;
  return isCopy && areBothRead
    ? "one is a bundler's public copy of the other, and both are read"
    : undefined;
}

/** A key that the project's scripts do not read, and something else does, is that thing's setting. */
function anotherProgram(
  registry: Registry,
  { orphan, twin, resemblance }: Pair,
): string | undefined {
  const isScript = ({ file }: KeyPlace): boolean => registry.hasMark(file, "script");
  if (!orphan.reads.some(isScript) || [...twin.reads, ...twin.declarations].some(isScript))
    return undefined;
  // No one means to be a typo away from a key that is known, or known to be read.
  const isTypo =
    resemblance.kind === "slip" &&
    (resemblance.slip === "typo" || resemblance.slip === "word order");
  if (isTypo && (twin.reads.length > 0 || knownKey(twin.key))) return undefined;
  const user = twin.reads[0]?.file ?? mentionOf(registry, twin.key);
  const use = user === undefined ? outsideUse(registry, twin) : `${user} may use it`;
  return use === undefined ? undefined : `that key is something else's: ${use}`;
}

function sameFile(registry: Registry, { orphan, twin, resemblance }: Pair): string | undefined {
  const readsOf = ({ key, reads }: Standing): KeyPlace[] => [...reads, ...lookupsOf(registry, key)];
  // A schema often stands beside the code that reads its keys, and a typo there is no fallback.
  const isTypo = resemblance.kind === "slip" && resemblance.slip === "typo";
  const isChained = (file: string): boolean =>
    registry.facts(file).script?.fallbacks?.includes(twin.key) === true;
  const twinReads = readsOf(twin).filter(
    ({ file, via }) => !isTypo || via !== "schema" || isChained(file),
  );
  const shared = readsOf(orphan).find(({ file }) =>
    twinReads.some((read) => read.file === file),
  )?.file;
  return shared && `${shared} reads both, as a fallback or as two settings`;
}

/** As a bundler's configuration does, with `env: { apiUrl: process.env.API_URL }`. */
function translation(registry: Registry, from: Standing, to: Standing): string | undefined {
  const isPassedOn = to.reads.length > 0;
  const read = from.reads.find(
    ({ file }) => !registry.hasMark(file, "test") && to.gives.some((give) => give.file === file),
  );
  return isPassedOn && read ? `${read.file} passes one on as the other` : undefined;
}

/** `ENV DB=${DATABASE}` adds a name and keeps the other. In Compose, only the new one would arrive. */
function alias({ orphan, twin }: Pair): string | undefined {
  const copy = orphan.gives.find(
    ({ file, line, via }) =>
      (via === "dockerfile" || via === "shell" || via === "dotenv") &&
      twin.reads.some((read) => read.file === file && read.line === line),
  );
  return copy && `it is a copy of the other, made at ${at(copy)}`;
}

function sameMap(gives: readonly KeyPlace[], twinGives: readonly KeyPlace[]): string | undefined {
  const shared = gives.find(
    ({ file, group }) =>
      group !== undefined && twinGives.some((give) => give.file === file && give.group === group),
  );
  return shared && `both are set together, at ${at(shared)}`;
}

/** An image is ours if it is built here, has the project's name, or is given a key with our prefix. */
export function foreignImageOf(registry: Registry, place: KeyPlace): string | undefined {
  if (place.role !== "supply" || hasOwnPrefix(registry, place.key)) return undefined;
  return receiversOf(registry, place).find(
    ({ image }) => image !== undefined && !isOurImage(registry, image),
  )?.image;
}

function isOurImage(registry: Registry, image: string): boolean {
  const name = image.toUpperCase().replace(/[:@][^/]*$/, "");
  const parts = name.split(/[^A-Z\d]+/);
  return (
    parts.some((part) => isOwnPrefix(registry, part)) ||
    [...projectWords(registry)].some((word) => word.length > 4 && name.includes(word))
  );
}
