import type { Offsets } from "#support/offsets";

export type FaultId =
  | "badCall"
  | "badMark"
  | "notStaticTarget"
  | "noPath"
  | "unresolved"
  | "unreadable"
  | "unknownFunction"
  | "notAFunction"
  | "ambiguous"
  | "notStaticOption"
  | "unknownOption"
  | "emptyList"
  | "emptyText"
  | "occurrences"
  | "unchanged"
  | "doesNotParse"
  | "unknownName"
  | "unknownVariant"
  | "noVariants"
  | "notABody"
  | "notOnATest"
  | "skipped"
  | "otherRunner"
  | "mocked";

/** What is wrong with a guard's declaration. */
export interface GuardFault extends Offsets {
  messageId: FaultId;
  data: Record<string, string>;
}

/** A fault that has yet to be given a place. */
export type Miss = Omit<GuardFault, keyof Offsets>;

export function fault(
  { start, end }: Offsets,
  messageId: FaultId,
  data: GuardFault["data"] = {},
): GuardFault {
  return { start, end, messageId, data };
}
