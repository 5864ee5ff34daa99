import { importsOf } from "#model/modules/graph";
import type { Registry } from "#model/registry";

/** Why no test ran from a guard's file, if the cause is that other test files bring it in. */
export function sharedSuiteFault(registry: Registry, file: string): string | undefined {
  const importer = registry
    .filesMarked("test")
    .find((other) => other !== file && importsOf(registry, other).includes(file));
  return (
    importer &&
    `No test ran from ${file}: it is a shared suite, which ${importer} imports, and a guard is run only from the file that declares it. Declare the guard in ${importer}, or check the test with --file ${importer} --test NAME --target FILE#PATH.`
  );
}
