// What a test's process adds to the environment that it was started with: the runner's
// configuration, set-up files, committed env files and the test file itself.
import type { Gate } from "#languages/javascript/gates/types";
import { keysOf } from "#model/keys/keys";
import {
  envFile,
  type Environment,
  mentions,
  type Supply,
  supplyOf,
  UNSET,
  withDefaults,
  withSettings,
} from "#model/processes/environment";
import type { Registry } from "#model/registry";
import { textOf } from "#model/texts";
import { escapeRegExp } from "#support/globs";
import { Lines } from "#support/lines";
import { surroundingsOf } from "./surroundings.js";
import type { TestFile } from "./test-file.js";

const ASSIGNED =
  /^["'\]]*\s*(:|=(?!=)|\?\?=|\|\|=|,)\s*(?:(["'`])([^\\$\n]*?)\2\s*(?=[,;)}\n]|$))?/;

interface Assignment {
  supply: Supply;
  /** `??=`: it leaves a value that is already there. */
  isDefault: boolean;
}

export function withOwnSettings(
  registry: Registry,
  test: TestFile,
  gate: Gate,
  started: Environment,
): Environment {
  return (key) => {
    let environment = test.runner === "cypress" ? forCypress(started) : started;
    const { mayRunFirst, configs, envFiles } = surroundingsOf(registry, test);
    for (const { file, isLoaded } of envFiles) {
      environment = withDefaults(environment, envFile(registry, file), !isLoaded);
    }
    const apply = ({ supply, isDefault }: Assignment, maybe: boolean): void => {
      environment = isDefault
        ? withDefaults(environment, () => [supply], maybe)
        : withSettings(environment, [{ key, supply }], maybe);
    };
    const places = keysOf(registry).placesOf(key);
    for (const { file, text, isTheOnly } of configs) {
      const fields = places.filter((place) => place.file === file && place.via === "schema");
      const found = fields.length > 0 ? [] : configAssignments(file, text, key);
      // With several configurations or projects, which one applies is not worked out.
      const maybe = !isTheOnly || found.length > 1 || /\bprojects\b|\bif\s*\(/.test(text);
      for (const assignment of found) apply(assignment, maybe);
    }
    for (const { file, role, via, start, end } of places) {
      if (role !== "set" || via === "env object" || !mayRunFirst(file)) continue;
      if (file === test.file && !precedes(registry, file, start, gate)) continue;
      const text = textOf(registry, file);
      const isDeleted = /\bdelete [\w.["']+$/.test(text.slice(Math.max(0, start - 40), start));
      if (!isDeleted) apply(assignmentAt(file, text, start, end), true);
    }
    return environment(key);
  };
}

/** `Cypress.env("KEY")` is the variable `CYPRESS_KEY`. */
function forCypress(base: Environment): Environment {
  const prefixed = (key: string): readonly Supply[] =>
    base(`CYPRESS_${key}`).some(({ state }) => state !== "unset") ? base(`CYPRESS_${key}`) : UNSET;
  return withDefaults(prefixed, base, true);
}

/** Whether a place in the test's own file may be reached before the gate is decided. */
function precedes(registry: Registry, file: string, offset: number, gate: Gate): boolean {
  const deferred = registry.facts(file).script?.gates?.deferred ?? [];
  return gate.atRunTime ?? !deferred.some(([start, end]) => start <= offset && offset < end);
}

function configAssignments(file: string, text: string, key: string): Assignment[] {
  if (!mentions(text, key)) return [];
  return [...text.matchAll(new RegExp(`\\b${escapeRegExp(key)}\\b`, "g"))]
    .filter(({ index }) =>
      /^["'\]]*\s*(?::|=(?!=)|\?\?=|\|\|=)/.test(text.slice(index + key.length)),
    )
    .filter(({ index }) => !isCommented(text, index) && !isForServer(text.slice(0, index)))
    .map(({ index }) => assignmentAt(file, text, index, index + key.length));
}

function isCommented(text: string, offset: number): boolean {
  return /^\s*(?:\/\/|\*|#)/.test(text.slice(text.lastIndexOf("\n", offset) + 1, offset));
}

/** Playwright's `webServer.env` goes to the server, not to the tests. */
function isForServer(before: string): boolean {
  const start = before.lastIndexOf("webServer");
  if (start < 0) return false;
  let depth = 0;
  for (const [bracket] of before.slice(start).matchAll(/[[\]{}]/g)) {
    depth += "[{".includes(bracket) ? 1 : -1;
    if (depth <= 0) return false;
  }
  return depth > 0;
}

function assignmentAt(file: string, text: string, start: number, end: number): Assignment {
  const [, operator, , value] = ASSIGNED.exec(text.slice(end)) ?? [];
  const supply = supplyOf(value, { file, ...new Lines(text).span(start, end) });
  return { supply, isDefault: operator === "??=" || operator === "||=" };
}
