import type { SupplyFinding } from "#checks/supply/unsupplied";
import type { Registry } from "#model/registry";
import { listOfSome } from "#support/wording";
import { textOf } from "#tools/texts";
import type { Suggestion } from "../types.js";
import { passOnInCompose } from "./compose.js";
import { listInTask } from "./turbo.js";

export function suggestForUnsuppliedKeys(
  registry: Registry,
  file: string,
  { start, passable }: SupplyFinding,
): Suggestion<"passOn" | "list">[] {
  const { turbo, deployment } = registry.facts(file);
  if (passable.length === 0 || !(turbo ?? deployment?.format === "compose")) return [];
  const edits = (turbo ? listInTask : passOnInCompose)(textOf(registry, file), start, passable);
  const data = { keys: listOfSome(passable) };
  return edits ? [{ messageId: turbo ? "list" : "passOn", data, edits }] : [];
}
