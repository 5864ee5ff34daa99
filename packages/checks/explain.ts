import { keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import { at } from "#sources/facts";
import { explainDrift } from "./drift/explain.js";

/** Why a key is or is not reported as drifted or retyped, in sentences. */
export function explainKey(registry: Registry, key: string): string[] {
  const constants = keysOf(registry).constantsOf(key);
  const names = constants.map((constant) => `${constant.name} at ${at(constant)}`).join(", ");
  return [
    ...explainDrift(registry, key),
    constants.length === 0
      ? "It has no constant, so it cannot be retyped."
      : `Its constant is ${names}. Spelling it out is reported in other modules that could import that.`,
  ];
}
