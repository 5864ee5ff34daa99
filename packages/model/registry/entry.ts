import { isConfigFile } from "#config/defaults";
import type { AnyParsed } from "#languages/all";
import { blobIdOf } from "#sources/history";
import { digestOf } from "#sources/key-names";
import type { FileFacts } from "#tools/repository";
import { type Outline, outlineOf } from "./outline.js";
import { namesInFacts, readFacts } from "./read-facts.js";

/** What is known, and cached, of one file. */
export interface Entry extends Outline {
  /** The source's version of the file. If it is empty, the file is read again. */
  stamp: string;
  /** Of the text. Empty if the file was not read as text. */
  hash: string;
  /** Absent until a question needs them. From the cache they come as JSON, as most runs need few. */
  facts?: FileFacts | string;
  /** Absent until an answer rests on the facts. */
  shapeHash?: string;
  /** The same for what patterns capture, by a hash of the pattern. */
  captureHashes?: Record<string, string>;
  /** Why it could not be read at all. */
  failure?: string;
}

/** It is git's, so that a commit's files are known for cached ones without being read. */
export function hashOf(text: string): string {
  return blobIdOf(text);
}

export function emptyEntry(stamp: string): Entry {
  return { stamp, hash: "", marks: [], words: [], digests: [], names: "", holders: [] };
}

export function forCache(entry: Entry): Entry {
  return typeof entry.facts === "object" ? { ...entry, facts: JSON.stringify(entry.facts) } : entry;
}

export function entryOf(
  file: string,
  text: string,
  textHash: string,
  parse?: () => AnyParsed,
): Entry {
  return withFacts(outlineEntry(file, text, textHash), file, text, parse);
}

export function outlineEntry(file: string, text: string, textHash: string): Entry {
  // A key in one of its tables is not a use of that key.
  if (isConfigFile(file)) return { ...emptyEntry(""), hash: textHash };
  return { stamp: "", hash: textHash, ...outlineOf(file, text) };
}

/** Every run asks for the facts of some files, so those are read at once. */
export function lacksFacts({ marks, facts }: Entry): boolean {
  return !facts && marks.some((mark) => mark === "env" || mark === "format" || mark === "gate");
}

export function withFacts(
  entry: Entry,
  file: string,
  text: string,
  parse?: () => AnyParsed,
): Entry {
  if (!lacksFacts(entry)) return entry;
  const facts = factsToKeep(file, text, parse);
  return { ...entry, facts, words: namesInFacts(file, text, facts), digests: facts.mentions };
}

/** Nothing tells a mention from a value of the same shape, so only its digest is kept. */
export function factsToKeep(file: string, text: string, parse?: () => AnyParsed): FileFacts {
  const facts = readFacts(file, text, parse);
  return { ...facts, mentions: facts.mentions.map(digestOf) };
}
