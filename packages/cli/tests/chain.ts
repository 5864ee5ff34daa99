// The way from each job to one test file, or to where it breaks.
import { describeMuffle, type ListedTest, STATUS_MEANINGS } from "#checks/ci/listing";
import { lineageOf } from "#model/processes/tree";
import type { Process } from "#model/processes/types";
import { at } from "#sources/facts";
import { forTerminal } from "#support/plain-text";
import { listOf } from "#support/wording";
import type { Colours } from "../output/colours.js";
import { paragraphs } from "../output/problems.js";

export function chainAsText(
  { file, status, cause, runs, gates, reach }: ListedTest,
  colours: Colours,
): string {
  const nearest =
    reach.by === "nothing" ? reach.nearest?.run : reach.by === "ci" ? undefined : reach.run;
  const chains = (nearest ? [nearest] : runs).map((run) => chainOf(run, colours).join("\n"));
  return paragraphs([
    [
      `${colours.bold(forTerminal(file))} ${status}: ${STATUS_MEANINGS[status]}`,
      ...(cause === undefined ? [] : [`  ${forTerminal(cause)}`]),
      ...(reach.by === "ci" && reach.through ? [`  ${forTerminal(reach.through)} imports it`] : []),
    ],
    nearest
      ? [reach.by === "nothing" ? "The run that comes nearest:" : "It may be started so:"]
      : [],
    // The combinations of a matrix mostly take one way.
    ...[...new Set(chains)].map((chain) => [chain]),
    gates.map(
      ({ line, keys, state }) =>
        `The gate on ${forTerminal(listOf(keys))} at line ${line} is ${state}.`,
    ),
  ]);
}

function chainOf(run: Process, { dim, red }: Colours): string[] {
  return lineageOf(run)
    .toReversed()
    .map(({ name, place, muffle }, depth) => {
      const branch = depth === 0 ? "" : `${"  ".repeat(depth - 1)}└ `;
      const isMuffled = muffle && (muffle.kind === "ignored" || !muffle.isJudged);
      const note = isMuffled ? `  ${red(forTerminal(describeMuffle(muffle)))}` : "";
      return `${branch}${forTerminal(name)}  ${dim(forTerminal(at(place)))}${note}`;
    });
}
