import type { RetypedFinding } from "#checks/keys/retyped";
import { exportAndImport } from "#fixes/keys/export-constant";
import { fixAllRetypedKeys, importConstant } from "#fixes/keys/retyped";
import type { Linted } from "#lint/lint-file";
import type { Edit } from "#support/edits";
import { findingsIn } from "../diagnostics.js";
import type { Edits } from "../edits.js";
import type { View } from "../view.js";

const RETYPED = "no-retyped-env-key";

export interface QuickFix {
  title: string;
  edits: Edits;
  /** It is safe, so an editor may apply it with one keystroke. */
  isPreferred?: true;
}

export function quickFixesFor(view: View, linted: Linted): QuickFix[] {
  const { problem, eslint } = linted;
  const suggested = (eslint.suggestions ?? []).map(({ desc, fix: { range, text } }) => ({
    title: desc.replace(/^Import /, "Import the constant ").replace(/\.$/, ""),
    edits: new Map([[problem.file, [{ start: range[0], end: range[1], text }]]]),
  }));
  return [...(problem.rule === RETYPED ? importFixes(view, linted) : []), ...suggested];
}

/** Retyped keys are the only findings with a fix that is safe to make unasked. */
export function fixAll(view: View, file: string): Edit[] {
  const isReported = findingsIn(view, file).some(({ problem }) => problem.rule === RETYPED);
  return isReported ? fixAllRetypedKeys(view.registry, file) : [];
}

/** ESLint's own fix mends the whole file at once, and can never edit a second one. */
function importFixes(view: View, linted: Linted): QuickFix[] {
  const { file } = linted.problem;
  const finding = linted.finding as RetypedFinding;
  const { constant } = finding;
  // Its file may have changed on disk since it was read.
  if (view.registry.text(constant.file)?.slice(constant.start, constant.end) !== constant.key)
    return [];
  const imported = importConstant(view.registry, file, finding);
  if (imported) {
    const edits = new Map([[file, imported]]);
    return [{ title: `Import the constant ${constant.name}`, edits, isPreferred: true }];
  }
  const edits = exportAndImport(view.registry, file, finding);
  return edits
    ? [{ title: `Export ${constant.name} from ${constant.file} and import it`, edits }]
    : [];
}
