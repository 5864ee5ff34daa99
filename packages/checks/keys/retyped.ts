import { type Constant, keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import { at, type Span } from "#sources/facts";
import { publicPrefixOf } from "#tools/keys";
import type { Check, Finding } from "../types.js";
import { constantFor, isExported, isImportable } from "./constants.js";

/** All but `retyped` name the reason why the place cannot be rewritten. */
type MessageId = "retyped" | "inlined" | "inType" | "notExported" | "notPublic";

export interface RetypedFinding extends Finding<MessageId> {
  key: string;
  /** How the key is written: a place's `via`, or the kind of a literal. */
  via: string;
  constant: Constant;
}

interface Spelling extends Span {
  key: string;
  via: string;
}

/** The ways of reading a key that a bundler resolves by the spelling alone. */
const INLINED = ["import.meta.env", "import", "define"];
const BUNDLER_CONFIG = /(?:^|\/)(?:next|webpack|rspack|tsup|tsdown)\.[\w.]*[jt]s$/;
export const DECLARATION_FILE = /\.d\.[cm]?ts$/;

export const findRetypedKeys: Check<RetypedFinding> = (registry, file) => {
  if (!registry.hasMark(file, "script")) return [];
  const keys = keysOf(registry);
  const isHeldElsewhere = (key: string): boolean => {
    const constants = keys.constantsOf(key);
    return constants.length > 0 && constants.every((constant) => constant.file !== file);
  };
  const spellings = new Map<number, Spelling>();
  for (const place of keys.inFile(file)) {
    if (
      place.through === undefined &&
      !place.parsed &&
      !place.isImplied &&
      isHeldElsewhere(place.key)
    )
      spellings.set(place.start, place);
  }
  if (
    registry.words(file).some((word) => isHeldElsewhere(word) && constantFor(registry, file, word))
  ) {
    for (const literal of keys.literalsIn(file)) {
      // One word, or a property of something that is not the environment, may mean anything.
      const counts = literal.kind !== "property" && literal.key.includes("_");
      if (counts && isHeldElsewhere(literal.key))
        spellings.set(literal.start, { ...literal, via: literal.kind });
    }
  }
  return [...spellings.values()].flatMap((spelling) => findingOf(registry, file, spelling) ?? []);
};

function findingOf(
  registry: Registry,
  file: string,
  spelling: Spelling,
): RetypedFinding | undefined {
  const { key, via, start, end } = spelling;
  const constant = constantFor(registry, file, key);
  return (
    constant && {
      key,
      via,
      start,
      end,
      constant,
      messageId: obstacleTo(registry, file, spelling, constant) ?? "retyped",
      data: { key, constant: constant.name, place: at(constant) },
      related: [{ ...constant, label: `${constant.name} is declared here` }],
    }
  );
}

/** Why a spelling of a key cannot become a use of its constant, if it cannot. */
export function obstacleTo(
  registry: Registry,
  file: string,
  { key, via }: { key: string; via: string },
  constant: Constant,
): Exclude<MessageId, "retyped"> | undefined {
  if (via === "type" || via === "interface" || DECLARATION_FILE.test(file)) return "inType";
  if (INLINED.includes(via) || (via === "process.env" && registry.memo(isInlined, key)))
    return "inlined";
  if (constant.file === file) return undefined;
  if (!isExported(registry, constant)) return "notExported";
  return isImportable(registry, file, constant) ? undefined : "notPublic";
}

/** Whether a bundler replaces `process.env.KEY`, by convention or because it is told to. */
function isInlined(registry: Registry, key: string): boolean {
  return (
    publicPrefixOf(key) !== undefined ||
    key === "NODE_ENV" ||
    keysOf(registry)
      .placesOf(key)
      .some(
        ({ via, role, file }) => via === "define" || (role === "set" && BUNDLER_CONFIG.test(file)),
      ) ||
    registry.filesWithWord(key).some(
      (file) =>
        BUNDLER_CONFIG.test(file) &&
        keysOf(registry)
          .literalsIn(file)
          .some((literal) => literal.key === key),
    )
  );
}
