import os from "node:os";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { packageFile } from "#support/product";
import { readEntry, type Reading, type Stale } from "./read-entry.js";

/** A worker has to load and warm up the parsers, which pays only over this many files. */
const FILES_PER_WORKER = 600;
const MAX_WORKERS = 5;
const SLICE_MS = 25;

export interface Work {
  root: string;
  stale: readonly Stale[];
  /** The index of the next file that no thread has taken. */
  next: Int32Array;
}

export type Batch = [index: number, reading: Reading | null][];

/** Takes files off the shared list for a moment. An empty batch means that none is left. */
export function readBatch({ root, stale, next }: Work): Batch {
  const batch: Batch = [];
  const deadline = performance.now() + SLICE_MS;
  do {
    const index = Atomics.add(next, 0, 1);
    const file = stale[index];
    if (!file) break;
    batch.push([index, readEntry(root, file)]);
  } while (performance.now() < deadline);
  return batch;
}

/** Reads files on every core, leaving this thread free between slices. */
export async function readInParallel(
  root: string,
  stale: readonly Stale[],
  onProgress: (done: number, total: number) => void,
): Promise<Reading[]> {
  const work: Work = { root, stale, next: new Int32Array(new SharedArrayBuffer(4)) };
  const readings = new Map<number, Reading>();
  const take = (batch: Batch): void => {
    for (const [index, reading] of batch) readings.set(index, reading ?? undefined);
    onProgress(readings.size, stale.length);
  };
  const workers = Array.from({ length: workerCount(stale.length) }, () => runWorker(work, take));
  for (let batch = readBatch(work); batch.length > 0; batch = readBatch(work)) {
    take(batch);
    await setImmediate();
  }
  await Promise.all(workers);
  // What a failed worker took is read here, where its error can surface.
  return stale.map((file, index) =>
    readings.has(index) ? readings.get(index) : readEntry(root, file),
  );
}

function workerCount(files: number): number {
  return Math.min(os.availableParallelism() - 1, MAX_WORKERS, Math.floor(files / FILES_PER_WORKER));
}

function runWorker(work: Work, take: (batch: Batch) => void): Promise<void> {
  return new Promise((resolve) => {
    // As large a stack as the main thread's, which the limit on nesting is set for.
    new Worker(packageFile("dist/bundle/read-worker.js"), {
      workerData: work,
      resourceLimits: { stackSizeMb: 8 },
    })
      .on("message", (json: string) => {
        take(JSON.parse(json) as Batch);
      })
      .on("error", () => undefined)
      .on("exit", () => {
        resolve();
      });
  });
}
