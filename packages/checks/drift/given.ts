// Is a process given a key that nothing it possibly runs reads, while it reads the twin?
import { isField, keysOf } from "#model/keys/keys";
import { otherReaderOf } from "#model/keys/other-readers";
import { isOwnPrefix } from "#model/keys/prefixes";
import { reachOf } from "#model/keys/reach";
import { lookupsOf, usageOf } from "#model/keys/usage";
import type { Registry } from "#model/registry";
import { unitOf } from "#model/units";
import { at, type KeyPlace } from "#sources/facts";
import { wordsOf } from "#sources/key-words";
import { firstOf } from "#support/collections";
import { folderOf, isWithin } from "#support/paths";
import { dependencyNamedBy, knownKey } from "#tools/keys";
import { lookalikesOf } from "./lookalikes.js";
import { isPublicPrefix, isSlip, type Resemblance, type WordChange } from "./resemblance.js";
import { excusedBy, type Verdict } from "./verdict.js";
import { isOneKey, tellsOthersApart } from "./word-changes.js";

/** Where a key is given beside all that was there, so that a copy of another key loses nothing. */
const ADDITIVE = /^(?:dockerfile|shell|dotenv)$/;

export function judgeGiven(registry: Registry, place: KeyPlace): Verdict {
  return registry.memo(findVerdict, place);
}

function findVerdict(registry: Registry, place: KeyPlace): Verdict {
  const readers = readersOf(registry, place.key);
  // A name that some other program reads is a setting, and only a slip of it is suspect.
  const suspects = lookalikesOf(registry, place.key).filter(
    (each) =>
      isSlip(each.resemblance) ||
      (readers.length === 0 && isChangedWord(registry, place, each.twin, each.resemblance)),
  );
  return firstOf(suspects, ({ twin: key, resemblance }) => {
    const twin = readerServed(registry, place, key, readers);
    // Tests have settings of their own, such as `TEST_DATABASE_URL`.
    if (
      !twin ||
      (!isSlip(resemblance) && registry.hasMark(twin.file, "test") && !isForTests(registry, place))
    )
      return undefined;
    const reader = readers.find(({ file }) => reachOf(registry, place).mayServe(file));
    const reason = reader
      ? `${at(reader)} reads it`
      : excuseFor(registry, place, twin, resemblance);
    return excusedBy(reason, { kind: "neverRead", twin });
  });
}

function isForTests(registry: Registry, place: KeyPlace): boolean {
  return (
    registry.hasMark(place.file, "test") ||
    reachOf(registry, place)
      .processes()
      .some(({ code }) => code?.kind === "tests")
  );
}

function readersOf(registry: Registry, key: string): KeyPlace[] {
  const { reads, declarations } = usageOf(registry, key);
  return [...declarations.filter(isField), ...reads];
}

/** What uses a key: its constant, its reads, else lookups in an `env` that is handed in. */
function usersOf(registry: Registry, key: string): KeyPlace[] {
  const readers = readersOf(registry, key);
  return [
    ...keysOf(registry).constantsOf(key),
    ...(readers.length > 0 ? readers : lookupsOf(registry, key)),
  ];
}

/** The place, in product code if there is one, that would take the twin from this line. */
function readerServed(
  registry: Registry,
  place: KeyPlace,
  twin: string,
  ownReaders: readonly KeyPlace[],
): KeyPlace | undefined {
  const served = usersOf(registry, twin).filter(
    ({ file, via, local }) =>
      !local &&
      !ownReaders.some((reader) => reader.file === file) &&
      // Compose and its like interpolate from an env file, and from no process.
      (registry.hasMark(file, "script") ||
        via === "shell" ||
        (place.via === "dotenv" && file !== place.file)) &&
      reachOf(registry, place).serves(file),
  );
  const product = served.filter(({ file }) => !registry.hasMark(file, "test"));
  return product.find(({ file }) => registry.hasMark(file, "script")) ?? product[0] ?? served[0];
}

function isChangedWord(
  registry: Registry,
  { key }: KeyPlace,
  twin: string,
  change: WordChange,
): boolean {
  const areBothIdle = usageOf(registry, twin).gives.length === 0;
  const { own, other, before } = change;
  // Beside a key that works, a longer name is most often for something narrower.
  const isPrefixed = before.length === 0 && (isPublicPrefix(own) || isOwnPrefix(registry, own[0]));
  if (!areBothIdle && (knownKey(twin) || (other.length === 0 && !isPrefixed))) return false;
  if (!isOneKey(registry, { ...change, key, twin, areBothIdle })) return false;
  if (before.length > 0 && own.length > 0 && tellsOthersApart(registry, key, change)) return false;
  // A platform sets many well-known keys, so only code's own use of one shows that it is wanted.
  return (
    (areBothIdle && !knownKey(twin)) ||
    usersOf(registry, twin).some(({ file }) => registry.hasMark(file, "script"))
  );
}

function excuseFor(
  registry: Registry,
  place: KeyPlace,
  twin: KeyPlace,
  resemblance: Resemblance,
): string | undefined {
  const other = otherReaderOf(registry, place);
  if (other && !(other.isLoose && isSlip(resemblance))) return other.reason;
  const family = knownKey(place.key)?.tool;
  if (
    family !== undefined &&
    resemblance === "abbreviation" &&
    wordsOf(place.key)[0] !== wordsOf(twin.key)[0]
  )
    return `its first word shows that it is for ${family}`;
  const { reads, gives, listings, declarations } = usageOf(registry, twin.key);
  if (
    usageOf(registry, place.key).declarations.length > 0 &&
    gives.length + declarations.length === 0
  )
    return "it has a constant, so the other name is the wrong one";
  const beside = [...gives, ...listings].filter(({ file }) => file === place.file);
  if (beside.some(({ group }) => group !== undefined && group === place.group))
    return `both are set together, at ${at(place)}`;
  const isPassedOn = place.role === "set" && resemblance !== "typo";
  const isCopy = ({ file, line }: KeyPlace): boolean =>
    file === place.file &&
    (line === place.line
      ? isPassedOn || ADDITIVE.test(place.via)
      : isPassedOn && !registry.hasMark(file, "test"));
  if (reads.some(isCopy)) return `it is a copy of the other, made at ${at(place)}`;
  return isSlip(resemblance)
    ? undefined
    : deliberateName(registry, place, twin, resemblance, beside.length > 0);
}

/** What shows that a name with another word in it was meant. */
function deliberateName(
  registry: Registry,
  place: KeyPlace,
  twin: KeyPlace,
  { own, other, before }: WordChange,
  isBeside: boolean,
): string | undefined {
  const isTest = registry.hasMark(place.file, "test");
  if (place.via === "dotenv" && twin.via === "shell" && !isWithin(folderOf(place.file), twin.file))
    return `nothing shows that ${twin.file} loads this file`;
  if (place.role === "set") {
    if (!isTest) return "code sets it for a library or a program that is not followed";
    if (isBeside || place.deletes) return "the test tells the two apart";
    if (own.length > 0 && other.length === 0 && !isOwnPrefix(registry, own[0]))
      return "a test may make a longer name up";
  }
  if (place.via === "turbo" && isPublicPrefix(other))
    return "Turborepo passes a bundler's public keys on by itself";
  const dependency =
    before.length === 0 && own.length === 0 && !isPublicPrefix(other)
      ? dependencyNamedBy(registry, unitOf(registry, twin.file), place.key)
      : undefined;
  return dependency && `it is named after the dependency ${dependency}, which may read it`;
}
