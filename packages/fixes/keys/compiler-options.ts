import path from "node:path";
import { nearestFile } from "#model/nearest-file";
import type { Registry } from "#model/registry";
import { isRecord } from "#support/collections";
import { folderOf } from "#support/paths";
import { jsonAt } from "#tools/json-files";
import { locateTsconfig } from "#tools/typescript/tsconfig";

export interface CompilerOptions {
  /** The nearest `tsconfig.json`. */
  file: string;
  /** `module` and `moduleResolution`, in lower case. */
  modules: string;
  allowJs: boolean;
  /** The folder that its output mirrors, if it says. */
  rootDir?: string;
  outDir?: string;
}

export function compilerOptionsFor(
  registry: Registry,
  source: string,
): CompilerOptions | undefined {
  const file = nearestFile(registry, source, "tsconfig.json");
  if (file === undefined) return undefined;
  const { module, moduleResolution, allowJs, rootDir, outDir, noEmit } = read(registry, file, []);
  const { include } = jsonAt(registry, file) ?? {};
  // Without `rootDir`, the output mirrors the folder that all the sources share.
  const [only, ...others] = Array.isArray(include) ? (include as unknown[]) : [];
  const implied =
    typeof only === "string" && others.length === 0 && outDir !== undefined && noEmit !== true
      ? path.posix.join(folderOf(file), only.replace(/\/?\*.*/, ""))
      : undefined;
  return {
    file,
    modules: [module, moduleResolution]
      .filter((value) => typeof value === "string")
      .join(" ")
      .toLowerCase(),
    allowJs: allowJs === true,
    rootDir: typeof rootDir === "string" ? rootDir : implied,
    outDir: typeof outDir === "string" ? outDir : undefined,
  };
}

function read(registry: Registry, file: string, seen: readonly string[]): Record<string, unknown> {
  const json = seen.includes(file) ? undefined : jsonAt(registry, file);
  const options: Record<string, unknown> = {};
  for (const base of [json?.extends].flat().filter((name) => typeof name === "string")) {
    const found = locateTsconfig(registry, folderOf(file), base);
    if (found !== undefined) Object.assign(options, read(registry, found, [...seen, file]));
  }
  const own = isRecord(json?.compilerOptions) ? json.compilerOptions : {};
  const folders = ["rootDir", "outDir"].flatMap((name) =>
    typeof own[name] === "string"
      ? [[name, path.posix.join(folderOf(file), own[name])] as const]
      : [],
  );
  return { ...options, ...own, ...Object.fromEntries(folders) };
}
