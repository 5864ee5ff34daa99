// Whether the product reads a key only in a process other than the test's.
import { keysOf } from "#model/keys/keys";
import { mentions } from "#model/processes/environment";
import type { Registry } from "#model/registry";
import { textOf } from "#model/texts";
import type { KeyPlace } from "#sources/facts";
import { nameMatcher } from "#support/globs";
import { baseName, folderOf } from "#support/paths";
import { packageOf, packagesNamed, splitSpecifier } from "#tools/npm/packages";
import { importedFiles, loadedSpecifiers, type TestFile } from "./test-file.js";

export interface OtherProcess {
  /** The product's read. */
  read: KeyPlace;
  /** How it is known not to be in the test's process. */
  kind: "driven" | "notImported";
}

const SOURCE = /\.(?:[cm]?[jt]sx?|vue|svelte|astro|py|go|rb|rs|java|kt|cs|php|exs?)$/;
const NOT_PRODUCT =
  /(?:^|\/)(?:scripts?|examples?|docs?|bench(?:marks?)?|tooling|\.[^/]+)\/|\.d\.ts$/;
const BROWSER =
  /^(?:playwright(?:-core)?|puppeteer(?:-core)?|selenium-webdriver|webdriverio|@wdio\/globals)$/;
const SPAWNS =
  /^(?:(?:node:)?(?:child_process|worker_threads)|execa|tinyexec|cross-spawn|zx|(?:@\w+\/)?node-pty)$/;
/** Loads that are not among a file's imports. */
const LOADS_UNSEEN = /\b(?:import|require)Actual\b|\b(?:import|require)\(\s*(?:[\w$]|`[^`]*\$\{)/;
const ELSEWHERE = /\b(?:docker|podman|kubectl|ssh)\b/;

/** `gateReads` holds the reads that the file's gates make, which say nothing of other uses. */
export function findOtherProcess(
  registry: Registry,
  test: TestFile,
  key: string,
  gateReads: ReadonlySet<string>,
): OtherProcess | undefined {
  const reads = keysOf(registry)
    .placesOf(key)
    .filter(({ role }) => role === "read");
  const read = reads.find(({ file }) => file !== test.file && isProduct(registry, file));
  if (!read) return undefined;
  const drives =
    test.runner === "playwright" ||
    test.runner === "cypress" ||
    loadedSpecifiers(registry, test.file).some((name) => BROWSER.test(name));
  if (drives) return { read, kind: "driven" };

  const isUse = ({ file, start }: KeyPlace): boolean =>
    isProduct(registry, file) || (file !== test.file && !gateReads.has(`${file}:${start}`));
  const readers = new Set(reads.filter(isUse).map(({ file }) => file));
  const reached = new Set([
    test.file,
    ...(test.isHelper ? registry.memo(importersOf, test.file) : []),
  ]);
  for (const file of reached) {
    if (readers.has(file) || mayUse(registry, file, key)) return undefined;
    for (const imported of importedFiles(registry, file)) reached.add(imported);
  }
  return { read, kind: "notImported" };
}

function isProduct(registry: Registry, file: string): boolean {
  if (!SOURCE.test(file) || NOT_PRODUCT.test(file) || registry.hasMark(file, "test")) return false;
  // A tool's configuration is at the top of its package, unlike `src/database.config.ts`.
  return (
    !/\.conf(?:ig)?\.\w+$/.test(file) ||
    (packageOf(registry, file)?.folder ?? "") !== folderOf(file)
  );
}

/** Whether loading this file may bring a read of the key that the registry has no place for. */
function mayUse(registry: Registry, file: string, key: string): boolean {
  const { families, problem, script } = registry.facts(file);
  const isTest = registry.hasMark(file, "test");
  if (problem !== undefined || nameMatcher(families)(key)) return true;
  // A table of names, which something reads by a computed key.
  if (!isTest && script?.literals.some((literal) => literal.key === key)) return true;
  if (isTest && LOADS_UNSEEN.test(textOf(registry, file))) return true;
  const vendor = key.split("_")[0]?.toLowerCase() ?? "";
  return loadedSpecifiers(registry, file).some((specifier) => {
    if (registry.resolve(file, specifier) !== undefined) return false;
    // A child process inherits the test's environment.
    if (SPAWNS.test(specifier)) return isTest && !ELSEWHERE.test(textOf(registry, file));
    return isOurs(registry, specifier) || specifier.split(/[@/-]/).includes(vendor);
  });
}

/** Whether an import that does not resolve is of this repository's code, such as a build's. */
function isOurs(registry: Registry, specifier: string): boolean {
  if (/\.(?:css|scss|json|svg|png|wasm|md|txt|html)(?:\?|$)/.test(specifier)) return false;
  const { name } = splitSpecifier(specifier);
  return /^(?:[.~#$]|@\/|src\/)/.test(specifier) || packagesNamed(registry, name).length > 0;
}

/** The tests that import a helper. Their text is searched first, to spare parsing them all. */
function importersOf(registry: Registry, helper: string): string[] {
  const name = baseName(helper.replace(/(?:\/index)?\.\w+$/, ""));
  return registry
    .filesMarked("test")
    .filter((file) => mentions(registry.text(file) ?? "", name))
    .filter((file) => importedFiles(registry, file).includes(helper));
}
