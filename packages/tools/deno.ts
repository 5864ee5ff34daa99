import {
  fieldOf,
  isAbsent,
  listValue,
  tableValue,
  textValue,
} from "#languages/facts/config-values";
import { firstOf } from "#support/collections";
import { folderOf, foldersUpFrom } from "#support/paths";
import { configFileIn } from "./config-files.js";
import { opened } from "./environment.js";
import { afterShell, type RunContext, type RunnerLine } from "./selection/command-line.js";
import { excluding, globsFrom, matching, onlyIn, pathIn } from "./selection/stages.js";
import { allOf, SELECTED, type Selector, whicheverOf } from "./selection/verdicts.js";
import { type RunReader, testRun } from "./test-runs.js";
import type { Tool } from "./types.js";

const READER: RunReader = {
  runner: "deno",
  grammar: {
    valued: /^(?:c|config|filter|importmap|reporter|junitpath|preload)$/,
    stopsAtDashes: true,
  },
  select: denoSelection,
};
const USUAL = [
  "**/?(*[._])test.{ts,tsx,mts,js,mjs,jsx}",
  "**/__tests__/**/*.{ts,tsx,mts,js,mjs,jsx}",
];

export const deno: Tool = {
  name: "Deno",
  programs: {
    deno(call) {
      const [verb, ...rest] = call.args;
      if (verb?.value !== "test") return undefined;
      const isPlain = !rest.some(({ value }) => value.startsWith("--env"));
      const environment = isPlain
        ? call.environment
        : opened(call.environment, "Deno loads an env file", call.place);
      return testRun(call, READER, rest).map((run) => ({ ...run, environment }));
    },
  },
  tests: { runner: "deno", title: "Deno", alsoRuns: ["node"] },
};

function denoSelection(line: RunnerLine, context: RunContext): Selector {
  const { repository, configs, cwd, place } = context;
  const named = line.words("config", "c").at(-1);
  const file = named
    ? context.resolve(named.value)
    : firstOf(foldersUpFrom(cwd), (folder) =>
        configFileIn(repository, folder, ["deno"], ["json", "jsonc"]),
      );
  const config = file === undefined ? tableValue() : configs.at(file);
  const [read, source] = [globsFrom(folderOf(file ?? ""), true), `a list in ${file ?? ""}`];
  const include = fieldOf(config, "test", "include");
  const configured = isAbsent(include) ? onlyIn(cwd) : matching(include, read, source);
  const given = afterShell(context, line.operands, (words) =>
    matching(words, globsFrom(cwd, true), "one of its arguments", "arguments"),
  );
  const ignored = line.words("ignore").flatMap(({ value }) => value.split(","));
  const ignoring = excluding(
    listValue(ignored.map((text) => textValue(text, place))),
    globsFrom(cwd, true),
    "its --ignore",
  );
  const searched = allOf(
    line.operands.length > 0 ? given : configured,
    excluding(
      listValue([fieldOf(config, "exclude"), fieldOf(config, "test", "exclude")]),
      read,
      source,
    ),
    // It does not always obey that within a path that it is given.
    line.operands.length > 0
      ? whicheverOf([ignoring, () => SELECTED], "it has both paths and --ignore")
      : ignoring,
    matching(listValue(USUAL), globsFrom(""), "its patterns"),
  );
  return (each) =>
    line.operands.some(({ value }) => pathIn(cwd, value) === each) ? SELECTED : searched(each);
}
