import type { Edit } from "#fixes/types";
import type { Linted } from "#lint/lint-file";
import type { Edits } from "../edits.js";
import type { View } from "../view.js";
import { findingsIn } from "../diagnostics.js";

export interface Cure {
  title: string;
  edits: Edits;
  isPreferred?: true;
}

/** The rule's own fix and suggestions. */
export function curesFor(_view: View, { problem, eslint }: Linted): Cure[] {
  const inFile = ({ range: [start, end], text }: NonNullable<typeof eslint.fix>): Edits =>
    new Map([[problem.file, [{ start, end, text }]]]);
  const suggested = (eslint.suggestions ?? []).map(({ desc, fix }) => ({
    title: desc.replace(/\.$/, ""),
    edits: inFile(fix),
  }));
  return eslint.fix
    ? [{ title: "Import the constant", edits: inFile(eslint.fix), isPreferred: true }, ...suggested]
    : suggested;
}

export function fixAll(view: View, file: string): Edit[] {
  const fix = findingsIn(view, file, { cures: true }).find(({ eslint }) => eslint.fix)?.eslint.fix;
  return fix ? [{ start: fix.range[0], end: fix.range[1], text: fix.text }] : [];
}
