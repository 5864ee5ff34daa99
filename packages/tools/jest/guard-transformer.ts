import { hash } from "node:crypto";
import { pathToFileURL } from "node:url";

/** An entry of Jest's normalised `transform`: a pattern, a module and its options. */
export type TransformEntry = [pattern: string, module: string, options: object | undefined];

const TS_JEST = /[\\/](?:ts-jest|jest-preset-angular)[\\/]/;

type Step = (text: string, file: string, options: object) => unknown;

interface Transformer {
  process?: Step;
  processAsync?: Step;
  getCacheKey?: Step;
  createTransformer?: (options: unknown) => Transformer | Promise<Transformer>;
  default?: Transformer;
}

/** One transformer that gives each file's other text to the project's transformer for that file. */
export async function wrapTransformers(
  sources: Record<string, string>,
  entryFor: (file: string) => TransformEntry | undefined,
): Promise<Transformer> {
  const inner = new Map<
    string,
    { transformer: Transformer; transformerConfig: unknown; isTsJest: boolean }
  >();
  const made = new Map<TransformEntry, Transformer>();
  for (const file of Object.keys(sources)) {
    const entry = entryFor(file);
    if (!entry) continue;
    const transformer = made.get(entry) ?? (await loadTransformer(entry));
    made.set(entry, transformer);
    inner.set(file, { transformer, transformerConfig: entry[2], isTsJest: TS_JEST.test(entry[1]) });
  }

  function delegate(steps: ("process" | "processAsync" | "getCacheKey")[]): Step {
    return (text, file, options) => {
      const { transformer, transformerConfig, isTsJest } = inner.get(file) ?? {};
      const step = steps.map((name) => transformer?.[name]).find(Boolean);
      const code = sources[file] ?? text;
      if (!step) return { code };
      const own = { ...options, transformerConfig };
      // Its language service heeds the given text only for a file that it has compiled before.
      if (isTsJest && !steps.includes("getCacheKey")) transformer?.process?.(code, file, own);
      return step.call(transformer, code, file, own);
    };
  }

  const innerKey = delegate(["getCacheKey"]);
  return {
    process: delegate(["process"]),
    processAsync: delegate(["processAsync", "process"]),
    // The project's own key need not cover the text.
    getCacheKey: (text, file, options) =>
      hash("sha1", JSON.stringify([innerKey(text, file, options), sources[file], file])),
  };
}

async function loadTransformer([, module, options]: TransformEntry): Promise<Transformer> {
  let loaded = (await import(pathToFileURL(module).href)) as Transformer;
  while (loaded.default && loaded.default !== loaded) loaded = loaded.default;
  return (await loaded.createTransformer?.(options)) ?? loaded;
}

/** A type error in a variant would fail its test without a line of it having run. */
export function withoutTypeErrors([pattern, module, options]: TransformEntry): TransformEntry {
  return [pattern, module, TS_JEST.test(module) ? { ...options, diagnostics: false } : options];
}
