// A warm Vitest. It makes a run for each message, always in a new worker, so module state is fresh.
// Arguments: the plan's file, Vitest's `vitest/node`, the project's options as JSON, and the journal
// for the processes that it starts itself, as a global setup does.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type * as VitestNode from "vitest/node";
import { recordChildren } from "./probe.js";
import {
  failureOf,
  type Journal,
  NO_TIMEOUT,
  openJournal,
  type Plan,
  readPlan,
} from "./protocol.js";
import type { Task } from "./vitest-worker.js";

type Vitest = VitestNode.Vitest;

const [planFile = "", entry = "", options = "{}", ownJournal = ""] = process.argv.slice(2);
const setupFile = slash(path.join(path.dirname(planFile), "setup.mjs"));
let sources = new Map<string, string>();
let vitest: Vitest | undefined;

recordChildren(openJournal(ownJournal));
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
  const journal = openJournal(plan.journal);
  try {
    vitest ??= await withTemporaryFolder(path.dirname(planFile), start);
    process.send?.("ready");
    await run(vitest, plan, journal);
  } catch (error) {
    console.error(error);
    journal({ type: "broken", message: failureOf(error).message });
  }
  // Failing tests are in the journal; the exit status is left to say whether closing went well.
  process.exitCode = 0;
  journal({ type: "end" });
  process.stdout.write("", () => process.stderr.write("", () => process.send?.("done")));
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

async function start(): Promise<Vitest> {
  Object.assign(process.env, { TEST: "true", VITEST: "true" });
  process.env.NODE_ENV ??= "test";
  const { createVitest } = (await import(pathToFileURL(entry).href)) as typeof VitestNode;
  const started = await createVitest("test", {
    ...(JSON.parse(options) as object),
    ...{ watch: false, ui: false, api: false, open: false, cache: false, changed: false },
    coverage: { enabled: false },
    // The default one lists every test that was passed over, which would fill the log's tail.
    reporters: ["dot"],
  });
  // Before Vitest 4 the pool, not the project, said whether a worker is used again.
  const { poolOptions = {} } = started.config as { poolOptions?: Record<string, object> };
  for (const pool of ["forks", "threads"]) {
    const shared = { singleFork: false, singleThread: false };
    poolOptions[pool] = { ...poolOptions[pool], ...shared, isolate: true };
  }
  started.config.snapshotOptions.updateSnapshot = "none";
  // Its cache on disk is keyed by the text on disk, so a variant would be served to ordinary runs.
  const cache = Reflect.get(started, "_fsCache") as
    { defineCacheKeyGenerator: (generate: () => false) => void } | undefined;
  cache?.defineCacheKeyGenerator(() => false);
  for (const { config, vite } of started.projects) {
    Object.assign(config, { testTimeout: NO_TIMEOUT, hookTimeout: NO_TIMEOUT });
    Object.assign(config, { isolate: true, allowOnly: true, bail: 0 });
    config.setupFiles = [setupFile, ...config.setupFiles];
    config.sequence.setupFiles = "list";
    // For an environment such as jsdom, Vite serves no file outside the project unless told.
    vite.config.server.fs.allow.push(
      setupFile,
      slash(fileURLToPath(new URL(".", import.meta.url))),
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
  const testFile = slash(plan.testFile);
  const found = (await vitest.globTestSpecifications([testFile])).filter(
    ({ moduleId, pool }) => moduleId === testFile && pool !== "typescript",
  );
  const specifications = found.filter(({ pool }) => pool !== "browser");
  if (specifications.length === 0) {
    const message = "tests in Vitest's browser mode cannot be checked";
    journal(found.length > 0 ? { type: "broken", message } : { type: "not-included" });
    return;
  }
  const previous = sources;
  sources = new Map(Object.entries(plan.sources).map(([file, text]) => [slash(file), text]));
  for (const file of new Set([...previous.keys(), ...sources.keys()])) {
    if (previous.get(file) !== sources.get(file)) invalidate(vitest, file);
  }
  const native = specifications.some(({ project }) => {
    const { experimental } = project.config as { experimental?: { viteModuleRunner?: boolean } };
    return experimental?.viteModuleRunner === false;
  });
  fs.writeFileSync(setupFile, setupText(vitest, native || /\.m?js$/.test(plan.targetFile)));
  invalidate(vitest, setupFile);

  vitest.state.filesMap.clear();
  const { unhandledErrors } = await vitest.runTestSpecifications(specifications);
  for (const file of vitest.state.getFiles([testFile]) as Task[]) {
    record(file, journal);
    // No hook runs in a file whose tests are all skipped, so none of them is marked.
    const allSkipped = file.mode !== "run" && file.result?.state !== "fail";
    if (allSkipped) journal({ type: "test", name: file.name, state: "skipped" });
  }
  for (const error of unhandledErrors) {
    const { message } = failureOf(error);
    const died = /\[vitest-pool\]|Worker exited unexpectedly|Channel closed/.test(message);
    if (died) journal({ type: "broken", message: "the test's process died" });
    else if (!vitest.config.dangerouslyIgnoreUnhandledErrors) journal({ type: "stray", message });
  }
}

function invalidate(vitest: Vitest, file: string): void {
  for (const { vite } of vitest.projects) vite.moduleGraph.onFileChange(file);
  (vitest as Partial<Vitest>).invalidateFile?.call(vitest, file);
}

function record(task: Task, journal: Journal): void {
  const error = task.result?.errors?.[0];
  const failure = error === undefined ? undefined : failureOf(error);
  const name = task.meta.livegate;
  if (task.tasks) {
    if (failure) journal({ type: "setup-failed", failure });
    for (const child of task.tasks) record(child, journal);
  } else if (name !== undefined) {
    const result = task.result?.state;
    const state = result === "pass" ? "passed" : result === "fail" ? "failed" : "skipped";
    journal({ type: "test", name, state, failure });
  }
}

function setupText(vitest: Vitest, hooked: boolean): string {
  const [major = 0, minor = 0] = vitest.version.split(".").map(Number);
  const hooks = new URL(`load-hooks.js?plan=${encodeURIComponent(planFile)}`, import.meta.url);
  const given = [planFile, hooked ? hooks.href : undefined].map((it) => JSON.stringify(it));
  return `import { afterAll, beforeAll } from "vitest";
import { install } from ${JSON.stringify(new URL("vitest-worker.js", import.meta.url))};
${
  major > 4 || (major === 4 && minor > 0)
    ? 'import { TestRunner } from "vitest"; const { getCurrentSuite } = TestRunner;'
    : 'import { getCurrentSuite } from "vitest/suite";'
}
install(${given.map(String).join(", ")}, { afterAll, beforeAll, getCurrentSuite });
`;
}

/** Vite names files with `/` everywhere. */
function slash(file: string): string {
  return file.split(path.sep).join("/");
}
