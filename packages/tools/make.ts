import { expandMake, type MakeRule, type MakeVariable, parseMakefile } from "#formats/makefile";
import { plainWord } from "#formats/shell/commands";
import { modeOfInterpreter } from "#formats/shell/modes";
import { nameMatcher } from "#support/globs";
import { Lines } from "#support/lines";
import { fileIn } from "#support/paths";
import { withMentions } from "./environment.js";
import { type Launch, type ProgramCall, type TaskLine, unknownTask } from "./launch.js";
import { isSpelt, readOptions } from "./options.js";
import type { Repository } from "./repository.js";
import { pathIn } from "./selection/stages.js";
import { linesOf } from "./texts.js";
import { sameFor, type Tool } from "./types.js";

interface Rules {
  rules: (MakeRule & { file: string })[];
  variables: MakeVariable[];
  texts: string[];
}

export const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];

const FOLDER = ["-C", "--directory"];
const FILE = ["-f", "--file", "--makefile"];
const MAX_EXPANSIONS = 2000;

export const make: Tool = { name: "Make", programs: sameFor("make gmake", readMake) };

/** The targets that a person can ask a Makefile for. */
export function targetsIn(repository: Repository, file: string): string[] {
  const names = repository
    .memo(parsedMakefile, file)
    .rules.flatMap(({ targets }) => wordsOf(targets));
  return [...new Set(names)].filter((name) => /^\w[\w:./-]*$/.test(name));
}

function parsedMakefile(
  repository: Repository,
  file: string,
): ReturnType<typeof parseMakefile> & { lines: Lines } {
  const lines = linesOf(repository, file);
  return { ...parseMakefile(lines.text), lines };
}

function rulesOf(
  repository: Repository,
  cwd: string,
  file: string,
  seen = new Set<string>(),
): Rules {
  seen.add(file);
  const { rules, variables, includes, lines } = repository.memo(parsedMakefile, file);
  const parts = includes
    .flatMap(wordsOf)
    .flatMap((each) => pathIn(cwd, each) ?? [])
    .flatMap((each) =>
      repository.has(each) && !seen.has(each) ? rulesOf(repository, cwd, each, seen) : [],
    );
  return {
    rules: [...rules.map((rule) => ({ ...rule, file })), ...parts.flatMap((part) => part.rules)],
    variables: [...parts.flatMap((part) => part.variables), ...variables],
    texts: [lines.text, ...parts.flatMap((part) => part.texts)],
  };
}

function readMake(call: ProgramCall): Launch[] {
  const { repository, resolve } = call;
  const options = readOptions(call.args, [...FOLDER, ...FILE]);
  const unknown = (args = options.rest): Launch[] => [unknownTask(call, args)];
  const cwd = resolve(options.values(...FOLDER).at(-1) ?? ".");
  if (options.has("-n", "--dry-run", "--version")) return [];
  if (cwd === undefined) return unknown();
  const named = options.values(...FILE).flatMap((each) => pathIn(cwd, each) ?? []);
  const file = (options.has(...FILE) ? named : MAKEFILES.map((name) => fileIn(cwd, name))).find(
    (each) => repository.has(each),
  );
  const goals = options.rest.filter(({ value }) => !/=|^\d+$/.test(value));
  if (file === undefined || !goals.every(isSpelt)) return unknown();

  const { rules, variables, texts } = rulesOf(repository, cwd, file);
  const given = options.rest.flatMap(
    ({ value }) => parseMakefile(value.replaceAll("$", "$$$$")).variables,
  );
  const expand = expanderOf(call, variables, given);
  const has = (special: string): boolean => rules.some(({ targets }) => targets === special);
  const flags = variables.some(({ name }) => name === ".SHELLFLAGS")
    ? "$(.SHELLFLAGS)"
    : has(".POSIX")
      ? "-e"
      : "";
  const mode = modeOfInterpreter(expand(`$(SHELL) ${flags}`));
  // It may export any variable that it names.
  const environment = withMentions(
    call.environment,
    () => [...texts, ...given.map(({ name }) => name)].join(" "),
    call.place,
  );

  const seen = new Set<string>();
  const launchesOf = (target: string, isGoal: boolean): Launch[] => {
    if (seen.has(target) || seen.size > MAX_EXPANSIONS) return [];
    seen.add(target);
    const found = rulesFor(rules, target, expand);
    if (found.length === 0 && (isGoal || target.includes("$"))) return unknown([plainWord(target)]);
    return found.flatMap(({ rule, stem }) => {
      const { file: own, recipe, prerequisites, start, end } = rule;
      const lines = recipe.map((line): TaskLine => {
        const text = expand(line.text, { "@": target, "*": stem });
        const [marks = ""] = /^[\s@+-]*/.exec(text) ?? [];
        const isOptional = marks.includes("-") || options.has("-i", "--ignore-errors");
        return { ...line, file: own, text: text.slice(marks.length), mode, isOptional };
      });
      const place = { file: own, ...repository.memo(parsedMakefile, own).lines.span(start, end) };
      const name = `target ${target}${cwd === "" ? "" : ` of ${cwd}`}`;
      return [
        ...wordsOf(expand(prerequisites)).flatMap((each) =>
          launchesOf(each.replace("%", stem), false),
        ),
        ...(lines.length > 0
          ? [
              {
                kind: "task",
                name,
                place,
                cwd,
                environment,
                lines: has(".ONESHELL") ? asOne(lines) : lines,
              } as const,
            ]
          : []),
      ];
    });
  };
  const usual =
    expand("$(.DEFAULT_GOAL)") ||
    rules.flatMap(({ targets }) => wordsOf(expand(targets))).find((each) => !/^\.|%/.test(each));
  return (goals.length > 0 ? goals.map(({ value }) => value) : [usual ?? ""]).flatMap((goal) =>
    launchesOf(goal, true),
  );
}

/** The rules that name a target and, if none of those has a recipe, a pattern that fits it. */
function rulesFor(
  rules: Rules["rules"],
  target: string,
  expand: (text: string) => string,
): { rule: Rules["rules"][number]; stem: string }[] {
  const named = rules.filter(({ targets }) => wordsOf(expand(targets)).includes(target));
  const fitting = rules.flatMap((rule) => {
    const [before = "", after] = rule.targets.split("%");
    const fits =
      after !== undefined && before + after !== "" && nameMatcher([`${before}*${after}`])(target);
    return fits ? { rule, stem: target.slice(before.length, target.length - after.length) } : [];
  });
  const hasRecipe = named.some(({ recipe }) => recipe.length > 0);
  return [...named.map((rule) => ({ rule, stem: "" })), ...fitting.slice(0, hasRecipe ? 0 : 1)];
}

function expanderOf(
  { environment }: ProgramCall,
  variables: readonly MakeVariable[],
  given: readonly MakeVariable[],
): (text: string, automatic?: Record<string, string>) => string {
  const own: Record<string, string> = { MAKE: "make", CURDIR: ".", PWD: ".", SHELL: "/bin/sh" };
  const definitionOf = (name: string): string | undefined => {
    const isInherited = environment(name).some(({ state }) => state === "set");
    const list = given.some((each) => each.name === name) ? given : variables;
    return list
      .filter((each) => each.name === name)
      .reduce<string | undefined>(
        (before, { operator, value }) => {
          if (operator === "+=")
            return before === undefined || value === undefined ? undefined : `${before} ${value}`;
          return operator === "?=" && before !== "" ? before : value;
        },
        own[name] ?? (isInherited ? undefined : ""),
      );
  };
  return (text, automatic = {}) => {
    let steps = 0;
    const expand = (part: string): string =>
      expandMake(part, (name) => {
        if (/^\W$/.test(name)) return automatic[name];
        const definition = steps++ < MAX_EXPANSIONS ? definitionOf(name) : undefined;
        return definition && expand(definition);
      });
    return expand(text);
  };
}

/** With `.ONESHELL`, a recipe is one script. */
function asOne(lines: readonly TaskLine[]): TaskLine[] {
  const [first] = lines;
  const text = lines.map((line) => line.text).join("\n");
  return first ? [{ ...first, end: lines.at(-1)?.end ?? first.end, text }] : [];
}

function wordsOf(text: string): string[] {
  return text.split(/\s+/).filter((word) => word !== "" && word !== "|");
}
