import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type WorkspaceEdit,
} from "vscode-languageserver/node";
import type { Linted } from "#lint/lint-file";
import type { Edit } from "#support/edits";
import { diagnosticOf, findingsIn } from "../diagnostics.js";
import { workspaceEdit } from "../edits.js";
import type { Request } from "../view.js";
import { disableForLine } from "./disable.js";
import { excuseEdit, excusesFor } from "./exceptions.js";
import { fixAll, quickFixesFor } from "./quick-fixes.js";

const FIX_ALL = `${CodeActionKind.SourceFixAll}.livegate`;
const FIX_ALL_TITLE = "Fix all livegate findings in this file";

export const ACTION_KINDS = [CodeActionKind.QuickFix, FIX_ALL];

export function codeActions(request: Request, { range, context }: CodeActionParams): CodeAction[] {
  const { view, document } = request;
  if (!document.isCurrent) return [];
  const isAskedFor = (kind: string): boolean =>
    context.only?.some((wanted) => `${kind}.`.startsWith(`${wanted}.`)) ?? false;
  const wholeFile = (kind: string): CodeAction[] => {
    const edit = inDocument(request, fixAll(view, document.file));
    return edit ? [{ title: FIX_ALL_TITLE, kind, edit }] : [];
  };
  const onSave = isAskedFor(FIX_ALL) ? wholeFile(FIX_ALL) : [];
  if (context.only && !isAskedFor(CodeActionKind.QuickFix)) return onSave;

  const chosen = chosenBy(request, range, findingsIn(view, document.file));
  // An editor asks at every move of the cursor, and fixes need the file parsed.
  if (chosen.length === 0) return onSave;
  const withFixes = findingsIn(view, document.file, { withFixes: true });
  const here = chosenBy(request, range, withFixes);
  const fixable = withFixes.filter(({ eslint }) => eslint.fix);
  const offersAll = fixable.length > 1 && here.some(({ eslint }) => eslint.fix);
  return [
    ...here.flatMap((linted) => actionsFor(request, linted)),
    ...(offersAll ? wholeFile(CodeActionKind.QuickFix) : []),
    ...onSave,
  ];
}

/** The findings that a range touches or, failing that, those on its lines. */
function chosenBy(
  { document }: Request,
  range: CodeActionParams["range"],
  all: Linted[],
): Linted[] {
  const [start, end] = [document.offset(range.start), document.offset(range.end)];
  const touched = all.filter(({ finding }) => finding.start <= end && start <= finding.end);
  const isOnLines = ({ problem }: Linted): boolean =>
    problem.line <= range.end.line + 1 && range.start.line + 1 <= problem.endLine;
  return touched.length > 0 ? touched : all.filter(isOnLines);
}

function actionsFor(request: Request, linted: Linted): CodeAction[] {
  const { client, view, document } = request;
  const { rule } = linted.problem;
  const place = { offset: linted.finding.start, rule };
  const disabling = disableForLine(view.registry, document.file, document.lines, place);
  const diagnostic = diagnosticOf(view, linted);
  return [
    ...quickFixesFor(view, linted).map(({ edits, ...fix }) => ({
      ...fix,
      edit: workspaceEdit(client, view, edits),
    })),
    ...excusesFor(view.registry.config, linted).map((excuse) => ({
      title: excuse.title,
      edit: excuseEdit(request, excuse),
    })),
    {
      title: `Disable ${rule} for this line`,
      edit: inDocument(request, disabling ? [disabling] : []),
    },
  ]
    .filter(({ edit }) => edit !== undefined)
    .map((action) => ({
      ...action,
      kind: CodeActionKind.QuickFix,
      diagnostics: diagnostic && [diagnostic],
    }));
}

function inDocument({ client, view, document }: Request, edits: Edit[]): WorkspaceEdit | undefined {
  return edits.length > 0
    ? workspaceEdit(client, view, new Map([[document.file, edits]]))
    : undefined;
}
