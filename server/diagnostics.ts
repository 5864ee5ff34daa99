import { type Diagnostic, DiagnosticSeverity, Range } from "vscode-languageserver/node";
import { parityProblems } from "#checks/parity/problems";
import { isOn, severitiesOf } from "#config/rules";
import { type Linted, lintFile } from "#lint/lint-file";
import type { Registry } from "#model/registry";
import { problemOf, uncheckedFiles } from "#model/unchecked";
import type { Unchecked } from "#sources/facts";
import { docsUrl } from "#support/product";
import { applySuppressions } from "#suppressions/suppressions";
import type { View } from "./view.js";

const SOURCE = "livegate";
const FILE_START = Range.create(0, 0, 0, 0);
const MANUAL = new URL("..", docsUrl("")).href;

/** What `livegate check` reports for a file. */
export function findingsIn(view: View, file: string, { withFixes = false } = {}): Linted[] {
  const { registry, suppressions } = view.moment;
  if (!registry.has(file)) return [];
  const linted = withFixes ? lint(registry, file, true) : registry.memo(lint, file);
  if (!suppressions || linted.length === 0) return linted;
  const problems = linted.map(({ problem }) => problem);
  const reported = new Set(applySuppressions(suppressions, problems).problems);
  return linted.filter(({ problem }) => reported.has(problem));
}

function lint(registry: Registry, file: string, withFixes = false): Linted[] {
  const linted = lintFile(registry, file, { severities: severitiesOf(registry.config), withFixes });
  return linted.filter(({ finding }) => finding.messageId !== "unchecked");
}

/** Undefined if the finding's place has been typed over. */
export function diagnosticOf(view: View, { problem, finding }: Linted): Diagnostic | undefined {
  const range = view.file(problem.file).find(finding);
  const relatedInformation = (finding.related ?? []).flatMap((place) => {
    const location = view.locate(place);
    return location ? [{ location, message: place.label }] : [];
  });
  return (
    range && {
      range,
      severity:
        problem.severity === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
      source: SOURCE,
      code: problem.rule,
      codeDescription: { href: docsUrl(problem.rule) },
      message: problem.message,
      ...(relatedInformation.length > 0 && { relatedInformation }),
    }
  );
}

export function diagnosticsOf(view: View, file: string): Diagnostic[] {
  const findings = findingsIn(view, file).flatMap((linted) => diagnosticOf(view, linted) ?? []);
  return [...configFaultsIn(view, file), ...findings, ...reasonsFor(view, file).map(notChecked)];
}

/** Silence would read as a pass. */
export function notChecked(reason: string): Diagnostic {
  return {
    range: FILE_START,
    severity: DiagnosticSeverity.Warning,
    source: SOURCE,
    code: "unchecked",
    codeDescription: { href: `${MANUAL}editors.md` },
    message: `Not checked: ${reason}`,
  };
}

/** The files whose faults put every other result in doubt. */
export function faultySettings({ moment: { configError, unreadable } }: View): string[] {
  return [...(configError ? [configError.file] : []), ...unreadable.keys()];
}

function configFaultsIn(view: View, file: string): Diagnostic[] {
  const { configError } = view.moment;
  if (configError?.file !== file) return [];
  return configError.problems.map((problem) => ({
    range: view.file(file).range(problem),
    severity: DiagnosticSeverity.Error,
    source: SOURCE,
    code: "configuration",
    codeDescription: { href: `${MANUAL}configuration.md` },
    message: problem.message,
  }));
}

function reasonsFor(view: View, file: string): string[] {
  const { registry, open, broken, unreadable } = view.moment;
  const unchecked = [
    ...(open.has(file) ? registry.saved.memo(unreadableFiles) : uncheckedFiles(registry)),
    ...(isOn(severitiesOf(registry.config), "backend-parity") ? parityProblems(registry) : []),
  ];
  // Code that is being typed is expected to be broken; once it is saved, that is worth saying.
  const isSavedBroken = broken.has(file) && registry.saved.text(file) === view.file(file).text;
  return [
    unreadable.get(file),
    isSavedBroken ? problemOf(registry.saved, file) : undefined,
    ...unchecked.filter((each) => each.file === file).map(({ reason }) => reason),
  ].filter((reason) => reason !== undefined);
}

function unreadableFiles(registry: Registry): readonly Unchecked[] {
  return registry.unreadable;
}
