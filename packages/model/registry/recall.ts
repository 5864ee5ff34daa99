import { loadAnswer, saveAnswer } from "#sources/cache";
import { hashOf } from "./entry.js";
import type { Reads } from "./reads.js";
import type { Snapshot } from "./snapshot.js";

interface Kept {
  /** Of all the files, which is quicker to compare. */
  whole: string;
  reads: Reads;
  /** Of what was read. */
  part: string;
  answer: unknown;
}

/** The last answer that was kept, if it was to this question and all that it rests on is the same. */
export function keptAnswer(registry: Snapshot, topic: string, question: unknown): unknown {
  const asked = hashOf(JSON.stringify(question));
  const kept = loadAnswer(registry.root, topic, asked) as Kept | undefined;
  if (!kept) return undefined;
  const isWhole = kept.whole === registry.digestOf();
  if (!isWhole && kept.part !== registry.digestOf(kept.reads)) return undefined;
  registry.reads.add(kept.reads);
  if (!isWhole) store(registry, topic, asked, kept);
  return kept.answer;
}

/** It is taken to rest on all that has been read so far, so ask the question that reads least first. */
export function keepAnswer(
  registry: Snapshot,
  topic: string,
  question: unknown,
  answer: unknown,
): void {
  const { texts, facts, ...rest } = registry.reads.soFar();
  // An answer that names a file may give a position in it.
  const json = JSON.stringify(answer);
  const named = facts.filter((file) => json.includes(JSON.stringify(file).slice(1, -1)));
  const reads = { ...rest, facts, texts: [...texts, ...named] };
  const kept = { reads, part: registry.digestOf(reads), answer };
  store(registry, topic, hashOf(JSON.stringify(question)), kept);
}

function store(registry: Snapshot, topic: string, asked: string, kept: Omit<Kept, "whole">): void {
  if (!registry.isTorn)
    saveAnswer(registry.root, topic, asked, { ...kept, whole: registry.digestOf() });
}
