// What still sets, lists or documents a key after a change has removed its last reader?
import { type DroppedKey, droppedKeysOf } from "#model/keys/dropped";
import { keysOf } from "#model/keys/keys";
import { reachOf, sampleOf } from "#model/keys/reach";
import { familiesOf, mentionOf } from "#model/keys/usage";
import type { Registry } from "#model/registry";
import { oldMentionsIn } from "#model/searches";
import { unitOf } from "#model/units";
import { at, type KeyPlace, type Place } from "#sources/facts";
import { groupBy } from "#support/collections";
import { isWithin } from "#support/paths";
import { frameworkReading, knownKey } from "#tools/keys";
import { externalEntryFor } from "../exceptions/tables.js";
import { type Check, type Finding, ROLE_VERBS } from "../types.js";

/** Pages that tell of the past, where an old name belongs. */
const HISTORY =
  /(?<![a-z])(?:change-?(?:logs?|sets?)|changes|history|news|releases?|migrat(?:e|ing|ions?)|upgrad(?:e|es|ing)|breaking|deprecat\w+|blogs?|posts|versioned|archived?|adrs?|rfcs?)(?![a-z])|\d{4}-\d\d-\d\d/i;

const SAMPLE_PROJECT = /^(?:.*\/)?(?:examples?|samples?)\/[^/]+(?=\/)/;

type Leftover = Finding<"removed" | "replaced"> & { file: string };

export const findLeftoverKeys: Check<Leftover> = (registry, file) =>
  droppedKeysOf(registry).size === 0 ? [] : (registry.memo(leftoversByFile).get(file) ?? []);

function leftoversByFile(registry: Registry): Map<string, Leftover[]> {
  const leftovers = [...droppedKeysOf(registry)]
    .filter(
      ([key, { read }]) => !externalEntryFor(registry, key) && !mayStillBeRead(registry, read),
    )
    .flatMap(([, dropped]) => leftoversOf(registry, dropped));
  return groupBy(leftovers, ({ file }) => file);
}

function leftoversOf(registry: Registry, { read, successor }: DroppedKey): Leftover[] {
  const { key } = read;
  const [base = registry] = registry.bases;
  const named = keysOf(registry)
    .placesOf(key)
    // A line may hold both a field and the read that fills it.
    .filter(({ role, through, deletes }) => role !== "read" && through === undefined && !deletes)
    .map((place) => ({ place, verb: ROLE_VERBS[place.role] }));
  const described = registry
    .filesWithWord(key)
    .filter((file) => registry.hasMark(file, "prose") && !HISTORY.test(file))
    .flatMap((file) => oldMentionsIn(registry, base, file, key, successor?.key))
    .map((place: Place) => ({ place, verb: "documented" }));
  const isElsewhere = (file: string): boolean => {
    const sample = sampleOf(registry, file) ?? SAMPLE_PROJECT.exec(file)?.[0];
    return sample !== undefined && !isWithin(sample, read.file);
  };
  const byLine = groupBy([...named, ...described], ({ place }) => at(place));
  return [...byLine.values()].flatMap(([first]) => {
    if (!first || isElsewhere(first.place.file)) return [];
    const { file, start, end } = first.place;
    return {
      file,
      start,
      end,
      key,
      messageId: successor ? "replaced" : "removed",
      data: {
        key,
        verb: first.verb,
        reader: read.file,
        successor: successor?.key ?? "",
        read: successor ? at(successor) : "",
      },
      related: successor && [{ ...successor, label: `${successor.key} is read here` }],
      otherFiles: [read.file],
    };
  });
}

function mayStillBeRead(registry: Registry, { key, file }: KeyPlace): boolean {
  const keys = keysOf(registry);
  const [base = registry] = registry.bases;
  const goesElsewhere = (place: KeyPlace): boolean =>
    place.role === "supply" &&
    reachOf(registry, place)
      .processes()
      .some(({ code, kind }) => code?.kind === "foreign" && kind === "service");
  // A read by name may have given way to a loop or a loader.
  const hasNewUnseenRead = keys.unseenReads.some(
    (read) =>
      base.hashOf(read.file) !== registry.hashOf(read.file) &&
      !registry.hasMark(read.file, "test") &&
      keys.unseenReadsIn(read.file).length > keysOf(base).unseenReadsIn(read.file).length,
  );
  return (
    hasNewUnseenRead ||
    knownKey(key) !== undefined ||
    frameworkReading(registry, unitOf(registry, file), key) !== undefined ||
    familiesOf(registry, key).length > 0 ||
    mentionOf(registry, key, (each) => !registry.hasMark(each, "test")) !== undefined ||
    keys.placesOf(key).some(goesElsewhere)
  );
}
