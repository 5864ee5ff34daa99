// One run of Jest, in this process. Arguments: the plan's file, Jest's entry and the project's flags.
import fs from "node:fs";
import { createRequire, Module } from "node:module";
import path from "node:path";
import { createProbe, recordChildren, valueRecorder } from "../guard-run/probe.js";
import { failureOf, openJournal, PROBE, readPlan } from "../guard-run/protocol.js";
import { createTracker, type Tracker } from "../guard-run/tracker.js";
import {
  type CircusListener,
  type GuardedEvent,
  type GuardedState,
  listenToCircus,
} from "./guard-circus.js";
import { type TransformEntry, withoutTypeErrors, wrapTransformers } from "./guard-transformer.js";

interface ProjectConfig {
  transform: TransformEntry[];
  transformIgnorePatterns: string[];
  testRunner: string;
  globals: object;
}

interface Environment {
  global: { process: NodeJS.Process };
  handleTestEvent?: (event: GuardedEvent, state: GuardedState) => unknown;
}

interface Test {
  context: { config: ProjectConfig };
}

interface FileResult {
  testFilePath: string;
  testExecError?: unknown;
}

interface Results {
  success: boolean;
  testResults: FileResult[];
}

type RunTests = (this: unknown, tests: Test[], ...rest: unknown[]) => Promise<void>;
type RunFile = (
  global: unknown,
  config: unknown,
  env: Environment,
  runtime: unknown,
  file: string,
  ...rest: unknown[]
) => Promise<FileResult>;
type RunCli = (argv: object, projects: string[]) => Promise<{ results: Results }>;

// They are taken out, since a test that parses its arguments would see them.
const [planFile = "", entry = "", flags = "{}"] = process.argv.splice(2);
const plan = readPlan(planFile);
const journal = openJournal(plan.journal);
/** Files run one after another. */
let current: { tracker: Tracker; circus: CircusListener } | undefined;
const probe = createProbe(
  plan,
  journal,
  (role) => current?.circus.setRole(role),
  (refusal) => current?.tracker.refuses(refusal) ?? true,
);
const recordValues = valueRecorder(journal);
const require = createRequire(entry);

/** Jest takes its extensions as paths. This gives an object that is already here a path. */
function asModule(name: string, exports: unknown): string {
  const file = path.join(path.dirname(planFile), `${name}.cjs`);
  fs.writeFileSync(file, "");
  require.cache[file] = Object.assign(new Module(file), { exports, loaded: true });
  return file;
}

function defaultOf(file: string): unknown {
  const exports = require(file) as { default?: unknown };
  return exports.default ?? exports;
}

async function adapt(config: ProjectConfig, index: number): Promise<ProjectConfig> {
  const transform = config.transform.map(withoutTypeErrors);
  const matches = (pattern: string, file: string): boolean => new RegExp(pattern).test(file);
  const transformer = await wrapTransformers(plan.sources, (file) =>
    config.transformIgnorePatterns.some((pattern) => matches(pattern, file))
      ? undefined
      : transform.find(([pattern]) => matches(pattern, file)),
  );
  const escaped = Object.keys(plan.sources).map((file) => file.replace(/[^\w/]/g, "\\$&"));
  const ours = `(?:${escaped.join("|") || "(?!)"})$`;
  const runFile: RunFile = async (global, projectConfig, environment, runtime, file, ...rest) => {
    const tracker = createTracker(plan, journal, file);
    const circus = listenToCircus(plan, tracker);
    current = { tracker, circus };
    const handle = environment.handleTestEvent?.bind(environment);
    environment.handleTestEvent = (event, state) => {
      // The sandbox has an environment of its own.
      if (/^(?:setup|run_start|\w+_failure)$/.test(event.name))
        recordValues(environment.global.process.env);
      circus.onEvent(event, state);
      return handle?.(event, state);
    };
    const runTestFile = defaultOf(config.testRunner) as RunFile;
    try {
      const result = await runTestFile(global, projectConfig, environment, runtime, file, ...rest);
      if (!result.testExecError) tracker.journal({ type: "file-end" });
      return result;
    } finally {
      recordValues(environment.global.process.env);
      current = undefined;
    }
  };
  // Packages stay where they are installed, and `<rootDir>/node_modules` must still name them.
  const ignored = config.transformIgnorePatterns.flatMap((pattern) => [
    ...new Set([pattern, pattern.replaceAll(plan.copy.to, plan.copy.from)]),
  ]);
  return {
    ...config,
    transform: [[`^${ours}`, asModule(`transformer-${index}`, transformer), {}], ...transform],
    transformIgnorePatterns: ignored.map((it) => `^(?!${ours}).*(?:${it})`),
    testRunner: asModule(`runner-${index}`, runFile),
    globals: { ...config.globals, [PROBE]: probe },
  };
}

/** Only here is a project's configuration whole, with its preset and `projects` applied. */
function adaptProjects(): void {
  const file = ["@jest/core", "jest-runner"].reduce(
    (from, name) => createRequire(from).resolve(name),
    entry,
  );
  const { prototype } = defaultOf(file) as { prototype: { runTests: RunTests } };
  const { runTests } = prototype;
  const configs = new Map<ProjectConfig, ProjectConfig>();
  prototype.runTests = async function (tests, ...rest) {
    const adapted: Test[] = [];
    for (const test of tests) {
      const own = test.context.config;
      const config = configs.get(own) ?? (await adapt(own, configs.size));
      configs.set(own, config);
      adapted.push({ ...test, context: { ...test.context, config } });
    }
    return runTests.call(this, adapted, ...rest);
  };
}

async function run(): Promise<boolean> {
  process.env.NODE_ENV ??= "test";
  recordChildren(journal);
  adaptProjects();
  const argv = {
    ...(JSON.parse(flags) as { projects?: string[] }),
    ...{ _: plan.testFiles, runTestsByPath: true, passWithNoTests: true, runInBand: true },
    // `ci` keeps snapshots, inline ones above all, from being written.
    ...{ ci: true, coverage: false, collectCoverage: false, watchman: false, notify: false },
    ...{ reporters: ["default"], verbose: false, testResultsProcessor: "", bail: 0 },
    cacheDirectory: path.join(plan.scratch, "jest"),
  };
  const { runCLI } = require(entry) as { runCLI: RunCli };
  const { results } = await runCLI(argv, argv.projects ?? [process.cwd()]);
  const ran = new Set(results.testResults.map(({ testFilePath }) => testFilePath));
  for (const file of plan.testFiles) if (!ran.has(file)) journal({ type: "not-included", file });
  for (const { testExecError, testFilePath: file } of results.testResults) {
    if (testExecError) journal({ type: "setup-failed", failure: failureOf(testExecError), file });
  }
  return results.success;
}

try {
  if (!(await run())) process.exitCode = 1;
} catch (error) {
  console.error(error);
  journal({ type: "broken", message: failureOf(error).message });
}
probe.flush();
journal({ type: "end" });
process.stdout.write("", () => process.stderr.write("", () => process.exit()));
