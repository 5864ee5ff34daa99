// Actions that excuse a finding with an entry in the configuration.
import type { WorkspaceEdit } from "vscode-languageserver/node";
import type { ParityGap } from "#checks/parity/gaps";
import { CONFIG_FILES } from "#config/defaults";
import { addEntries, configWith } from "#fixes/config/add";
import type { Linted } from "#lint/lint-file";
import { newFileEdit, workspaceEdit } from "../edits.js";
import type { Request } from "../request.js";

export interface Excuse {
  title: string;
  table: readonly string[];
  name: string;
  /** A blank reason would make the configuration invalid, so this stands in until it is replaced. */
  reason: string;
}

export function excusesFor({ problem: { rule, key }, finding }: Linted): Excuse[] {
  const { declaration } = finding as ParityGap;
  if (declaration) {
    const { name, byDesign, knownGaps } = declaration;
    return [
      {
        title: `Declare ${name} as different by design`,
        ...{ name, table: byDesign, reason: "TODO: say why the backends differ" },
      },
      {
        title: `Declare ${name} as a known gap`,
        ...{ name, table: knownGaps, reason: "TODO: name the issue that tracks this" },
      },
    ];
  }
  if (key === undefined || finding.messageId === "tokenRun") return [];
  if (rule === "no-host-env-gate") {
    const reason = "TODO: say who opts in, and when";
    return [
      { title: `Declare ${key} as an opt-in gate`, name: key, table: ["gates", "optIn"], reason },
    ];
  }
  if (!/^no-(?:drifted|unread|undeclared)-env-key$/.test(rule)) return [];
  const reason = "TODO: say what reads or sets it";
  return [{ title: `Declare ${key} as external`, name: key, table: ["keys", "external"], reason }];
}

export function excuseEdit({ client, view }: Request, excuse: Excuse): WorkspaceEdit | undefined {
  if (view.moment.configError) return undefined;
  const { table, name, reason } = excuse;
  const { file } = view.registry.config;
  if (file === undefined) {
    return newFileEdit(client, view.uriOf(CONFIG_FILES[0]), configWith(table, [{ name, reason }]));
  }
  const edits = addEntries(view.file(file).text, table, [{ name, reason }]);
  return workspaceEdit(client, view, new Map([[file, edits]]));
}
