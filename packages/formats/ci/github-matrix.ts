// The combinations that a job's `strategy.matrix` stands for.
import { distinct } from "#support/collections";
import type { Lines } from "#support/lines";
import { entriesOf, get, itemsOf, scalarsIn, type YamlNode } from "../yaml/nodes.js";
import { excerptOf } from "./excerpts.js";
import type { Combination } from "./types.js";

type Row = ReadonlyMap<string, YamlNode>;

/** GitHub's own limit. */
const MAX_ROWS = 256;

/** Undefined if the combinations are computed. `names` are the dotted ones to keep. */
export function readMatrix(
  lines: Lines,
  matrix: YamlNode | undefined,
  names: readonly string[],
): Combination[] | undefined {
  if (matrix?.kind !== "map" || names.length === 0 || get(matrix, "include")?.kind === "scalar")
    return undefined;
  const axes = matrix.entries.filter(({ key }) => !/^(?:in|ex)clude$/.test(key.value));
  let rows: Row[] = axes.length > 0 ? [new Map()] : [];
  for (const { key, value } of axes) {
    rows = rows.flatMap((row) => itemsOf(value).map((item) => new Map(row).set(key.value, item)));
    if (rows.length > MAX_ROWS * 4) return undefined;
  }
  const listed = (name: string): Row[] =>
    itemsOf(get(matrix, name)).map(
      (item) => new Map(entriesOf(item).map(({ key, value }) => [key.value, value])),
    );
  const agrees = (row: Row, part: Row, keys: Iterable<string>): boolean =>
    [...keys].every((key) => !part.has(key) || spelling(row.get(key)) === spelling(part.get(key)));
  const excluded = listed("exclude").filter(({ size }) => size > 0);
  rows = rows.filter((row) => !excluded.some((part) => agrees(row, part, part.keys())));
  // An entry extends each combination that it does not contradict, or else is one of its own.
  const added: Row[] = [];
  for (const part of listed("include")) {
    const fits = (row: Row): boolean =>
      agrees(
        row,
        part,
        axes.map(({ key }) => key.value),
      );
    if (!rows.some(fits)) added.push(part);
    rows = rows.map((row) => (fits(row) ? new Map([...row, ...part]) : row));
  }
  const kept = [...rows, ...added].map((row) =>
    Object.fromEntries(names.flatMap((name) => cellOf(lines, row, name))),
  );
  return kept.length > 0 ? distinct(kept) : undefined;
}

function cellOf(lines: Lines, row: Row, name: string): [string, Combination[string]][] {
  const [axis = "", ...path] = name.split(".");
  const top = row.get(axis);
  if (top?.kind === "scalar" && top.value.includes("${{")) return [[name, null]];
  const node = get(top, ...path);
  return node ? [[name, node.kind === "scalar" ? excerptOf(lines, node) : null]] : [];
}

function spelling(node: YamlNode | undefined): string {
  return scalarsIn(node)
    .map(({ value }) => value)
    .join("\n");
}
