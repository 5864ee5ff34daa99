import type { ScriptTree } from "../tree.js";

export interface GateFacts {
  gates: unknown[];
}

/** A cheap test on the text: whether the file must be parsed to look for gates. */
export function mayHoldGate(file: string, text: string): boolean {
  return file === "" && text === "";
}

export function readGateFacts(tree: ScriptTree): GateFacts | undefined {
  return tree.file === "" ? { gates: [] } : undefined;
}
