// node:test's name filter sees only the last part of a name on Node 20, and a test starts as it is
// declared. So its functions are wrapped, and a test that is not selected is never registered.
import { AsyncLocalStorage } from "node:async_hooks";
import { isSuite, NAME_SEPARATOR, type Plan } from "../guard-run/protocol.js";
import type { Role, Tracker } from "../guard-run/tracker.js";

type Callable = (this: unknown, ...args: unknown[]) => unknown;
export type NodeTest = Callable & Record<string, Callable | undefined>;

interface Scope {
  path: string[];
  parent?: Scope;
  /** It is a selected test or lies within one. */
  selected: boolean;
  /** Of a test that is selected itself. */
  id?: string;
  /** Something within it runs. */
  needed: boolean;
}

interface Selector {
  /** What stands for the module. */
  test: NodeTest;
  setRole: (role: Role | undefined) => void;
  /** The ids of the selected tests, in order, by their full names. */
  selected: ReadonlyMap<string, readonly string[]>;
}

export function selectTests(module: NodeTest, plan: Plan, tracker: Tracker): Selector {
  const followsEach = isSuite(plan.selection);
  const lifted = plan.timed ? {} : { timeout: Infinity };
  const scopes = new AsyncLocalStorage<Scope>();
  const selected = new Map<string, string[]>();
  let role: Role | undefined;

  function admit(scope: Scope): boolean {
    const name = scope.path.join(NAME_SEPARATOR);
    const given = role;
    // A subtest's body starts inside the call that registers it.
    role = undefined;
    if (followsEach || !scope.selected) scope.id = tracker.admit(name, given);
    if (scope.id !== undefined) {
      scope.selected = true;
      selected.set(name, [...(selected.get(name) ?? []), scope.id]);
    }
    if (!scope.selected && !tracker.isAbove(name, given)) return false;
    for (let outer = scope.parent; outer; outer = outer.parent) outer.needed = true;
    return true;
  }

  function wrap(register: Callable, kind: "test" | "suite", within?: Scope): NodeTest {
    const wrapped: Callable = (...args) => {
      const body = args.find((arg) => typeof arg === "function") as Callable | undefined;
      const options = args.find((arg) => typeof arg === "object") as { name?: string } | undefined;
      const title = [args[0], options?.name, body?.name].find((it) => it && typeof it === "string");
      const name = (title as string | undefined) ?? "<anonymous>";
      const parent = within ?? scopes.getStore();
      const path = [...(parent?.path ?? []), name];
      const scope: Scope = { path, parent, selected: parent?.selected ?? false, needed: false };
      if (kind === "test" && !admit(scope)) return Promise.resolve();
      return register(name, { ...options, ...lifted }, body && inScope(body, scope, kind));
    };
    for (const modifier of ["skip", "todo", "only"]) {
      const variant = (register as NodeTest)[modifier];
      if (variant) (wrapped as NodeTest)[modifier] = wrap(variant, kind, within);
    }
    return wrapped as NodeTest;
  }

  function inScope(body: Callable, scope: Scope, kind: "test" | "suite"): Callable {
    return keepingArity(body, function (...args) {
      const context = args[0] as { test: Callable; after: Callable };
      const { id } = scope;
      if (followsEach && id !== undefined) {
        tracker.began(id);
        context.after(() => {
          tracker.ended(id);
        });
      }
      if (kind === "test") context.test = wrap(context.test.bind(context), "test", scope);
      return scopes.run(scope, () => body.apply(this, args));
    });
  }

  /** The hooks of a suite in which nothing runs could only cost time, or fail. */
  function whereNeeded(register: Callable): Callable {
    return (hook, options) => {
      const scope = scopes.getStore();
      const run = keepingArity(hook as Callable, function (...args) {
        const needed = !scope || scope.needed || scope.selected;
        return needed
          ? (hook as Callable).apply(this, args)
          : (args[1] as Callable | undefined)?.();
      });
      // Node starts a suite's `before` hook only once the suite's body has run.
      return register(run, { ...(options as object), ...lifted });
    };
  }

  const test = wrap(module, "test");
  const suite = module.describe && wrap(module.describe, "suite");
  const [before, after] = [module.before, module.after].map((hook) => hook && whereNeeded(hook));
  Object.assign(module, { test, it: test, describe: suite, suite, before, after });
  Object.assign(module, { skip: test.skip, todo: test.todo, only: test.only });
  for (const key of Object.keys(module)) {
    Object.defineProperty(test, key, { get: () => module[key], enumerable: true });
  }
  return { test, selected, setRole: (next) => (role = next) };
}

/** Node gives a `done` callback to a function by its number of parameters. */
function keepingArity(original: Callable, wrapper: Callable): Callable {
  return Object.defineProperty(wrapper, "length", { value: original.length });
}
