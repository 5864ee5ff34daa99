import { fieldOf, listValue, orElse, plainText, tableValue } from "#languages/facts/config-values";
import { configFileIn } from "./config-files.js";
import type { RunContext, RunnerLine } from "./selection/command-line.js";
import {
  excluding,
  globsFrom,
  inFolderOf,
  matching,
  matchingGlobs,
  onlyIn,
  type PatternReader,
} from "./selection/stages.js";
import { allOf, type Selector, undecided } from "./selection/verdicts.js";
import { type RunReader, testRun } from "./test-runs.js";
import type { Tool } from "./types.js";

const READER: RunReader = {
  runner: "cypress",
  grammar: {
    valued:
      /^(?:[bcCekopPrst]|browser|cibuildid|config\w*|env|group|key|port|project|reporter\w*|spec|tag)$/,
  },
  filters: ["spec", "s"],
  select: cypressSelection,
};

export const cypress: Tool = {
  name: "Cypress",
  keys: { reads: "CYPRESS_*" },
  programs: {
    cypress(call) {
      const [verb, ...rest] = call.args;
      const isInteractive = verb?.value === "open";
      return verb?.value === "run" || isInteractive
        ? testRun(call, READER, rest).map((run) => ({ ...run, isInteractive }))
        : [];
    },
  },
  tests: {
    runner: "cypress",
    title: "Cypress",
    packages: ["cypress"],
    withConfig: "cypress run --config-file",
    configs: /^cypress[\w.-]*\.(?:config|env)\.\w+$/,
    files: /\.cy\.[^/]+$|(?:^|\/)cypress\//,
    library: "cypress",
    hasGlobals: true,
    drivesBrowser: true,
    keyPrefix: "CYPRESS_",
  },
};

/** What its GitHub action runs, unless that is given a command. */
export function commandOfCypressAction(input: (name: string) => string | undefined): string {
  const options = ["project", "config-file", "config", "spec"].flatMap((name) => {
    const value = input(name)?.replace(/\s*\n\s*/g, ",");
    return value === undefined ? [] : `--${name} "${value.replaceAll('"', "")}"`;
  });
  const type = input("component") === "true" ? ["--component"] : [];
  return input("runTests") === "false" ? "" : ["cypress run", ...type, ...options].join(" ");
}

function cypressSelection(line: RunnerLine, context: RunContext): Selector {
  const { repository, place } = context;
  return inFolderOf(line.path(context, "project", "P"), context.cwd, "its --project", (root) => {
    const named = line.words("configfile", "C").at(-1);
    const file = named
      ? context.resolve(named.value)
      : configFileIn(repository, root, ["cypress.config"]);
    if (file === undefined || line.words("config", "c").some(({ value }) => /pattern/i.test(value)))
      return allOf(onlyIn(root), undecided("livegate does not find which patterns Cypress uses"));
    const type = line.has("component") ? "component" : "e2e";
    const settings = orElse(fieldOf(context.configs.at(file), type), tableValue());
    const usual = `${type === "e2e" ? "cypress/e2e/" : ""}**/*.cy.{js,jsx,ts,tsx}`;
    const specs = line.list(place, "spec", "s");
    const read: PatternReader = (pattern) => {
      const tests = (plainText(pattern) ?? "")
        .split(/,(?![^{]*\})/)
        .map((text) => globsFrom(context.cwd, true)({ kind: "text", text }));
      return (each) => tests.some((test) => test?.(each));
    };
    return allOf(
      onlyIn(root),
      excluding(
        fieldOf(settings, "excludeSpecPattern"),
        globsFrom(root, true),
        `excludeSpecPattern in ${file}`,
      ),
      matchingGlobs(
        orElse(fieldOf(settings, "specPattern"), listValue([usual])),
        globsFrom(root),
        `specPattern in ${file}`,
      ),
      line.has("spec", "s") ? matching(specs, read, "its --spec", "arguments") : undefined,
    );
  });
}
