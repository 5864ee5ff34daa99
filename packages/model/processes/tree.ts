import { reachedFrom } from "#support/collections";
import type { Process } from "./types.js";

export function startChild(owner: Process, parts: Omit<Process, "owner" | "children">): Process {
  const child = { ...parts, owner, children: [] };
  owner.children.push(child);
  return child;
}

/** Leaves it to `follow` to add a process's children, when they are first asked for. */
export function defer(process: Process, follow: () => void): void {
  const { children } = process;
  let isFollowed = false;
  const get = (): Process[] => {
    if (!isFollowed) {
      isFollowed = true;
      follow();
    }
    return children;
  };
  Object.defineProperties(process, { children: { get }, isDeferred: { value: true } });
}

/** These processes and all that they start, owners first. A deferred one is entered only if `enters` says so. */
export function withDescendants(
  roots: readonly Process[],
  enters: (deferred: Process) => boolean = () => true,
): Process[] {
  return [
    ...reachedFrom(roots, (process) =>
      process.isDeferred && !enters(process) ? [] : process.children,
    ),
  ];
}

/** The same, without what the deferred ones start. No test run is among that. */
export function withFollowed(roots: readonly Process[]): Process[] {
  return withDescendants(roots, () => false);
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
