// Cleans up when its input closes, which happens however the command ends, SIGKILL included.
// The argument is the scratch folder. Input lines are `+PID` and `-PID`, as groups start and end.
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { readJournal } from "#tools/guard-run/protocol";
import { killLeftovers, killTree } from "./kill.js";

const scratch = process.argv[2] ?? "";
const groups = new Set<number>();

for await (const line of createInterface({ input: process.stdin })) {
  const pid = Number(line.slice(1));
  if (line.startsWith("+")) groups.add(pid);
  else groups.delete(pid);
}

for (const pid of groups) killTree(pid);
for (const name of fs.readdirSync(scratch)) {
  if (name.endsWith(".journal")) killLeftovers(readJournal(path.join(scratch, name)));
}
// This form removes several files at a time.
await fs.promises.rm(scratch, { recursive: true, force: true, maxRetries: 5 });
