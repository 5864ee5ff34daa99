// Bulk suppressions: a count of accepted findings for each file and rule, as ESLint keeps them.
import fs from "node:fs";
import path from "node:path";
import { isConfigFile } from "#config/defaults";
import { DiskSource } from "#sources/disk-source";
import type { Source } from "#sources/source";
import { groupBy } from "#support/collections";
import { baseName } from "#support/paths";
import { readTextFile } from "#support/text";
import { ESLINT_CONFIGS, LEGACY_ESLINT_CONFIG, OXLINT_CONFIGS } from "#tools/linters";
import { type Suppression, SuppressionsFile } from "./file.js";

export const ESLINT_SUPPRESSIONS = "eslint-suppressions.json";
/**
 * ESLint fails on an entry that matches none of its errors, and oxlint does not read its file. So
 * warnings go here, and errors too unless ESLint's file suits the project.
 */
export const OWN_SUPPRESSIONS = "livegate-suppressions.json";

/** Whether a run knows all of this rule's findings in this file. Other entries are left alone. */
export type SuppressionScope = (file: string, rule: string) => boolean;

/** A finding, as far as suppressions know it. */
interface Counted {
  file: string;
  rule: string;
  severity: "error" | "warning";
}

export interface Suppressions {
  root: string;
  eslint: SuppressionsFile;
  own: SuppressionsFile;
}

export interface Applied<P> {
  /** What is still to be reported. */
  problems: P[];
  suppressed: P[];
  /** Entries that accept more findings than there are; `count` is the surplus. */
  unused: (Suppression & { source: string })[];
}

/** A missing file is empty. One that cannot be read is an `InputError`. */
export function readSuppressions(
  root: string,
  source: Source = new DiskSource(root),
): Suppressions {
  return {
    root,
    eslint: new SuppressionsFile(root, ESLINT_SUPPRESSIONS, source),
    own: new SuppressionsFile(root, OWN_SUPPRESSIONS, source),
  };
}

/** With one finding more than its count, all of a rule's findings in that file are reported. */
export function applySuppressions<P extends Counted>(
  { eslint, own }: Suppressions,
  problems: readonly P[],
  scope: SuppressionScope = () => false,
): Applied<P> {
  const found = counter(problems);
  const isAccepted = ({ file, rule }: P): boolean =>
    found(file, rule) <= Math.max(eslint.count(file, rule), own.count(file, rule));
  const unused = [eslint, own].flatMap((source) =>
    source
      .entries()
      .map((entry) => ({
        ...entry,
        count: entry.count - found(entry.file, entry.rule),
        source: source.name,
      }))
      .filter(({ file, rule, count }) => count > 0 && scope(file, rule)),
  );
  return {
    problems: problems.filter((problem) => !isAccepted(problem)),
    suppressed: problems.filter(isAccepted),
    unused,
  };
}

/** Accepts these problems from now on. Returns the names of the files that it changed. */
export function suppressAll(
  suppressions: Suppressions,
  problems: readonly Counted[],
  projectFiles: readonly string[],
  scope: SuppressionScope,
): string[] {
  const { root, eslint, own } = suppressions;
  const found = counter(problems);
  const eslintAgrees = eslint.entries().length > 0 || suitsEslintsFile(root, projectFiles);
  for (const { file, rule, severity } of problems) {
    // ESLint has its own report of a needless comment, and would fail on an entry for ours.
    const isComment = rule === "no-stale-exception" && !isConfigFile(file);
    // An entry that ESLint wrote shows that the rule is an error there, whatever it is here.
    const isEslints =
      eslint.count(file, rule) > 0 || (severity === "error" && eslintAgrees && !isComment);
    const kept = scope(file, rule) ? 0 : Math.max(eslint.count(file, rule), own.count(file, rule));
    (isEslints ? eslint : own).set(file, rule, Math.max(kept, found(file, rule)));
    if (isEslints) own.set(file, rule, 0);
  }
  return save(suppressions);
}

/** Lowers each count to what is still found. Returns the names of the files that it changed. */
export function pruneSuppressions(
  suppressions: Suppressions,
  problems: readonly Counted[],
  scope: SuppressionScope,
): string[] {
  const { eslint, own } = suppressions;
  const found = counter(problems);
  for (const source of [eslint, own]) {
    for (const { file, rule, count } of source.entries()) {
      if (scope(file, rule)) source.set(file, rule, Math.min(count, found(file, rule)));
    }
  }
  return save(suppressions);
}

function save({ eslint, own }: Suppressions): string[] {
  return [eslint, own].filter((source) => source.save()).map(({ name }) => name);
}

function counter(problems: readonly Counted[]): (file: string, rule: string) => number {
  const groups = groupBy(problems, ({ file, rule }) => `${rule} ${file}`);
  return (file, rule) => groups.get(`${rule} ${file}`)?.length ?? 0;
}

/** Not if the root's ESLint never names livegate, nor if only a linter that cannot see the file does. */
function suitsEslintsFile(root: string, projectFiles: readonly string[]): boolean {
  const namesLivegate = (file: string): boolean =>
    readTextFile(path.join(root, file)).includes("livegate");
  const isEslints = (name: string): boolean =>
    ESLINT_CONFIGS.includes(name) || LEGACY_ESLINT_CONFIG.test(name);
  const atRoot = fs.readdirSync(root).filter(isEslints);
  if (atRoot.length > 0) return atRoot.some(namesLivegate);
  return !projectFiles.some(
    (file) =>
      (isEslints(baseName(file)) || OXLINT_CONFIGS.includes(baseName(file))) && namesLivegate(file),
  );
}
