// Each thread pays again for warming up the code that it runs, which is a third of a cold run. So
// they specialise: workers start on what is not a script, and leave parsing scripts to the main
// thread, which needs the parser later anyway, for as long as it keeps up.
import os from "node:os";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { languageOf } from "#languages/all";
import { DiskSource } from "#sources/disk-source";
import type { Source } from "#sources/source";
import { packageFile } from "#support/product";
import { lacksFacts } from "./entry.js";
import { readEntry, type Reading, type Stale } from "./read-entry.js";

/** A worker has to load and warm up the parsers, which pays only over this many files. */
const FILES_PER_WORKER = 600;
const MAX_WORKERS = 5;
const MAX_BACKLOG = 50;
const SLICE_MS = 25;

interface Queue {
  files: readonly Stale[];
  /** The index of the next file that no thread has taken. */
  next: Int32Array;
}

export interface Work {
  /** In the order in which this thread takes them. */
  queues: readonly Queue[];
  /** How many scripts wait for the main thread to parse them. */
  backlog: Int32Array;
}

export type Batch = [file: string, reading: Reading | null][];

/** Takes files off the shared lists for a moment. An empty batch means that none is left. */
export function readBatch(source: Source, { queues, backlog }: Work, isWorker: boolean): Batch {
  const batch: Batch = [];
  const deadline = performance.now() + SLICE_MS;
  for (const { files, next } of queues) {
    while (batch.length === 0 || performance.now() < deadline) {
      const stale = files[Atomics.add(next, 0, 1)];
      if (!stale) break;
      const reading = readEntry(source, stale, isWorker && Atomics.load(backlog, 0) < MAX_BACKLOG);
      if (typeof reading === "object" && lacksFacts(reading)) Atomics.add(backlog, 0, 1);
      batch.push([stale.file, reading]);
    }
  }
  return batch;
}

/** Reads files on every core, leaving this thread free between slices. */
export async function readInParallel(
  source: Source,
  stale: readonly Stale[],
  onProgress: (done: number, total: number) => void,
): Promise<Reading[]> {
  const queues = [true, false].map((scripts) => ({
    files: stale.filter(({ file }) => (languageOf(file, "") !== undefined) === scripts),
    next: counter(),
  }));
  const work: Work = { queues, backlog: counter() };
  const readings = new Map<string, Reading>();
  const unparsed: Stale[] = [];
  const take = (batch: Batch): void => {
    for (const [file, reading] of batch) {
      if (typeof reading === "object" && reading && lacksFacts(reading))
        unparsed.push({ file, stamp: reading.stamp, knownHash: undefined, outlined: reading });
      else readings.set(file, reading ?? undefined);
    }
    onProgress(readings.size, stale.length);
  };
  const parseNext = (): Batch | undefined => {
    const next = unparsed.pop();
    if (next) Atomics.sub(work.backlog, 0, 1);
    return next && [[next.file, readEntry(source, next)]];
  };
  const doShare = async (): Promise<void> => {
    for (let batch: Batch; (batch = parseNext() ?? readBatch(source, work, false)).length > 0;) {
      take(batch);
      await setImmediate();
    }
  };
  const workers =
    source instanceof DiskSource ? startWorkers(source, work, stale.length, take) : [];
  await doShare();
  await Promise.all(workers);
  await doShare();
  // What a failed worker took is read here, where its error can surface.
  return stale.map((each) =>
    readings.has(each.file) ? readings.get(each.file) : readEntry(source, each),
  );
}

function counter(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4));
}

/** Only the disk can be opened again in another thread. */
function startWorkers(
  { root }: DiskSource,
  { queues, backlog }: Work,
  files: number,
  take: (batch: Batch) => void,
): Promise<void>[] {
  const useful = Math.min(MAX_WORKERS, Math.floor(files / FILES_PER_WORKER));
  return Array.from({ length: Math.min(os.availableParallelism() - 1, useful) }, (_, index) =>
    runWorker(root, { queues: index === 0 ? queues.toReversed() : queues, backlog }, take),
  );
}

function runWorker(root: string, work: Work, take: (batch: Batch) => void): Promise<void> {
  return new Promise((resolve) => {
    // As large a stack as the main thread's, which the limit on nesting is set for.
    new Worker(packageFile("dist/bundle/read-worker.js"), {
      workerData: { root, work },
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
