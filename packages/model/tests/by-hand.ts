// The test runs that a person can start, beside those of package scripts.
import { startOfFile } from "#sources/facts";
import { baseName, folderOf } from "#support/paths";
import { TEST_RUNNERS, testRunner } from "#tools/all";
import { speaksOfTests } from "#tools/launch";
import { MAKEFILES, targetsIn } from "#tools/make";
import { packageOf } from "#tools/npm/packages";
import { pytestConfigFor } from "#tools/pytest/settings";
import { textOf } from "#tools/texts";
import { isShellFile } from "../processes/entries.js";
import { allScriptProcesses, BY_HAND, registryOfProcesses } from "../processes/processes.js";
import { newJob, shellOf } from "../processes/shell.js";
import { withFollowed } from "../processes/tree.js";
import type { Process } from "../processes/types.js";
import { unfollowedTaskFiles } from "../processes/unfollowed.js";
import type { Registry } from "../registry.js";

const NX_TARGETS = /"([^"]*(?:test|e2e)[^"]*)"\s*:\s*\{/g;

/** Those of package scripts, Make and Nx targets, shell scripts, and task files that are not followed. */
export function runsByHandOf(registry: Registry): readonly Process[] {
  return registryOfProcesses(registry).memo(findRunsByHand);
}

/** Each runner's configuration, as if it were started with it and nothing more. */
export function configuredRuns(registry: Registry): readonly Process[] {
  return registryOfProcesses(registry).memo(findConfiguredRuns);
}

export function mayRunTests({ code }: Process): boolean {
  return code?.kind === "tests" || (code?.kind === "unknown" && code.mayTest !== undefined);
}

function findRunsByHand(registry: Registry): Process[] {
  const others = registry.files.flatMap((file) => {
    const [name, folder] = [baseName(file), folderOf(file)];
    if (MAKEFILES.includes(name))
      return targetsIn(registry, file).flatMap((target) =>
        typed(registry, file, folder, `make ${target}`),
      );
    if (name === "tox.ini")
      return typed(registry, file, folder, 'tox -e "$ANY"').map((run) => ({
        ...run,
        doubt: undefined,
      }));
    if (name === "nx.json" || name === "project.json") {
      const targets = Array.from(
        textOf(registry, file).matchAll(NX_TARGETS),
        ([, target]) => target,
      );
      const verb = name === "nx.json" ? "run-many -t test e2e" : "run";
      return [...new Set([...targets, "test"])].flatMap((target) =>
        typed(registry, file, folder, `nx ${verb} '${target ?? ""}'`),
      );
    }
    const isScript = registry.hasMark(file, "format") && isShellFile(registry, file);
    if (!isScript || !speaksOfTests(textOf(registry, file))) return [];
    return typed(registry, file, packageOf(registry, file)?.folder ?? "", `"$ROOT/${file}"`).filter(
      (run) => !isCallersChoice(run, textOf(registry, file)),
    );
  });
  const unfollowed = unfollowedTaskFiles(registry).map((file): Process => ({
    ...rootAt(file),
    code: {
      kind: "unknown",
      folder: folderOf(file),
      reason: `livegate does not follow ${file}`,
      mayTest: "likely",
    },
  }));
  const scripts = allScriptProcesses(registry);
  return [...scripts, ...others, ...unfollowed].filter(mayRunTests);
}

/** To hand a script the name of a test is no more a way to run it than to type the runner's name. */
function isCallersChoice({ code }: Process, script: string): boolean {
  const isArgument = (word: string): boolean => {
    const name = /^\$\{?(\w+)\}?$/.exec(word)?.[1] ?? "-";
    const values = Array.from(
      script.matchAll(new RegExp(`\\b${name}=(\\S*)`, "g")),
      ([, value = ""]) => value,
    );
    return (
      /^\d$/.test(name) ||
      (values.length > 0 && values.every((value) => /^"?\$\{?[1-9]\}?"?$/.test(value)))
    );
  };
  return code?.kind === "tests" && code.filters.length > 0 && code.filters.every(isArgument);
}

function findConfiguredRuns(registry: Registry): Process[] {
  return registry.files.flatMap((file) => {
    const name = baseName(file);
    if (name === "manage.py")
      return typed(registry, file, folderOf(file), "python manage.py test").filter(mayRunTests);
    // A Python project needs no script: pytest is typed as it is.
    if (testRunner("pytest")?.configs?.test(name) || name === "setup.py") {
      const isInUse = (pytestConfigFor(registry, folderOf(file)) ?? file) === file;
      return isInUse ? typed(registry, file, folderOf(file), "pytest").filter(mayRunTests) : [];
    }
    const { withConfig } = TEST_RUNNERS.find(({ configs }) => configs?.test(name)) ?? {};
    if (withConfig === undefined || /preset|shared|base|\.env\.|workspace/.test(name)) return [];
    return typed(
      registry,
      file,
      packageOf(registry, file)?.folder ?? "",
      `${withConfig} "$ROOT/${file}"`,
    ).filter(mayRunTests);
  });
}

/** What a command starts when a person types it in a folder. It has the place of the file that it is for. */
function typed(registry: Registry, file: string, cwd: string, text: string): Process[] {
  const process = rootAt(file);
  const location = { cwd, mounts: [{ target: "$ROOT", source: "" }] };
  shellOf(registry, process, location, newJob(process, { byHand: BY_HAND })).run({
    text,
    placeAt: () => process.place,
  });
  return withFollowed([process]);
}

function rootAt(file: string): Process {
  return {
    kind: "script",
    name: file,
    place: startOfFile(file),
    children: [],
    environment: BY_HAND,
  };
}
