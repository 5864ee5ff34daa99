// The first setup file of each Vitest worker.
import { register } from "node:module";
import { substituteRequired } from "../guard-run/commonjs.js";
import { createProbe, recordChildren } from "../guard-run/probe.js";
import { isSelected, NAME_SEPARATOR, openJournal, PROBE, readPlan } from "../guard-run/protocol.js";
import { LIFTED } from "./guard-timeouts.js";

/** The part of Vitest's tasks that has been the same in every version. */
interface Task {
  type: string;
  name: string;
  mode: string;
  meta: { livegate?: string };
  tasks?: Task[];
}

interface Api {
  beforeAll: (hook: (...args: unknown[]) => void) => void;
  afterAll: (hook: () => void) => void;
  getCurrentSuite: () => { tasks: Task[] };
  vi: { setConfig: (config: object) => void };
}

export function install(planFile: string, hooks: string | undefined, api: Api): void {
  const plan = readPlan(planFile);
  const journal = openJournal(plan.journal);
  const declared = new Set<Task>();
  let first = 0;
  const probe = createProbe(plan, journal, (role) => {
    const { tasks } = api.getCurrentSuite();
    if (role) first = tasks.length;
    else for (const task of tasks.slice(first)) declared.add(task);
  });
  Object.defineProperty(globalThis, PROBE, { value: probe });
  recordChildren(journal);
  if (!plan.timed) holdTimeouts(api);
  // For a target that Vitest leaves to Node: one that is required, or externalised.
  substituteRequired(plan);
  if (hooks !== undefined) register(hooks);

  /** Skips all but the selected tests, and says whether there are any. */
  function select(task: Task, path: string[]): boolean {
    const name = path.join(NAME_SEPARATOR);
    const kept = task.tasks
      ? task.tasks.filter((child) => select(child, [...path, child.name])).length > 0
      : isSelected(plan.selection, name, declared.has(task));
    if (!kept && path.length > 0) task.mode = "skip";
    if (task.tasks) return kept;
    if (kept) task.meta.livegate = name;
    else if (plan.selection !== "declared") journal({ type: "other", name });
    return kept;
  }

  // Vitest reads a hook's parameters as fixtures, and which argument is the file has changed.
  api.beforeAll(function () {
    // eslint-disable-next-line prefer-rest-params -- see above
    select(arguments[arguments.length - 1] as Task, []);
  });
  api.afterAll(probe.flush);
}

/** Keeps `vi.setConfig` from bringing a time-out back. */
function holdTimeouts({ vi }: Api): void {
  const { setConfig } = vi;
  vi.setConfig = (config) => {
    setConfig({ ...config, ...LIFTED });
  };
}
