import type { Registry } from "#model/registry";
import type { KeyRole, Place } from "#sources/facts";

/** Another place that a finding is about: the constant, the twin, the other entry. */
export interface Related extends Place {
  label: string;
}

/** What a check found in one file. `data` fills in its rule's message. It is cached, so it is plain JSON. */
export interface Finding<MessageId extends string = string> {
  start: number;
  end: number;
  messageId: MessageId;
  data: Record<string, string>;
  /** The env key at fault. */
  key?: string;
  /** All of them, if there are several. `key` is the first. */
  keys?: string[];
  related?: Related[];
  /** More files in which an edit can cause it, beside its own and the related ones. */
  otherFiles?: readonly string[];
}

/** Called for every file of a project, so it must leave one of no interest at once. */
export type Check<Found extends Finding = Finding> = (
  registry: Registry,
  file: string,
) => readonly Found[];

/** How a message says what happens to a key at a place. */
export const ROLE_VERBS: Record<KeyRole, string> = {
  declare: "declared",
  read: "read",
  set: "set",
  supply: "supplied",
  document: "listed",
};
