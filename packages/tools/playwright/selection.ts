// The files that a Playwright run takes.
import {
  type ConfigValue,
  fieldOf,
  isAbsent,
  itemsIn,
  orElse,
  plainText,
  tableValue,
  textValue,
} from "#languages/facts/config-values";
import { reachedFrom } from "#support/collections";
import { globMatcher, nameMatcher, regExpOf } from "#support/globs";
import { folderOf } from "#support/paths";
import { configFileIn } from "../config-files.js";
import { afterShell, type RunContext, type RunnerLine } from "../selection/command-line.js";
import {
  absolutePath,
  computed,
  eachCase,
  excluding,
  inFolderOf,
  matching,
  onlyIn,
  type PatternReader,
} from "../selection/stages.js";
import { allOf, anyOf, type Selector, undecided, whicheverOf } from "../selection/verdicts.js";

const TEST_MATCH = "**/*.@(spec|test).?(c|m)[jt]s?(x)";

/** A glob may match anywhere in the absolute path, in either case. */
const asPattern: PatternReader = (pattern) => {
  if (pattern.kind === "regexp") {
    const expression = regExpOf(pattern.source, pattern.flags);
    return expression && ((file) => expression.test(absolutePath(file)));
  }
  const { text } = pattern;
  const matches = globMatcher(/^(?:\*\*)?\//.test(text) ? text : `**/${text}`, true);
  return (file) => matches(absolutePath(file));
};

const asFilter: PatternReader = (pattern) => {
  const text = (plainText(pattern) ?? "").replace(/(?::\d+){1,2}$/, "");
  const expression = regExpOf(/^\/(.*)\/[gi]*$/.exec(text)?.[1] ?? text, "i");
  return expression && ((file) => expression.test(absolutePath(file)));
};

export function playwrightSelection(line: RunnerLine, context: RunContext): Selector {
  const { repository, cwd, place } = context;
  const named = line.words("config", "c").at(-1);
  const path = named ? context.resolve(named.value) : cwd;
  if (path === undefined) return allOf(onlyIn(cwd), undecided(computed("its --config")));
  const file = repository.has(path) ? path : configFileIn(repository, path, ["playwright.config"]);
  const config = file === undefined ? tableValue() : context.configs.at(file);
  const [home, source] =
    file === undefined ? [path, "Playwright's defaults"] : [folderOf(file), file];
  const filters =
    line.operands.length > 0
      ? afterShell(context, line.operands, (operands) =>
          matching(operands, asFilter, "one of its arguments", "arguments"),
        )
      : undefined;
  const ofProject = (project: ConfigValue): Selector => {
    const setting = (name: string): ConfigValue =>
      orElse(fieldOf(project, name), fieldOf(config, name));
    return inFolderOf(setting("testDir"), home, `testDir in ${source}`, (folder, by) =>
      allOf(
        onlyIn(folder, by),
        by.place && (() => ({ is: "selected", by })),
        excluding(setting("testIgnore"), asPattern, `testIgnore in ${source}`),
        matching(
          orElse(setting("testMatch"), textValue(TEST_MATCH)),
          asPattern,
          `testMatch in ${source}`,
        ),
      ),
    );
  };

  const wanted = line.words("project");
  const isWanted = nameMatcher(wanted.map(({ value }) => value.toLowerCase()));
  const by = { text: wanted.map(({ value }) => `--project ${value}`).join(" "), place };
  const passedOver: Selector = () => ({ is: "missed", cause: "arguments", by });
  const what = `projects in ${source}`;
  return eachCase(fieldOf(config, "projects"), what, (entries) => {
    const projects = isAbsent(entries) ? [tableValue()] : itemsIn(entries);
    const nameOf = (project: ConfigValue): string | undefined =>
      plainText(fieldOf(project, "name"));
    const picked = projects.filter(
      (each) => wanted.length === 0 || isWanted(nameOf(each)?.toLowerCase() ?? ""),
    );
    const needs = (project: ConfigValue): ConfigValue[] => {
      const names = ["dependencies", "teardown"].flatMap((list) => itemsIn(fieldOf(project, list)));
      return projects.filter((each) =>
        names.some((name) => name.kind === "text" && name.text === nameOf(each)),
      );
    };
    // The projects that set another up are run whole, whatever the filters.
    const needed = reachedFrom(line.has("nodeps") ? [] : picked.flatMap(needs), needs);
    const isUnsure = wanted.some(({ fixed }) => !fixed);
    return anyOf(
      projects.map((project) =>
        eachCase(project, what, (option) => {
          if (option.kind === "constant") return anyOf([]);
          const own = ofProject(option);
          if (needed.has(project)) return own;
          if (picked.includes(project)) return allOf(own, filters);
          return isUnsure || nameOf(project) === undefined
            ? whicheverOf(
                [allOf(own, filters), allOf(own, passedOver)],
                computed("a project's name"),
              )
            : allOf(own, passedOver);
        }),
      ),
    );
  });
}
