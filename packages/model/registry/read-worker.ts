import { parentPort, workerData } from "node:worker_threads";
import { DiskSource } from "#sources/disk-source";
import { type Batch, readBatch, type Work } from "./read-in-parallel.js";

const { root, work } = workerData as { root: string; work: Work };
const source = new DiskSource(root);
for (let batch: Batch; (batch = readBatch(source, work, true)).length > 0;) {
  // JSON crosses threads faster than a structured clone does.
  parentPort?.postMessage(JSON.stringify(batch));
}
