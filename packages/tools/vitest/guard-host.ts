// A warm Vitest. It makes a run for each message, always in a new worker, so module state is fresh.
// Arguments: the plan's file, Vitest's `vitest/node`, the project's options as JSON, and the journal
// for the processes that it starts itself, as a global setup does.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type * as VitestNode from "vitest/node";
import { recordChildren, valueRecorder } from "../guard-run/probe.js";
import {
  failureOf,
  isSuite,
  type Journal,
  openJournal,
  type Plan,
  readPlan,
} from "../guard-run/protocol.js";
import { LIFTED } from "./guard-timeouts.js";

type Vitest = VitestNode.Vitest;
type Task = VitestNode.TestModule | VitestNode.TestSuite | VitestNode.TestCase;

const [planFile = "", entry = "", options = "{}", ownJournal = ""] = process.argv.slice(2);
const setupFile = slash(path.join(path.dirname(planFile), "setup.mjs"));
let sources = new Map<string, string>();
let vitest: Vitest | undefined;
const ownTimeouts = new Map<VitestNode.TestProject, typeof LIFTED>();
/** Vitest keeps a file's last result, which a run that breaks off early must not be given. */
const recorded = new WeakSet<Task>();
let onFileEnd: ((ended: VitestNode.TestModule) => void) | undefined;

recordChildren(openJournal(ownJournal));
Object.assign(process.env, { TEST: "true", VITEST: "true" });
process.env.NODE_ENV ??= "test";
const { createVitest } = await withTemporaryFolder(
  path.dirname(planFile),
  () => import(pathToFileURL(entry).href) as Promise<typeof VitestNode>,
);
process.on("message", (message) => {
  void (message === "run" ? runPlan() : close());
});

async function close(): Promise<never> {
  try {
    await vitest?.close();
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
  process.exit();
}

async function runPlan(): Promise<void> {
  const plan = readPlan(planFile);
  const write = openJournal(plan.journal);
  let finish = (): unknown => process.send?.("done");
  const journal: Journal = (entry) => {
    // Vitest 3 does not outlive a worker's death for long, which would spoil the next run.
    if (entry.type === "broken") finish = () => process.exit();
    write(entry);
  };
  try {
    vitest ??= await withTemporaryFolder(path.dirname(planFile), () => start(plan));
    process.send?.("ready");
    await run(vitest, plan, journal);
  } catch (error) {
    console.error(error);
    journal({ type: "broken", message: failureOf(error).message });
  }
  valueRecorder(journal)();
  // Failing tests are in the journal; the exit status is left to say whether closing went well.
  process.exitCode = 0;
  journal({ type: "end" });
  process.stdout.write("", () => process.stderr.write("", finish));
}

/** Vitest picks its folder for compiled modules as it starts, and leaves it behind if killed. */
async function withTemporaryFolder<T>(folder: string, action: () => Promise<T>): Promise<T> {
  const name = process.platform === "win32" ? "TEMP" : "TMPDIR";
  const before = process.env[name];
  process.env[name] = folder;
  try {
    return await action();
  } finally {
    if (before === undefined) Reflect.deleteProperty(process.env, name);
    else process.env[name] = before;
  }
}

async function start({ copy }: Plan): Promise<Vitest> {
  const started = await createVitest("test", {
    ...(JSON.parse(options) as object),
    ...{ watch: false, ui: false, api: false, open: false, cache: false, changed: false },
    coverage: { enabled: false },
    // It is keyed by the text on disk, so it would serve one variant in place of the next.
    ...({ fsModuleCache: false } as object),
    // The default one lists every test that was passed over, which would fill the log's tail.
    reporters: ["dot", { onTestModuleEnd: (ended) => onFileEnd?.(ended) }],
  });
  // Before Vitest 4 the pool, not the project, said whether a worker is used again.
  const { poolOptions = {} } = started.config as { poolOptions?: Record<string, object> };
  for (const pool of ["forks", "threads"]) {
    const shared = { singleFork: false, singleThread: false };
    poolOptions[pool] = { ...poolOptions[pool], ...shared, isolate: true };
  }
  // A VM pool replaces a worker only once it is over this limit.
  for (const pool of ["vmForks", "vmThreads"])
    poolOptions[pool] = { ...poolOptions[pool], memoryLimit: "1KB" };
  started.config.snapshotOptions.updateSnapshot = "none";
  for (const project of started.projects) {
    const { config, vite } = project;
    ownTimeouts.set(project, { testTimeout: config.testTimeout, hookTimeout: config.hookTimeout });
    Object.assign(config, { isolate: true, allowOnly: true, bail: 0 });
    config.setupFiles = [setupFile, ...config.setupFiles];
    config.sequence.setupFiles = "list";
    // For an environment such as jsdom, Vite serves no file outside the project unless told.
    vite.config.server.fs.allow.push(
      setupFile,
      slash(copy.from),
      slash(fileURLToPath(new URL("..", import.meta.url))),
    );
    substitute(vite);
  }
  const initialise = (started as Partial<Vitest>).standalone ? "standalone" : "init";
  await started[initialise]();
  return started;
}

interface Container {
  transform: (code: string, id: string, options?: unknown) => unknown;
}

/** Goes in front of every plugin. A plugin of ours would not reach `test.projects`. */
function substitute(vite: object): void {
  const server = vite as { pluginContainer: Container; environments?: Record<string, object> };
  const environments = Object.entries(server.environments ?? { ssr: server });
  for (const [name, environment] of environments) {
    // This one runs the global setup, which is not run again for a variant.
    if (name === "__vitest__") continue;
    const container = (environment as typeof server).pluginContainer;
    const transform = container.transform.bind(container);
    container.transform = (code, id, options) => {
      const [file = "", query = ""] = id.split("?");
      const asset = /\b(?:raw|url|inline|worker)\b/.test(query);
      return transform((asset ? undefined : sources.get(file)) ?? code, id, options);
    };
  }
}

async function run(vitest: Vitest, plan: Plan, journal: Journal): Promise<void> {
  const specifications = await specificationsOf(vitest, plan, journal);
  if (specifications.length === 0) return;
  const previous = sources;
  sources = new Map(Object.entries(plan.sources).map(([file, text]) => [slash(file), text]));
  for (const file of new Set([...previous.keys(), ...sources.keys()])) {
    if (previous.get(file) !== sources.get(file)) invalidate(vitest, file);
  }
  const native = specifications.some(
    ({ project }) => experimentsOf(project.config).viteModuleRunner === false,
  );
  const hasPlainScript = Object.keys(plan.sources).some((file) => /\.m?js$/.test(file));
  fs.writeFileSync(setupFile, setupText(vitest, native || hasPlainScript));
  invalidate(vitest, setupFile);

  for (const [{ config }, own] of ownTimeouts) Object.assign(config, plan.timed ? own : LIFTED);
  emptyModuleCache(vitest);

  // Several projects may run one file.
  const unfinished = specifications.map(({ moduleId }) => moduleId);
  onFileEnd = (ended) => {
    recordFile(ended, journal);
    unfinished.splice(unfinished.indexOf(ended.moduleId), 1);
    if (!unfinished.includes(ended.moduleId))
      journal({ type: "file-end", file: path.resolve(ended.moduleId) });
  };
  const { unhandledErrors } = await vitest.runTestSpecifications(specifications);
  for (const { testModule } of specifications) if (testModule) recordFile(testModule, journal);
  for (const error of unhandledErrors) {
    const { message } = failureOf(error);
    const { VITEST_TEST_PATH: file } = Object(error) as { VITEST_TEST_PATH?: string };
    const died = /\[vitest-pool\]|Worker exited unexpectedly|Channel closed/.test(message);
    if (died) journal({ type: "broken", message: "the test's process died" });
    else if (!vitest.config.dangerouslyIgnoreUnhandledErrors)
      journal({ type: "stray", message, file: file && path.resolve(file) });
  }
}

async function specificationsOf(
  vitest: Vitest,
  { testFiles, selection }: Plan,
  journal: Journal,
): Promise<VitestNode.TestSpecification[]> {
  const all = await vitest.globTestSpecifications(testFiles.map(slash));
  return testFiles.flatMap((file) => {
    const found = all.filter((it) => it.moduleId === slash(file) && it.pool !== "typescript");
    const usable = found.filter(({ pool }) => pool !== "browser");
    if (usable.length > 0) return usable;
    const message = "tests in Vitest's browser mode cannot be checked";
    const isRefused = found.length > 0 && !isSuite(selection);
    journal(isRefused ? { type: "broken", message } : { type: "not-included", file });
    return [];
  });
}

function invalidate(vitest: Vitest, file: string): void {
  for (const { vite } of vitest.projects) vite.moduleGraph.onFileChange(file);
  (vitest as Partial<Vitest>).invalidateFile?.call(vitest, file);
}

/** Vitest 4 lets no option overrule a project that asks for the cache, so it gets an empty one. */
function emptyModuleCache({ projects }: Vitest): void {
  const folder = path.join(path.dirname(planFile), "modules");
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder);
  for (const { config, vite } of projects) {
    const experiments = experimentsOf(config);
    if (!experiments.fsModuleCache) continue;
    experiments.fsModuleCachePath = folder;
    vite.moduleGraph.invalidateAll();
  }
}

interface Experiments {
  fsModuleCache?: boolean;
  fsModuleCachePath?: string;
  viteModuleRunner?: boolean;
}

function experimentsOf(config: object): Experiments {
  return (config as { experimental?: Experiments }).experimental ?? {};
}

function recordFile(module: VitestNode.TestModule, write: Journal): void {
  if (recorded.has(module)) return;
  recorded.add(module);
  const journal: Journal = (entry) => {
    write({ ...entry, file: path.resolve(module.moduleId) });
  };
  record(module, journal);
  // No hook runs in a file whose tests are all skipped, so none of them is marked.
  if (module.state() === "skipped")
    journal({ type: "test", name: module.moduleId, state: "skipped" });
}

function record(task: Task, journal: Journal): void {
  const [error] = (task.type === "test" ? task.result().errors : task.errors()) ?? [];
  const failure = error === undefined ? undefined : failureOf(error);
  if (task.type !== "test") {
    if (failure) journal({ type: "setup-failed", failure });
    for (const child of task.children) record(child, journal);
    return;
  }
  const { livegate: name } = task.meta() as { livegate?: string };
  const { state } = task.result();
  if (name !== undefined)
    journal({ type: "test", name, state: state === "pending" ? "skipped" : state, failure });
}

function setupText(vitest: Vitest, hooked: boolean): string {
  const [major = 0, minor = 0] = vitest.version.split(".").map(Number);
  const given = [planFile, hooked].map((it) => JSON.stringify(it));
  return `import { afterAll, beforeAll, beforeEach, expect, vi } from "vitest";
import { install } from ${JSON.stringify(new URL("guard-worker.js", import.meta.url))};
${
  major > 4 || (major === 4 && minor > 0)
    ? 'import { TestRunner } from "vitest"; const { getCurrentSuite } = TestRunner;'
    : 'import { getCurrentSuite } from "vitest/suite";'
}
install(${given.map(String).join(", ")}, { afterAll, beforeAll, beforeEach, expect, getCurrentSuite, vi });
`;
}

/** Vite names files with `/` everywhere. */
function slash(file: string): string {
  return file.split(path.sep).join("/");
}
