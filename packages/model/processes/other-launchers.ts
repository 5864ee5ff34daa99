import type { KeyPlace } from "#sources/facts";
import { speaksOfTests } from "#tools/invocations";
import { keysOf } from "../keys/keys.js";
import type { Registry } from "../registry.js";
import { textOf } from "../texts.js";
import { type Environment, mentions, UNKNOWN } from "./environment.js";

/** These are read for what they say, elsewhere. */
const FOLLOWED = /^\.github\/|gitlab-ci|(?:^|\/)(?:package\.json|[^/]*\.env(?:\.[^/]*)?)$/;
const TASK_FILE =
  /(?:^|\/)(?:(?:GNU)?[Mm]akefile|\.?[Jj]ustfile|Taskfile\.ya?ml|\.?mise\.toml|moon\.yml|project\.json|\.envrc|[^/]+\.mk)$/;
const NAMES_RUNNER = /\b(?:vitest|jest|mocha|playwright|cypress)\b/;

/**
 * Makes a key unknown if something that we do not follow may start tests with it: a Makefile, a
 * Compose file or a script that both sets the key and speaks of tests.
 */
export function withOtherLaunchers(registry: Registry, base: Environment): Environment {
  return (key) => (registry.memo(isLaunchedWith, key) ? UNKNOWN : base(key));
}

function taskFiles(registry: Registry): string[] {
  return registry.files.filter((file) => TASK_FILE.test(file));
}

function isLaunchedWith(registry: Registry, key: string): boolean {
  const launches = ({ file, role }: KeyPlace): boolean => {
    if (role === "set")
      return (
        !registry.hasMark(file, "test") &&
        !file.includes(".config.") &&
        NAMES_RUNNER.test(textOf(registry, file))
      );
    return (
      role === "supply" &&
      !FOLLOWED.test(file) &&
      speaksOfTests(`${file} ${textOf(registry, file)}`)
    );
  };
  return (
    keysOf(registry).placesOf(key).some(launches) ||
    registry.saved.memo(taskFiles).some((file) => mentions(textOf(registry, file), key))
  );
}
