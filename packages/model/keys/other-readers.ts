// What may read a key that it is given, beside the reads that have a place.
import { at, type KeyPlace } from "#sources/facts";
import { isKeyWord } from "#sources/key-names";
import { isInFixtures } from "#sources/selection";
import { firstOf } from "#support/collections";
import { frameworkReading, knownKey } from "#tools/keys";
import type { Process } from "../processes/types.js";
import type { Registry } from "../registry.js";
import { unitOf, unitsWithin } from "../units.js";
import { keysOf, type UnseenPlace } from "./keys.js";
import { reachOf } from "./reach.js";
import { childrenStartedBy } from "./scripts.js";
import { familiesOf, mentionOf, usageOf } from "./usage.js";

export interface OtherReader {
  /** A clause: `Nuxt reads it by itself`. */
  reason: string;
  /** It takes some keys of this kind, but has no use for a misspelt one. */
  isLoose?: true;
}

/** With fewer keys read by name, nothing shows that names are how a program gets its settings. */
const MANY_KEYS = 20;

/** Fewer keys show nothing of whom they are for. */
const LARGE_BLOCK = 8;

/** The surest one. */
export function otherReaderOf(registry: Registry, place: KeyPlace): OtherReader | undefined {
  return registry.memo(findOtherReader, place);
}

function findOtherReader(registry: Registry, place: KeyPlace): OtherReader | undefined {
  let loose: OtherReader | undefined;
  for (const find of [
    tool,
    ownFile,
    family,
    mention,
    foreignCode,
    childProcess,
    unseenRead,
    otherProgram,
  ]) {
    const found = find(registry, place);
    if (found && !found.isLoose) return found;
    loose ??= found;
  }
  return loose;
}

function tool(registry: Registry, place: KeyPlace): OtherReader | undefined {
  const { key, file } = place;
  const units = [unitOf(registry, file), ...unitsWithin(registry, unitOf(registry, file))];
  const framework = firstOf(units, (unit) => frameworkReading(registry, unit, key));
  if (framework !== undefined) return { reason: `${framework} reads it by itself` };
  const known = knownKey(key);
  return (
    known && { reason: `${known.tool} reads or sets it`, ...(!known.isExact && { isLoose: true }) }
  );
}

function ownFile(_registry: Registry, { local, file }: KeyPlace): OtherReader | undefined {
  return local && { reason: `${file} uses it itself` };
}

function family(registry: Registry, place: KeyPlace): OtherReader | undefined {
  const found = familiesOf(registry, place.key).find(({ file }) =>
    reachOf(registry, place).mayServe(file),
  );
  return found && { reason: `the computed key ${found.pattern} in ${found.file} covers it` };
}

function mention(registry: Registry, place: KeyPlace): OtherReader | undefined {
  const file = mentionOf(registry, place.key, reachOf(registry, place).mayServe);
  return file === undefined ? undefined : { reason: `${file} mentions it, and may use it` };
}

function foreignCode(registry: Registry, place: KeyPlace): OtherReader | undefined {
  const processes = reachOf(registry, place).processes();
  return firstOf(processes, ({ code, owner, kind }) => {
    if (code?.kind !== "foreign") return undefined;
    // Every action and command of a job gets the job's keys, whoever they are meant for.
    const isShared =
      kind !== "service" &&
      owner !== undefined &&
      processes.includes(owner) &&
      owner.children.length > 1;
    return {
      reason: `it goes to ${code.name}, whose code is not in this repository`,
      ...(isShared && { isLoose: true }),
    };
  });
}

/** An image with a name like ours may be a sister project's, or the product that this one works with. */
function otherProgram(registry: Registry, place: KeyPlace): OtherReader | undefined {
  if (place.role !== "supply" || place.group === undefined || place.via === "dotenv")
    return undefined;
  const block = keysOf(registry)
    .inFile(place.file)
    .filter(({ key, group }) => group === place.group && key !== place.key && !knownKey(key));
  const isTaken = ({ key }: KeyPlace): boolean => scriptsNaming(registry, key).length > 0;
  const isOurs = ({ code }: Process): boolean =>
    code?.kind === "file" && registry.hasMark(code.file, "script");
  return block.length >= LARGE_BLOCK &&
    block.filter(isTaken).length * 2 < block.length &&
    !reachOf(registry, place).processes().some(isOurs)
    ? {
        reason: "no script here reads most of the keys beside it, so they are for another program",
        isLoose: true,
      }
    : undefined;
}

/** Fixtures are not read, and a program that a test writes out is only text. */
function childProcess(registry: Registry, { key, file, role }: KeyPlace): OtherReader | undefined {
  const child = (role === "set" ? childrenStartedBy(registry, file) : []).find(
    ({ words, cwd = "" }) =>
      [...words, `${cwd}/`].some(isInFixtures) ||
      words.some(
        (word) => word.includes(`env.${key}`) || (word === "*" && registry.mentions(file, key)),
      ),
  );
  return child && { reason: `${at(child)} starts a program whose code is not followed` };
}

/**
 * Most large programs look a computed name up somewhere, for a plugin or a user's template. That is
 * not how they get their own settings, if they name most of the keys that are given beside this one.
 */
function unseenRead(registry: Registry, place: KeyPlace): OtherReader | undefined {
  const keys = keysOf(registry);
  const { serves } = reachOf(registry, place);
  const reads = keys.unseenReads.filter(
    ({ file }) => file === place.file || (!registry.hasMark(file, "test") && serves(file)),
  );
  const isProxy = ({ how }: UnseenPlace): boolean => how === "proxy";
  const read = reads.find(({ file }) => file === place.file) ?? reads.find(isProxy) ?? reads[0];
  if (!read) return undefined;
  const reason = `${at(read)} reads keys without naming them`;
  const isNamed = (key: string): boolean => scriptsNaming(registry, key).some(serves);
  // A key that is asked of a Proxy shows only as a mention, and those of one word are not indexed.
  if (read.file === place.file || (isProxy(read) && !isKeyWord(place.key))) return { reason };
  let named = 0;
  if (!keys.keys.some((key) => isNamed(key) && ++named >= MANY_KEYS)) return { reason };
  const beside = keys
    .inFile(place.file)
    .filter(({ key, role }) => role === place.role && key !== place.key && !knownKey(key));
  const isMostlyNamed = beside.filter(({ key }) => isNamed(key)).length * 2 >= beside.length;
  return isMostlyNamed && !isProxy(read) ? undefined : { reason, isLoose: true };
}

function scriptsNaming(registry: Registry, key: string): string[] {
  const { reads, declarations } = usageOf(registry, key);
  return [...reads, ...declarations]
    .map(({ file }) => file)
    .filter((file) => registry.hasMark(file, "script"));
}
