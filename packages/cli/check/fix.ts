import type { Severities } from "#config/rules";
import { type Linted, lintFile } from "#lint/lint-file";
import type { Problem } from "#lint/report";
import type { Project } from "#model/registry/project";
import { NotWritten, replaceText } from "#sources/edit-file";
import type { Unchecked } from "#sources/facts";
import { applyEdits, type Edit } from "#support/edits";

/** As in ESLint. */
const MAX_PASSES = 10;

export interface Fixed {
  files: number;
  failures: Unchecked[];
  /** Adds to a finding that was left why its fix needs a person, if it has such a fix. */
  explain: (problem: Problem) => Problem;
}

/** Makes the safe fixes. Each file is replaced whole, or left as it was. */
export function fixProject(
  project: Project,
  severities: Severities,
  isWanted: (file: string) => boolean,
): Fixed {
  let { registry } = project;
  const options = { severities, withFixes: true };
  const originals = new Map<string, string>();
  const texts = new Map<string, string>();
  const failures: Unchecked[] = [];
  const lastSeen = new Map<string, Linted[]>();
  const giveUp = (file: string, reason: string): void => {
    texts.delete(file);
    failures.push({ file, reason: `it was not fixed: ${reason}` });
  };

  // A pass goes over all files, since each new registry has to index the project again.
  let pending = registry.files.filter(isWanted);
  for (let pass = 0; pass < MAX_PASSES && pending.length > 0; pass++) {
    const changed = pending.filter((file) => {
      const linted = lintFile(registry, file, options);
      if (linted.length > 0) lastSeen.set(file, linted);
      const edits = separateFixes(linted);
      if (edits.length === 0) return false;
      const text = registry.text(file) ?? "";
      if (pass === 0) originals.set(file, text);
      texts.set(file, applyEdits(text, edits));
      return true;
    });
    registry = project.withTexts(texts);
    for (const file of changed) {
      if (registry.facts(file).problem !== undefined) giveUp(file, "the result would not parse");
    }
    pending = changed.filter((file) => texts.has(file));
  }

  for (const [file, text] of texts) {
    try {
      replaceText(registry.root, file, originals.get(file), text);
    } catch (error) {
      if (!(error instanceof NotWritten)) throw error;
      giveUp(file, error.reason);
    }
  }
  const explain = (problem: Problem): Problem => explained(problem, lastSeen.get(problem.file));
  return { files: texts.size, failures, explain };
}

function explained(problem: Problem, linted: readonly Linted[] = []): Problem {
  if (problem.rule !== "no-retyped-env-key") return problem;
  const same = linted.find(
    ({ problem: { rule, line, column } }) =>
      rule === problem.rule && line === problem.line && column === problem.column,
  );
  const advice = same?.eslint.suggestions?.[0]?.desc;
  if (advice === undefined) return problem;
  return { ...problem, message: problem.message.replace(/Import the constant\.$/, () => advice) };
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
