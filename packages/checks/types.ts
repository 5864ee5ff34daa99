import type { KeyRole } from "#facts/types";
import type { Registry, Spot } from "#registry/types";

/** Another place that a finding is about: the constant, the twin, the other entry. */
export interface Related extends Spot {
  label: string;
}

/** What a check found in one file. Its rule owns the wording, and `data` fills it in. */
export interface Finding<MessageId extends string = string> {
  start: number;
  end: number;
  messageId: MessageId;
  data: Record<string, string>;
  /** The env key at fault. */
  key?: string;
  related?: Related[];
  /** More files in which an edit can cause it, beside its own and the related ones. */
  otherFiles?: readonly string[];
}

/** Called for every file of a project, so it must leave one of no interest at once. */
export type Check<Found extends Finding = Finding> = (
  registry: Registry,
  file: string,
) => readonly Found[];

/** Stands for a file as a whole. */
export function startOfFile(file: string): Spot {
  return { file, start: 0, end: 0, line: 1 };
}

/** How a message names another place. */
export function at(place: { file: string; line: number }): string {
  return `${place.file}:${place.line}`;
}

/** How a message says what happens to a key at a place. */
export const ROLE_VERBS: Record<KeyRole, string> = {
  declare: "declared",
  read: "read",
  set: "set",
  supply: "supplied",
  document: "listed",
};
