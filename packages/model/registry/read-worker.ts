import { parentPort, workerData } from "node:worker_threads";
import { readBatch, type Work } from "./read-in-parallel.js";

const work = workerData as Work;
for (let batch = readBatch(work, true); batch.length > 0; batch = readBatch(work, true)) {
  // JSON crosses threads faster than a structured clone does.
  parentPort?.postMessage(JSON.stringify(batch));
}
