// Which guards a change can affect. In doubt a guard is run, since leaving it out is a pass.
import { isScript } from "#languages/javascript/parse";
import { isPython } from "#languages/python/tree";
import { possiblyLoadedBy } from "#model/modules/graph";
import type { Registry } from "#model/registry";
import { isTestPath } from "#sources/test-paths";
import { groupBy } from "#support/collections";
import { baseName, folderOf, foldersUpFrom, isWithin } from "#support/paths";
import { TEST_RUNNERS } from "#tools/all";
import { packageOf } from "#tools/npm/packages";
import type { Guard } from "./guard.js";

/** What a runner's compiler or loader reads, in a test's folder or above it. */
const SETTINGS = /^(?:package\.json|[jt]sconfig\b.*|babel[.-].*|\.(?:babelrc|swcrc|env).*)$/;
const LOCK_FILE =
  /^(?:package-lock\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?|(?:uv|poetry|pdm|Pipfile)\.lock|requirements.*\.txt)$/;
const PATH_IN_TEXT = /[\w@.-][\w@./-]*/g;

export function affectedBy(
  registry: Registry,
  changed: ReadonlySet<string>,
): (guard: Guard) => boolean {
  // No import leads to these as far as we can see: data, snapshots, deleted and excluded files.
  const untraced = [...changed].filter((file) =>
    isScript(file, "") || isPython(file)
      ? !registry.has(file) || file.includes("__mocks__/")
      : isTestPath(file) && !registry.hasMark(file, "prose"),
  );
  return ({ file, subject }) => {
    // A bad declaration has no known target, and so may be what the change has broken.
    if ("problem" in subject) return true;
    const settings = foldersUpFrom(folderOf(file)).flatMap((it) => registry.memo(settingsIn, it));
    const starts = [file, subject.target.tree.file, ...settings];
    const isLoaded = (each: string): boolean =>
      starts.some((start) => possiblyLoadedBy(registry, start).has(each));
    const home = packageOf(registry, file)?.folder ?? "";
    return [...changed].some(isLoaded) || untraced.some((each) => isWithin(home, each));
  };
}

/** A folder's settings files, and the scripts that they name, as they do set-up files. */
function settingsIn(registry: Registry, folder: string): string[] {
  const files = registry.memo(filesByFolder).get(folder) ?? [];
  const settings = files.filter((file) => isSettingsFile(baseName(file)));
  const named = settings.flatMap((file) => {
    const words = settingsText(registry, file).replaceAll("<rootDir>", ".").match(PATH_IN_TEXT);
    return [...new Set(words)]
      .filter((word) => /[./]/.test(word))
      .flatMap((word) => registry.resolve(file, `./${word}`) ?? []);
  });
  return [...settings, ...named, ...files.filter((file) => LOCK_FILE.test(baseName(file)))];
}

function isSettingsFile(name: string): boolean {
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
