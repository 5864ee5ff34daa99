// The first setup file of each Vitest worker.
import path from "node:path";
import { substituteRequired } from "../guard-run/commonjs.js";
import { registerModuleHooks } from "../guard-run/module-hooks.js";
import { createProbe, recordChildren } from "../guard-run/probe.js";
import { isSuite, NAME_SEPARATOR, openJournal, PROBE, readPlan } from "../guard-run/protocol.js";
import { createTracker, type Role } from "../guard-run/tracker.js";
import { LIFTED } from "./guard-timeouts.js";

/** The part of Vitest's tasks that has been the same in every version. */
interface Task {
  type: string;
  name: string;
  mode: string;
  meta: { livegate?: string };
  tasks?: Task[];
  timeout?: number;
}

interface Context {
  task: Task;
  onTestFinished: (hook: () => void) => void;
}

interface Api {
  beforeAll: (hook: (...args: unknown[]) => void) => void;
  afterAll: (hook: () => void) => void;
  beforeEach: (hook: (context: Context) => void) => void;
  expect: { getState: () => { testPath?: string } };
  getCurrentSuite: () => { tasks: Task[] };
  vi: { setConfig: (config: object) => void };
}

export function install(planFile: string, hooked: boolean, api: Api): void {
  const plan = readPlan(planFile);
  const journal = openJournal(plan.journal);
  const tracker = createTracker(plan, journal, path.resolve(api.expect.getState().testPath ?? ""));
  const roles = new Map<Task, Role>();
  let marking = { role: "", first: 0 };
  const onRole = (role: Role | undefined): void => {
    const { tasks } = api.getCurrentSuite();
    if (role) marking = { role, first: tasks.length };
    else for (const task of tasks.slice(marking.first)) roles.set(task, marking.role);
  };
  const probe = createProbe(plan, journal, onRole, tracker.refuses);
  Object.defineProperty(globalThis, PROBE, { value: probe });
  recordChildren(journal);
  if (!plan.timed) holdTimeouts(api);
  // For a target that Vitest leaves to Node: one that is required, or externalised.
  substituteRequired(plan);
  if (hooked) registerModuleHooks(planFile, plan);

  /** Skips all but the selected tests, and says whether there are any. */
  function select(task: Task, names: string[]): boolean {
    if (!task.tasks)
      task.meta.livegate = tracker.admit(names.join(NAME_SEPARATOR), roles.get(task));
    const kept = task.tasks
      ? task.tasks.filter((child) => select(child, [...names, child.name])).length > 0
      : task.meta.livegate !== undefined;
    if (!kept && names.length > 0) task.mode = "skip";
    return kept;
  }

  // Vitest reads a hook's parameters as fixtures, and which argument is the file has changed.
  api.beforeAll(function () {
    // eslint-disable-next-line prefer-rest-params -- see above
    select(arguments[arguments.length - 1] as Task, []);
  });
  api.afterAll(probe.flush);
  if (!isSuite(plan.selection)) return;
  api.beforeEach(({ task, onTestFinished }) => {
    const { livegate: id = "" } = task.meta;
    tracker.began(id, task.timeout);
    onTestFinished(() => {
      tracker.ended(id);
    });
  });
}

/** Keeps `vi.setConfig` from bringing a time-out back. */
function holdTimeouts({ vi }: Api): void {
  const { setConfig } = vi;
  vi.setConfig = (config) => {
    setConfig({ ...config, ...LIFTED });
  };
}
