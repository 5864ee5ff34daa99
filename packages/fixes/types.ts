import type { Edit } from "#support/edits";

/** A cure that a person has to choose. Its rule owns the wording. */
export interface Suggestion<MessageId extends string = string> {
  messageId: MessageId;
  data: Record<string, string>;
  edits: Edit[];
}
