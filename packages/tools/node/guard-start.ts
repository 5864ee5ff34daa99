// Required before anything else in a process that runs one file of node:test.
import Module, { syncBuiltinESMExports } from "node:module";
import { substituteRequired } from "../guard-run/commonjs.js";
import { registerModuleHooks } from "../guard-run/module-hooks.js";
import { createProbe, recordChildren } from "../guard-run/probe.js";
import { failureOf, openJournal, PLAN_VARIABLE, PROBE, readPlan } from "../guard-run/protocol.js";
import { createTracker } from "../guard-run/tracker.js";
import { reportTo } from "./guard-reporter.js";
import { type NodeTest, selectTests } from "./guard-select.js";

const planFile = process.env[PLAN_VARIABLE];
// The test's own children inherit the preload, but are no part of the run.
Reflect.deleteProperty(process.env, PLAN_VARIABLE);

if (planFile !== undefined) {
  const plan = readPlan(planFile);
  const journal = openJournal(plan.journal);
  const modules = Module as unknown as { _load: (name: string, ...rest: unknown[]) => unknown };
  const load = modules._load.bind(Module);
  const tracker = createTracker(plan, journal, plan.testFiles[0] ?? "");
  const selector = selectTests(load("node:test") as NodeTest, plan, tracker);
  const probe = createProbe(plan, journal, selector.setRole, tracker.refuses);
  Object.defineProperty(globalThis, PROBE, { value: probe });
  process.on("exit", probe.flush);
  // Until a test is registered, node:test is not there to report a file that fails to load.
  process.on("uncaughtExceptionMonitor", (error) => {
    const isFatal = process.listenerCount("uncaughtException") === 0;
    if (isFatal) journal({ type: "setup-failed", failure: failureOf(error) });
  });
  reportTo(journal, selector.selected);
  recordChildren(journal);

  modules._load = (name, ...rest) => (name === "node:test" ? selector.test : load(name, ...rest));
  syncBuiltinESMExports();
  substituteRequired(plan);
  if (!process.env.NODE_OPTIONS?.includes("load-hooks.js")) registerModuleHooks(planFile, plan);
  // A fork of the test's must report as it would in an ordinary run.
  process.execArgv = process.execArgv.filter((flag) => !flag.startsWith("--test-reporter"));
}
