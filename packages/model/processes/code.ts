// Which of the project's files a process runs.
import { isWithin } from "#support/paths";
import { packageOf } from "#tools/npm/packages";
import { childrenStartedBy, computedImportsOf } from "../keys/scripts.js";
import {
  certainlyLoadedBy,
  hasBrokenLink,
  mayLoadOne,
  possiblyLoadedBy,
} from "../modules/graph.js";
import { isProduct } from "../product-code.js";
import type { Registry } from "../registry.js";
import { unitOf, unitsUsedBy } from "../units.js";
import type { Process } from "./types.js";

/** Of the process itself, not of its children. Undefined only if it surely does not run the file. */
export function runs(
  registry: Registry,
  { code }: Process,
  file: string,
): "certain" | "possible" | undefined {
  if (!code || code.kind === "foreign") return undefined;
  if (code.kind !== "file") return isInReach(registry, code.folder, file) ? "possible" : undefined;
  if (code.file === file) return "certain";
  const isInUnit = isInReach(registry, unitOf(registry, code.file), file);
  // What a shell script starts is among its children. Other languages are not followed.
  if (!registry.hasMark(code.file, "script"))
    return isInUnit && isSameLanguage(code.file, file) ? "possible" : undefined;
  if (certainlyLoadedBy(registry, code.file).has(file)) return "certain";
  const mayLoad =
    possiblyLoadedBy(registry, code.file).has(file) ||
    (isInUnit && registry.memo(loadsUnseen, code.file));
  return mayLoad ? "possible" : undefined;
}

/** The scripts that a process is sure to start with. */
export function entryScriptsOf(registry: Registry, { code }: Process): readonly string[] {
  const files = code?.kind === "file" ? [code.file] : code?.kind === "unknown" && code.app?.entries;
  return (files || []).filter((file) => registry.hasMark(file, "script"));
}

/** The unit whose code a process starts with. */
export function unitRunBy(registry: Registry, { code }: Process): string | undefined {
  if (!code || code.kind === "foreign") return undefined;
  return unitOf(registry, code.kind === "file" ? code.file : `${code.folder}/-`);
}

/** Between certain and possible: its entries may import the file or, where those do not show all, its own unit has it. */
export function isCodeOf(registry: Registry, process: Process, file: string): boolean {
  const { code } = process;
  const home = unitRunBy(registry, process);
  if (!code || home === undefined) return false;
  const isNear = unitsUsedBy(registry, home).has(unitOf(registry, file));
  if (code.kind === "tests")
    return isWithin(code.folder, file) || (isNear && isProduct(registry, file));
  if (code.kind === "unknown" && isNear && isProduct(registry, file)) return true;
  return (
    isInReach(registry, home, file) &&
    entryScriptsOf(registry, process).some((entry) =>
      mayLoadOne(registry, entry, (each) => each === file),
    )
  );
}

/** Whether a script may load, or start, more of the project than its imports show. */
export function loadsUnseen(registry: Registry, entry: string): boolean {
  return mayLoadOne(
    registry,
    entry,
    (file) =>
      hasBrokenLink(registry, file) ||
      computedImportsOf(registry, file).length > 0 ||
      (file !== entry && childrenStartedBy(registry, file).length > 0),
  );
}

function isInReach(registry: Registry, folder: string, file: string): boolean {
  const [own, theirs] = [unitOf(registry, `${folder}/-`), unitOf(registry, file)];
  // A unit that is no package may import the rest of its package by relative paths.
  const home = packageOf(registry, `${folder}/-`)?.folder;
  return isWithin(folder, file) || theirs === home || unitsUsedBy(registry, own).has(theirs);
}

function isSameLanguage(entry: string, file: string): boolean {
  const extension = /\.(?!\w*sh$)\w+$/.exec(entry)?.[0];
  return extension !== undefined && file.endsWith(extension);
}
