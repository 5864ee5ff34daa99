// Actions that excuse a finding with entries in the configuration.
import type { WorkspaceEdit } from "vscode-languageserver/node";
import type { ParityGap } from "#checks/parity/gaps";
import { CONFIG_FILES } from "#config/defaults";
import type { Config, Exception } from "#config/types";
import { addEntries, configWith } from "#fixes/config/add";
import type { Linted } from "#lint/lint-file";
import { nameMatcher } from "#support/globs";
import { folderOf } from "#support/paths";
import { listOf } from "#support/wording";
import { newFileEdit, workspaceEdit } from "../edits.js";
import type { Request } from "../view.js";

export interface ExceptionAction {
  title: string;
  table: readonly string[];
  entries: { name: string; reason: string }[];
}

export function excusesFor(
  config: Config,
  { problem: { rule, file }, finding }: Linted,
): ExceptionAction[] {
  const { declaration } = finding as ParityGap;
  if (declaration) {
    const { name, byDesign, knownGaps } = declaration;
    return [
      ...excuse([name], "different by design", byDesign, "say why the backends differ"),
      ...excuse([name], "a known gap", knownGaps, "name the issue that tracks this"),
    ];
  }
  const { key, keys = key === undefined ? [] : [key], messageId } = finding;
  const notIn = (table: readonly Exception[]): string[] => {
    const isListed = nameMatcher(table.map(({ name }) => name));
    return keys.filter((each) => !isListed(each));
  };
  if (rule === "no-unrun-test") {
    const name = messageId === "package" ? folderOf(file) : file;
    return excuse([name], "run by hand", ["tests", "manual"], "say who runs it, and when");
  }
  if (rule === "no-host-env-gate") {
    const names = notIn(config.gates.optIn);
    return excuse(names, "an opt-in gate", ["gates", "optIn"], "say who opts in, and when");
  }
  if (messageId === "tokenRun" || !/^no-(?:drifted|unread|undeclared)-env-key$/.test(rule))
    return [];
  const names = notIn(config.keys.external);
  return excuse(names, "external", ["keys", "external"], "say what reads or sets it");
}

/** A blank reason would make the configuration invalid, so a note stands in until it is replaced. */
function excuse(
  names: string[],
  what: string,
  table: readonly string[],
  note: string,
): ExceptionAction[] {
  const entries = names.map((name) => ({ name, reason: `TODO: ${note}` }));
  return names.length > 0 ? [{ title: `Declare ${listOf(names)} as ${what}`, table, entries }] : [];
}

export function excuseEdit(
  { client, view }: Request,
  { table, entries }: ExceptionAction,
): WorkspaceEdit | undefined {
  if (view.moment.configError) return undefined;
  const { file } = view.registry.config;
  if (file === undefined)
    return newFileEdit(client, view.uriOf(CONFIG_FILES[0]), configWith(table, entries));
  const edits = addEntries(view.file(file).text, table, entries);
  return workspaceEdit(client, view, new Map([[file, edits]]));
}
