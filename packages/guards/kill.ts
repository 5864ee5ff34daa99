import { spawnSync } from "node:child_process";
import type { JournalEntry } from "#tools/guard-run/protocol";

/** Kills a process and its group. A synchronous loop heeds no gentler signal. */
export function killTree(pid: number): void {
  if (process.platform === "win32") {
    spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], {
      stdio: "ignore",
      windowsHide: true,
    });
    return;
  }
  for (const id of [-pid, pid]) {
    try {
      process.kill(id, "SIGKILL");
      return;
    } catch {
      // It leads no group, or it is gone.
    }
  }
}

/** Kills the processes that a run's tests started and left running. */
export function killLeftovers(entries: readonly JournalEntry[]): void {
  const running = new Set<number>();
  for (const entry of entries) {
    if (entry.type === "spawned") running.add(entry.pid);
    if (entry.type === "exited") running.delete(entry.pid);
  }
  for (const pid of running) killTree(pid);
}
