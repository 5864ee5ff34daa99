import type { Span } from "#facts/types";
import { keysOf, type Constant } from "#registry/keys";
import type { Registry } from "#registry/types";
import { PUBLIC_PREFIX } from "../drift/resemblance.js";
import { at, type Check, type Finding } from "../types.js";
import { constantFor, isExported } from "./constants.js";

/** All but `retyped` name the reason why the place cannot be rewritten. */
type MessageId = "retyped" | "inlined" | "inType" | "notExported";

export interface RetypedFinding extends Finding<MessageId> {
  key: string;
  constant: Constant;
}

interface Spelling extends Span {
  key: string;
  via: string;
}

/** The ways of reading a key that a bundler resolves by the spelling alone. */
const INLINED = ["import.meta.env", "import", "define"];

export const findRetypedKeys: Check<RetypedFinding> = (registry, file) => {
  if (!registry.hasMark(file, "script")) return [];
  const keys = keysOf(registry);
  const isHeldElsewhere = (key: string): boolean => {
    const constants = keys.constantsOf(key);
    return constants.length > 0 && constants.every((constant) => constant.file !== file);
  };
  const spellings = new Map<number, Spelling>();
  for (const place of keys.inFile(file)) {
    if (place.through === undefined && isHeldElsewhere(place.key))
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
  const { key, start, end } = spelling;
  const constant = constantFor(registry, file, key);
  return (
    constant && {
      key,
      start,
      end,
      constant,
      messageId: obstacleTo(registry, spelling, constant) ?? "retyped",
      data: { key, constant: constant.name, place: at(constant) },
      related: [{ ...constant, label: `${constant.name} is declared here` }],
    }
  );
}

/** Why a spelling of a key cannot become a use of its constant, if it cannot. */
export function obstacleTo(
  registry: Registry,
  { key, via }: { key: string; via: string },
  constant: Constant,
): Exclude<MessageId, "retyped"> | undefined {
  if (via === "type" || via === "interface") return "inType";
  // Bundlers inline `NODE_ENV` as they do the public keys.
  const isInlinedKey = PUBLIC_PREFIX.test(key) || key === "NODE_ENV";
  if (INLINED.includes(via) || (isInlinedKey && via === "process.env")) return "inlined";
  return isExported(registry, constant) ? undefined : "notExported";
}
