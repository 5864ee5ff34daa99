import fs from "node:fs";
import path from "node:path";
import { applyEdits, type Edit } from "#fixes/types";
import { lintFile, severitiesOf, type Linted } from "#lint/lint-file";
import { decode } from "#registry/disk/text-file";
import type { Project } from "#registry/project";
import type { Unchecked } from "#registry/types";
import { writeAtomically } from "#support/disk";
import { codeOf, messageOf } from "#support/errors";
import type { Invocation } from "../command.js";

/** As in ESLint. */
const MAX_PASSES = 10;

/** Makes the safe fixes. Each file is replaced whole, or left as it was. */
export async function fixProject(
  invocation: Invocation,
  isWanted: (file: string) => boolean,
): Promise<{ files: number; failures: Unchecked[] }> {
  const registry = await invocation.registry();
  const options = { severities: severitiesOf(registry.config), cures: true };
  const fixable = registry.files.filter(
    (file) => isWanted(file) && lintFile(registry, file, options).some(({ eslint }) => eslint.fix),
  );
  // Each file is fixed with the others' fixes in view, since two new imports can close a cycle.
  const texts = new Map<string, string>();
  const failures: Unchecked[] = [];
  for (const file of fixable) {
    const original = registry.text(file) ?? "";
    const reason =
      fixText(invocation.project, texts, file, original, options) ??
      write(registry.root, file, original, texts.get(file));
    if (reason === undefined) continue;
    texts.delete(file);
    failures.push({ file, reason: `it was not fixed: ${reason}` });
  }
  return { files: texts.size, failures };
}

function fixText(
  project: Project,
  texts: Map<string, string>,
  file: string,
  original: string,
  options: Parameters<typeof lintFile>[2],
): string | undefined {
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const registry = project.withTexts(texts);
    if (registry.facts(file).problem !== undefined) return "the result would not parse";
    const edits = separateFixes(lintFile(registry, file, options));
    if (edits.length === 0) break;
    texts.set(file, applyEdits(texts.get(file) ?? original, edits));
  }
  return undefined;
}

/** As in ESLint, a fix that touches an earlier one waits for the next pass. */
function separateFixes(linted: readonly Linted[]): Edit[] {
  const fixes = linted
    .flatMap(({ eslint }) => eslint.fix ?? [])
    .sort((a, b) => a.range[0] - b.range[0] || a.range[1] - b.range[1]);
  const edits: Edit[] = [];
  for (const { range, text } of fixes) {
    if (range[0] > (edits.at(-1)?.end ?? -1)) edits.push({ start: range[0], end: range[1], text });
  }
  return edits;
}

function write(
  root: string,
  file: string,
  original: string,
  fixed: string | undefined,
): string | undefined {
  if (fixed === undefined) return undefined;
  const absolute = path.join(root, file);
  try {
    const { text, encode } = decode(fs.readFileSync(absolute));
    if (text !== original) return "it changed while it was being checked";
    const bytes = encode(fixed);
    if (decode(bytes).text !== fixed) return "its encoding cannot hold the new text";
    writeAtomically(absolute, bytes);
    return undefined;
  } catch (error) {
    return `it cannot be written (${codeOf(error) ?? messageOf(error)})`;
  }
}
