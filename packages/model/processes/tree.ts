import { reachedFrom } from "#support/collections";
import type { Process } from "./types.js";

export function startChild(owner: Process, parts: Omit<Process, "owner" | "children">): Process {
  const child = { ...parts, owner, children: [] };
  owner.children.push(child);
  return child;
}

/** These processes and all that they start, owners first. */
export function withDescendants(roots: readonly Process[]): Process[] {
  return [...reachedFrom(roots, ({ children }) => children)];
}

/** A process and those that started it, nearest first. */
export function lineageOf(process: Process): Process[] {
  return [...reachedFrom([process], ({ owner }) => (owner ? [owner] : []))];
}

/** The CI step that a process belongs to, or where a job has no steps, the job. */
export function stepOf(process: Process): Process {
  return lineageOf(process).find(({ kind }) => kind === "step" || kind === "job") ?? process;
}

/** The job, service or script that a process belongs to. */
export function rootOf(process: Process): Process {
  return process.owner ? rootOf(process.owner) : process;
}
