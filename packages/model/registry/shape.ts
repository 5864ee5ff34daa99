// An edit to a script moves the facts below it, but seldom changes what any check makes of them.
import { NEAR_LINES } from "#sources/facts";
import type { FileFacts } from "#tools/repository";

/** A field that is left out here is compared as it is, which is only slower. */
const POSITION = /"(?:(line)|start|end|at|id|groups?|deferred)":([\d,[\]]*[\d\]])/g;

/**
 * A script's facts as a text that is the same wherever they stand. It keeps all that a check may
 * ask of positions: their order, and how far apart two near lines are.
 */
export function shapeOf(facts: FileFacts): string {
  const [offsets, lines]: [number[], number[]] = [[], []];
  const rest = JSON.stringify(facts).replace(POSITION, (whole, isLine: string | undefined) =>
    whole.replace(/\d+/g, (digits) => {
      (isLine ? lines : offsets).push(Number(digits));
      return "";
    }),
  );
  return [rest, closedUp(offsets, 1), closedUp(lines, NEAR_LINES + 1)].join("\n");
}

/** The numbers in their order, counted from the least, with no gap wider than `widest`. */
function closedUp(numbers: readonly number[], widest: number): string {
  const moved = new Map<number, number>();
  let [last, now] = [-Infinity, 0];
  for (const number of Uint32Array.from(numbers).sort()) {
    now += Math.min(number - last, widest);
    moved.set(number, now);
    last = number;
  }
  return numbers.map((number) => moved.get(number)).join();
}
