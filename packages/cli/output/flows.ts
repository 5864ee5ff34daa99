// What `explain` says of the processes that get or read a key. No value is among it.
import type { KeyFlow } from "#model/processes/key-flow";
import { at, type Place } from "#sources/facts";
import { forTerminal } from "#support/plain-text";
import { counted } from "#support/wording";
import type { Supply } from "#tools/environment";

const SHOWN = 8;

export function describeFlows(flows: readonly KeyFlow[]): string[] {
  // What is deployed, and what surely reads the key, comes before the scripts that only may.
  const rank = ({ process, read }: KeyFlow): number =>
    Number(process.kind !== "service") + 2 * Number(read?.isCertain !== true);
  const sorted = flows.toSorted((a, b) => rank(a) - rank(b));
  const section = (title: string, detailsOf: (flow: KeyFlow) => string[]): string[] => {
    const lines = sorted.flatMap((flow) =>
      [...new Set(detailsOf(flow))].map((detail) =>
        forTerminal(`  ${flow.process.name} (${at(flow.process.place)}): ${detail}`),
      ),
    );
    const more =
      lines.length > SHOWN
        ? [`  ${counted(lines.length - SHOWN, "more line")} with --format json`]
        : [];
    return lines.length === 0 ? [] : ["", title, ...lines.slice(0, SHOWN), ...more];
  };
  return [
    ...section("Given to", ({ supplies }) =>
      supplies.flatMap((supply) => (supply.state === "unknown" ? [] : describeSupply(supply))),
    ),
    ...section("Read by", ({ read, supplies }) =>
      read
        ? [
            `${read.isCertain ? "at" : "possibly, at"} ${at(read.place)}${supplies.length === 0 ? ", and no committed file gives it the key" : ""}`,
          ]
        : [],
    ),
    ...section("Not known whether these get it", ({ supplies }) =>
      supplies.some(({ state }) => state === "set")
        ? []
        : supplies.flatMap((supply) => (supply.state === "unknown" ? describeSupply(supply) : [])),
    ),
  ];
}

function describeSupply(supply: Supply): string[] {
  if (supply.state === "set") return [`by ${supply.provider ?? at(supply.place)}`];
  if (supply.state === "removed")
    return [`${supply.by} then removes it, since ${at(supply.place)} does not list it`];
  return supply.state === "unknown"
    ? [supply.place ? `${supply.reason} (${at(supply.place)})` : supply.reason]
    : [];
}

export function flowsAsJson(flows: readonly KeyFlow[]): object[] {
  const line = (place?: Place): object | undefined =>
    place && { file: place.file, line: place.line };
  return flows.map(({ process, supplies, read }) => ({
    name: process.name,
    ...line(process.place),
    given: supplies.flatMap((supply) => (supply.state === "set" ? [line(supply.place)] : [])),
    removed: supplies.flatMap((supply) =>
      supply.state === "removed" ? [{ by: supply.by, ...line(supply.place) }] : [],
    ),
    unknown: supplies.flatMap((supply) =>
      supply.state === "unknown" ? [{ reason: supply.reason, ...line(supply.place) }] : [],
    ),
    read: read && { ...line(read.place), certain: read.isCertain },
  }));
}
