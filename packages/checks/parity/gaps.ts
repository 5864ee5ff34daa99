import { settingName } from "#config/tree";
import type { ParityGroup } from "#config/types";
import type { Registry } from "#model/registry";
import { offsetsOfSetting, placesOfText } from "#model/searches";
import { at, startOfFile } from "#sources/facts";
import { append, groupBy } from "#support/collections";
import type { Offsets } from "#support/offsets";
import { listOf } from "#support/wording";
import type { DifferenceKind } from "../exceptions/tables.js";
import type { Check, Finding } from "../types.js";
import { type Comparison, comparisonsOf } from "./compare.js";
import { ownersOf } from "./files.js";
import { isUndeclaredGap, type Row, type Site } from "./rows.js";

export interface ParityGap extends Finding<"key" | "service" | "forbidden" | "unchecked"> {
  /** An entry of this name in either table declares the difference. */
  declaration?: { name: string; byDesign: readonly string[]; knownGaps: readonly string[] };
}

export const findParityGaps: Check<ParityGap> = (registry, file) => {
  if (registry.config.parity.length === 0) return [];
  return [
    ...(registry.memo(gapsByFile).get(file) ?? []),
    ...forbiddenTexts(registry, file),
    ...(file === registry.config.file ? uncheckedGroups(registry) : []),
  ];
};

function gapsByFile(registry: Registry): Map<string, ParityGap[]> {
  const gaps = new Map<string, ParityGap[]>();
  for (const comparison of comparisonsOf(registry)) {
    const echo = comparison.problems.length > 0 ? placeInScript(registry, comparison) : undefined;
    for (const { reason } of comparison.problems) {
      if (echo) append(gaps, echo.file, unchecked(echo, reason));
    }
    for (const kind of ["keys", "services"] as const) {
      for (const row of comparison[kind].filter(isUndeclaredGap)) {
        append(gaps, row.site.file, gapOf(comparison.group, kind, row));
      }
    }
  }
  return gaps;
}

function gapOf(
  group: ParityGroup,
  kind: DifferenceKind,
  { name, site, cells, service }: Row,
): ParityGap {
  const having = cells.flatMap(({ backend, place }) => (place ? [{ backend, place }] : []));
  const tables = ["parity", group.name, kind];
  return {
    start: site.start,
    end: site.end,
    messageId: kind === "keys" ? "key" : "service",
    data: {
      name,
      code: service === undefined ? "The code" : `The code of the service ${service}`,
      having: listOf(having.map(({ backend, place }) => `${backend} (${at(place)})`)),
      lacking: listOf(cells.filter(({ lacks }) => lacks).map(({ backend }) => backend)),
      tables: settingName(tables),
    },
    key: kind === "keys" ? name : undefined,
    related: having
      .filter(({ place }) => place.file !== site.file || place.start !== site.start)
      .map(({ backend, place: { file, start, end, line } }) => ({
        file,
        start,
        end,
        line,
        label: `${backend} has it here`,
      })),
    declaration: { name, byDesign: [...tables, "byDesign"], knownGaps: [...tables, "knownGaps"] },
  };
}

function forbiddenTexts(registry: Registry, file: string): ParityGap[] {
  const bans = (registry.memo(ownersOf).get(file) ?? []).flatMap(({ backend }) =>
    backend.mustNotContain.map((text) => ({ text, backend: backend.name })),
  );
  return [...groupBy(bans, ({ text }) => text)].flatMap(([text, owners]) => {
    const data = { text, backends: listOf(new Set(owners.map(({ backend }) => backend))) };
    return placesOfText(registry, file, text).map(({ start, end }) => ({
      start,
      end,
      messageId: "forbidden" as const,
      data,
    }));
  });
}

/** ESLint and editors have no list of what was not checked, so there it is a finding. */
function uncheckedGroups(registry: Registry): ParityGap[] {
  return comparisonsOf(registry)
    .flatMap(({ problems }) => problems)
    .map(({ setting, reason }) => unchecked(offsetsOfSetting(registry, setting), reason));
}

/** A linter that is given only scripts never opens the configuration, so it is told in one of them. */
function placeInScript(registry: Registry, { keys }: Comparison): Site | undefined {
  const read = keys.find(({ site }) => registry.hasMark(site.file, "script"))?.site;
  const file = registry.files.find((name) => name.startsWith("eslint.config."));
  return read ?? (file === undefined ? undefined : startOfFile(file));
}

function unchecked({ start, end }: Offsets, reason: string): ParityGap {
  return { start, end, messageId: "unchecked", data: { reason } };
}
