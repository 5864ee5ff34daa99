import type * as Oxc from "oxc-parser";
import { lazyModule } from "#support/lazy";
import { Lines } from "#support/lines";
import type { ParseResult } from "../types.js";
import { codeOfComponent, isComponent } from "./components.js";
import { MAX_NESTING, nestsTooDeeply } from "./nesting.js";
import { ScriptTree } from "./tree.js";

const oxc = lazyModule<typeof Oxc>("oxc-parser");

const SCRIPT = /\.(?:[cm]?[jt]s|[jt]sx|vue|svelte|astro)$/;
const NODE_SHEBANG = /^#!.*\b(?:node|bun|deno|tsx|ts-node|zx)\b/;

let triesRawTransfer = true;

export type Parsed = ParseResult<ScriptTree>;

export function isScript(file: string, text: string): boolean {
  return SCRIPT.test(file) || NODE_SHEBANG.test(text);
}

export function parseScript(file: string, text: string): Parsed {
  const code = isComponent(file) ? codeOfComponent(file, text) : text;
  if (nestsTooDeeply(code)) return { problem: `nests more than ${MAX_NESTING} levels deep` };
  let firstError: Oxc.OxcError | undefined;
  for (const lang of languagesOf(file)) {
    for (const sourceType of ["module", "commonjs"] as const) {
      const result = parseWithOxc(file, code, { lang, sourceType, preserveParens: false });
      const error = result.errors.find((each) => isFatal(each, result));
      if (!error) {
        const { program, comments } = result;
        return { tree: new ScriptTree(file, text, program, comments, oxc().visitorKeys) };
      }
      firstError ??= error;
    }
  }
  if (firstError?.message.startsWith("Flow"))
    return { problem: "it has Flow types, which are not supported" };
  // The parser's own message may quote the source, and so a value.
  const { line, column } = new Lines(text).positionAt(firstError?.labels[0]?.start ?? 0);
  return { problem: `syntax error at line ${line}, column ${column}` };
}

/**
 * For a process that is not ours. V8 counts raw transfer's buffer as gigabytes in use, and answers
 * with more full collections. In a long ESLint run they cost more than the few parses save.
 */
export function avoidRawTransfer(): void {
  triesRawTransfer = false;
}

/** Raw transfer is the faster, but reserves gigabytes of address space and recurses over the tree. */
function parseWithOxc(file: string, code: string, options: Oxc.ParserOptions): Oxc.ParseResult {
  try {
    if (triesRawTransfer) return oxc().parseSync(file, code, { ...options, rawTransfer: true });
  } catch {
    triesRawTransfer = false;
  }
  return oxc().parseSync(file, code, options);
}

/** What only the TypeScript checker objects to leaves the tree whole, and `skipLibCheck` lets it in. */
function isFatal({ severity, codeframe }: Oxc.OxcError, result: Oxc.ParseResult): boolean {
  if ((severity as string) !== "Error") return false;
  return !/^\s*\S+ TS\(\d+\)/.test(codeframe ?? "") || result.program.body.length === 0;
}

function languagesOf(file: string): NonNullable<Oxc.ParserOptions["lang"]>[] {
  if (/\.d\.[cm]?ts$/.test(file)) return ["dts", "ts"];
  if (/\.[cm]?jsx?$/.test(file)) return ["jsx", "tsx"];
  return file.endsWith(".tsx") ? ["tsx"] : ["ts", "tsx"];
}
