// The files that a test's run may load: its own imports, and those of its settings.
import { computedImportsOf } from "#model/keys/scripts";
import { hasBrokenLink, importsOf } from "#model/modules/graph";
import type { Registry } from "#model/registry";
import { groupBy, reachedFrom } from "#support/collections";
import { baseName, folderOf, foldersUpFrom } from "#support/paths";
import { TEST_RUNNERS } from "#tools/all";
import { nearestFile } from "#tools/nearest-file";
import { packageOf } from "#tools/npm/packages";
import { PYTHON_MANIFESTS } from "#tools/python/projects";

/** What a runner's compiler or loader reads, in a test's folder or above it. */
const SETTINGS = /^(?:package\.json|[jt]sconfig\b.*|babel[.-].*|\.(?:babelrc|swcrc|env).*)$/;
const LOCK_FILE =
  /^(?:package-lock\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?|(?:uv|poetry|pdm|Pipfile)\.lock|requirements.*\.txt)$/;
const PATH_IN_TEXT = /[\w@.-][\w@./-]*/g;

export interface TestInputs {
  files: ReadonlySet<string>;
  /** One of them loads code by a name that we cannot follow. */
  isOpen: boolean;
}

export function inputsOfTest(registry: Registry, file: string): TestInputs {
  return registry.memo(findInputs, file);
}

/** The folder of a file's package or Python project. */
export function homeOf(registry: Registry, file: string): string {
  return registry.hasMark(file, "python")
    ? folderOf(nearestFile(registry, folderOf(file), ...PYTHON_MANIFESTS) ?? "")
    : (packageOf(registry, file)?.folder ?? "");
}

export function isSettingsFile(file: string): boolean {
  const name = baseName(file);
  return LOCK_FILE.test(name) || configuresRuns(name);
}

function findInputs(registry: Registry, file: string): TestInputs {
  const settings = foldersUpFrom(folderOf(file)).flatMap((it) => registry.memo(settingsIn, it));
  const files = reachedFrom([file, ...settings], (each) => importsOf(registry, each));
  return { files, isOpen: [...files].some((each) => registry.memo(loadsUnseen, each)) };
}

function loadsUnseen(registry: Registry, file: string): boolean {
  return hasBrokenLink(registry, file) || computedImportsOf(registry, file).length > 0;
}

/** A folder's settings files, and the scripts that they name, as they do set-up files. */
function settingsIn(registry: Registry, folder: string): string[] {
  const files = registry.memo(filesByFolder).get(folder) ?? [];
  const settings = files.filter((file) => configuresRuns(baseName(file)));
  const named = settings.flatMap((file) => {
    const words = settingsText(registry, file).replaceAll("<rootDir>", ".").match(PATH_IN_TEXT);
    return [...new Set(words)]
      .filter((word) => /[./]/.test(word))
      .flatMap((word) => registry.resolve(file, `./${word}`) ?? []);
  });
  return [...settings, ...named, ...files.filter((file) => LOCK_FILE.test(baseName(file)))];
}

function configuresRuns(name: string): boolean {
  return SETTINGS.test(name) || TEST_RUNNERS.some(({ configs }) => configs?.test(name));
}

/** Of a manifest, only what starts tests: its entry points would bring in the whole package. */
function settingsText(registry: Registry, file: string): string {
  if (baseName(file) !== "package.json") return registry.text(file) ?? "";
  const manifest: Record<string, unknown> = { ...packageOf(registry, file)?.manifest };
  // A runner that is a package may have its settings in the manifest, under its name.
  const names = TEST_RUNNERS.filter(({ library }) => library).map(({ runner }) => runner);
  const commands = Object.values(manifest.scripts ?? {}).filter((command) =>
    ["test", ...names].some((word) => String(command).includes(word)),
  );
  return JSON.stringify([names.map((name) => manifest[name]), commands]);
}

function filesByFolder({ files }: Registry): Map<string, string[]> {
  return groupBy(files, folderOf);
}
