import { sharedEnding } from "#support/paths";

/** Whether a path with `/` is absolute on any system: reports come from all of them. */
export function isAbsolute(file: string): boolean {
  return /^(?:[a-z]:)?\//i.test(file);
}

/**
 * The name that another report has for a test file, if that is beyond doubt. The two differ when
 * the file is not in this checkout, or when a runner writes paths from a folder of its own.
 */
export function counterpart(file: string, others: ReadonlySet<string>): string | undefined {
  if (others.has(file)) return file;
  let best: string[] = [];
  let bestLength = 1;
  for (const other of others) {
    const length = agreement(file, other);
    if (length > bestLength) [best, bestLength] = [[other], length];
    else if (length === bestLength) best.push(other);
  }
  return best.length === 1 ? best[0] : undefined;
}

/** How many last parts two paths share; none if they must be two files. */
function agreement(a: string, b: string): number {
  const [left, right] = [a.split("/"), b.split("/")];
  const length = sharedEnding(a, b);
  const onTwoMachines =
    isAbsolute(a) && isAbsolute(b) && left.find(Boolean) !== right.find(Boolean);
  return onTwoMachines || length === Math.min(left.length, right.length) ? length : 0;
}
