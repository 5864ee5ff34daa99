import {
  ABSENT,
  type ConfigValue,
  fieldOf,
  listValue,
  orElse,
  plainText,
} from "#languages/facts/config-values";
import { fileIn, isWithin } from "#support/paths";
import { withDefaults } from "./environment.js";
import { envFilesOf, unknownLaunch } from "./launch.js";
import { readOptions } from "./options.js";
import { readPnpm } from "./pnpm.js";
import { afterShell, type RunContext, type RunnerLine } from "./selection/command-line.js";
import {
  excluding,
  globsFrom,
  inFolderOf,
  matching,
  onlyIn,
  pathIn,
  type PatternReader,
  relativePath,
} from "./selection/stages.js";
import { allOf, SELECTED, type Selector } from "./selection/verdicts.js";
import { type RunReader, testRun } from "./test-runs.js";
import type { Tool } from "./types.js";

const READER: RunReader = {
  runner: "bun",
  grammar: {
    valued:
      /^(?:[trc]|timeout|reruneach|retry|preload|require|envfile|config|cwd|seed|shard|conditions|jsx\w+|tsconfigoverride|maxconcurrency|testnamepattern|reporter\w*|coverage(?:reporter|dir)|pathignorepatterns)$/,
  },
  select: bunSelection,
};

export const bun: Tool = {
  name: "Bun",
  keys: { reads: "BUN_*" },
  programs: {
    bun(call) {
      const named = readOptions(call.args, ["--env-file"]).values("--env-file");
      const [verb, ...rest] = readOptions(call.args, ["--env-file"], 1).rest;
      if (/^(?:-e|-p|--eval|--print)$/.test(call.args[0]?.value ?? ""))
        return [unknownLaunch({ ...call, args: [] })];
      const isTest = verb?.value === "test";
      const files = named.length > 0 ? named : [".env", isTest ? ".env.test" : ".env.local"];
      const environment =
        call.cwd === undefined
          ? call.environment
          : withDefaults(call.environment, envFilesOf(call, files, named.length === 0), !isTest);
      return (isTest ? testRun(call, READER, rest) : readPnpm(call)).map((launch) => ({
        ...launch,
        environment,
      }));
    },
    bunx: ({ args }) => [{ kind: "command", words: readOptions(args, [], 1).rest }],
  },
  tests: {
    runner: "bun",
    title: "Bun",
    configs: /^bunfig\.toml$/,
    hasGlobals: true,
    alsoRuns: ["vitest", "jest", "mocha", "node"],
  },
};

function bunSelection(line: RunnerLine, context: RunContext): Selector {
  const { repository, place } = context;
  return inFolderOf(line.path(context, "cwd"), context.cwd, "its --cwd", (cwd) => {
    const file = fileIn(cwd, "bunfig.toml");
    const setting = (name: string): ConfigValue =>
      repository.has(file) ? fieldOf(context.configs.at(file), "test", name) : ABSENT;
    const ignored = orElse(line.list(place, "pathignorepatterns"), setting("pathIgnorePatterns"));
    const isPath = (text: string): boolean => /^\.{0,2}\//.test(text);
    const read: PatternReader = (pattern) => {
      const text = plainText(pattern) ?? "";
      const path = pathIn(cwd, text);
      if (isPath(text)) return path === undefined ? undefined : (each) => isWithin(path, each);
      return (each) => isWithin(cwd, each) && relativePath(cwd, each).includes(text);
    };
    const named = line.operands
      .filter(({ value }) => isPath(value))
      .map(({ value }) => pathIn(cwd, value));
    const searched = inFolderOf(setting("root"), cwd, `root in ${file}`, (root, by) =>
      allOf(
        named.length > 0 ? undefined : onlyIn(root, by),
        excluding(ignored, globsFrom(cwd, true), `pathIgnorePatterns in ${file}`),
        matching(listValue(["**/*[._]{test,spec}.?(c|m)[jt]s?(x)"]), globsFrom(""), "its patterns"),
        line.operands.length > 0
          ? afterShell({ ...context, cwd }, line.operands, (words) =>
              matching(words, read, "one of its arguments", "arguments"),
            )
          : undefined,
      ),
    );
    // A file that is given by its path is run whatever its name.
    return (each) => (named.includes(each) ? SELECTED : searched(each));
  });
}
