import type { Gate } from "#languages/javascript/gates/types";
import { type Runner, runnerOfSpecifier } from "#languages/javascript/test-calls";
import type { Registry } from "#model/registry";
import { textOf } from "#model/texts";
import { isNamedAsTest, isTestPath } from "#sources/test-paths";

/** A file with gates, and what decides where it is run. */
export interface TestFile {
  file: string;
  runner?: Runner;
  /** It is imported by tests, and not run itself. */
  isHelper: boolean;
  /** It takes its `test` from another module, which may wrap any runner. */
  importsRunner: boolean;
}

const MAX_DEPTH = 3;

export function describeTestFile(
  registry: Registry,
  file: string,
  gates: readonly Gate[],
): TestFile {
  const script = registry.facts(file).script;
  const isNamedTest = isNamedAsTest(file) || /[._-](?:e2e|eval|bench)\.[^/]+$/.test(file);
  const isCypress = /\.cy\.[^/]+$|(?:^|\/)cypress\//.test(file);
  const runner = gates.find((gate) => gate.runner)?.runner ?? importedRunner(registry, file, 0);
  return {
    file,
    runner: runner ?? (isCypress ? "cypress" : undefined),
    isHelper: !isNamedTest && (script?.exports.length ?? 0) > 0,
    importsRunner:
      /^\s*(?:import|const)\b[^;"']*\b(?:test|it)\b[^;"']*(?:from|require\()\s*["']/m.test(
        textOf(registry, file),
      ),
  };
}

/** A project file that a file loads, by way of its imports. */
export function importedFiles(registry: Registry, file: string): string[] {
  return loadedSpecifiers(registry, file).flatMap((name) => registry.resolve(file, name) ?? []);
}

export function loadedSpecifiers(registry: Registry, file: string): string[] {
  const imports = registry.facts(file).script?.imports ?? [];
  return imports.filter(({ typeOnly }) => !typeOnly).map(({ specifier }) => specifier);
}

/** The runner that a file imports, itself or through the fixtures that it uses. */
function importedRunner(registry: Registry, file: string, depth: number): Runner | undefined {
  const runners = new Set(loadedSpecifiers(registry, file).map(runnerOfSpecifier));
  runners.delete(undefined);
  if (runners.size === 0 && depth < MAX_DEPTH) {
    const isSupport = (each: string): boolean => isTestPath(each) || each.includes("fixture");
    for (const each of importedFiles(registry, file).filter(isSupport)) {
      runners.add(importedRunner(registry, each, depth + 1));
    }
    runners.delete(undefined);
  }
  return runners.size === 1 ? [...runners][0] : undefined;
}
