import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** Computes a value on first use. */
export function lazy<T>(compute: () => T): () => T {
  let held: { value: T } | undefined;
  return () => (held ??= { value: compute() }).value;
}

/**
 * Loads a library on first use, synchronously as rules need. A warm run parses nothing, and
 * loading the parsers would be most of its time.
 */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- names the module's type
export function lazyModule<T>(name: string): () => T {
  return lazy(() => require(name) as T);
}
