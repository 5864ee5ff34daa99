import type * as Jsonc from "jsonc-parser";
import { lazyModule } from "./lazy.js";

export const jsonc = lazyModule<typeof Jsonc>("jsonc-parser");

/** The syntax tree of JSON with comments and trailing commas. Faults are added to `errors`. */
export function parseTree(text: string, errors: Jsonc.ParseError[] = []): Jsonc.Node | undefined {
  return jsonc().parseTree(text, errors, { allowTrailingComma: true });
}
