import { loadAnswer, saveAnswer } from "#sources/cache";
import type { Registry } from "../registry.js";
import { hashOf } from "./entry.js";
import type { Reads } from "./reads.js";
import type { Snapshot } from "./snapshot.js";

interface Kept<T> {
  /** Of all the files, which is quicker to compare. */
  whole: string;
  reads: Reads;
  /** Of what was read. */
  part: string;
  answer: T;
}

/** Ask the question that reads least first: a later one rests on all that the earlier ones read. */
export async function recall<T>(
  registry: Snapshot,
  topic: string,
  question: unknown,
  work: (registry: Registry) => T | Promise<T>,
): Promise<T> {
  const [asked, whole] = [hashOf(JSON.stringify(question)), registry.digestOf()];
  const known = loadAnswer(registry.root, topic, asked) as Kept<T> | undefined;
  const keep = (kept: Omit<Kept<T>, "whole">): T => {
    if (!registry.isTorn) saveAnswer(registry.root, topic, asked, { ...kept, whole });
    return kept.answer;
  };
  if (known && (known.whole === whole || known.part === registry.digestOf(known.reads))) {
    registry.reads.add(known.reads);
    return known.whole === whole ? known.answer : keep(known);
  }
  const answer = await work(registry);
  const { texts, facts, ...rest } = registry.reads.soFar();
  // An answer that names a file may give a position in it.
  const json = JSON.stringify(answer);
  const named = facts.filter((file) => json.includes(JSON.stringify(file).slice(1, -1)));
  const reads = { ...rest, facts, texts: [...texts, ...named] };
  return keep({ reads, part: registry.digestOf(reads), answer });
}
