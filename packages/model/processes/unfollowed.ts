// Files that may start tests with a key, and that livegate does not follow.
import { type KeyPlace, type Place, startOfFile } from "#sources/facts";
import { type Environment, isGiven, namesKey } from "#tools/environment";
import { speaksOfTests } from "#tools/launch";
import { textOf } from "#tools/texts";
import { keysOf } from "../keys/keys.js";
import type { Registry } from "../registry.js";

const FOLLOWED = /^\.github\/|gitlab-ci|(?:^|\/)(?:package\.json|[^/]*\.env(?:\.[^/]*)?)$/;
const TASK_FILE =
  /(?:^|\/)(?:(?:GNU)?[Mm]akefile|\.?[Jj]ustfile|Taskfile\.ya?ml|\.?mise\.toml|moon\.yml|project\.json|\.envrc|[^/]+\.mk)$/;
const NAMES_RUNNER = /\b(?:pytest|vitest|jest|mocha|playwright|cypress)\b/;

/** Makes a key unknown if a Makefile or its kin names it, or a file both sets it and speaks of tests. */
export function withUnfollowedLaunchers(registry: Registry, base: Environment): Environment {
  return (key) => {
    const place = registry.memo(launcherOf, key);
    if (!place) return base(key);
    const reason = "a file that livegate does not follow may start it with the key";
    return [{ state: "unknown", reason, place, isNamed: true }, ...base(key).filter(isGiven)];
  };
}

/** The files of task runners that are not followed, if they name a test runner. */
export function unfollowedTaskFiles(registry: Registry): string[] {
  return registry.saved
    .memo(taskFiles)
    .filter((file) => !/akefile$|\.mk$|project\.json$/.test(file))
    .filter(
      (file) =>
        NAMES_RUNNER.test(textOf(registry, file)) ||
        /\bbun test|--test\b/.test(textOf(registry, file)),
    );
}

function taskFiles(registry: Registry): string[] {
  return registry.files.filter((file) => TASK_FILE.test(file));
}

function launcherOf(registry: Registry, key: string): Place | undefined {
  const launches = ({ file, role }: KeyPlace): boolean =>
    role === "set"
      ? !registry.hasMark(file, "test") &&
        !file.includes(".config.") &&
        NAMES_RUNNER.test(textOf(registry, file))
      : role === "supply" &&
        !FOLLOWED.test(file) &&
        speaksOfTests(`${file} ${textOf(registry, file)}`);
  const tasks = registry.saved
    .memo(taskFiles)
    .find((file) => namesKey(textOf(registry, file), key));
  return tasks === undefined ? keysOf(registry).placesOf(key).find(launches) : startOfFile(tasks);
}
