import { type NodeContext, skipInNode } from "./node-skip.js";
import { REASON_ANNOTATION, REASON_FIELD, titleWithReason } from "./skip-reason.js";

/** Marks the running test as skipped, and throws so that its body goes no further. */
export type Skip = (reason: string) => Promise<never>;

/** The global under which the Jest environment offers a `() => Skip` to the tests. */
export const JEST_BRIDGE = Symbol.for("livegate.jest-skip");
const JEST_GLOBAL = Symbol.for("jest-native-promise");

interface VitestContext {
  task: { meta: Record<string, unknown>; context?: VitestContext };
  annotate?(message: string, type: string): Promise<unknown>;
  skip(note: string): never;
}

interface PlaywrightInfo {
  skip(condition: boolean, reason: string): never;
}

interface MochaRunnable {
  type: string;
  title: string;
  parent: { eachTest(visit: (test: MochaRunnable) => void): void };
  isPending(): boolean;
  timeout(milliseconds?: number): number;
  skip(): never;
}

interface MochaContext {
  currentTest?: MochaRunnable;
  runnable(): MochaRunnable;
}

/**
 * Finds the runner by the shape of its context. This comes before the instance is asked, so a
 * wrong argument fails on every machine, and an answer that is late cannot skip another test.
 */
export function skipFor(context: unknown, timeout: number): Skip {
  const fields = Object(context) as Record<string, unknown>;
  const has = (...methods: string[]): boolean =>
    methods.every((method) => typeof fields[method] === "function");
  const vitest = (context as Partial<VitestContext> | undefined)?.task?.context;

  if (vitest) return skipInVitest(vitest);
  if (has("skip", "outputPath")) return skipInPlaywright(context as PlaywrightInfo);
  if (has("skip", "info")) return skipInPlaywright((context as { info(): PlaywrightInfo }).info());
  if (has("skip", "runnable")) return skipInMocha(context as MochaContext, timeout);
  if (has("skip", "diagnostic")) return (reason) => skipInNode(context as NodeContext, reason);
  if (JEST_BRIDGE in globalThis) return (Reflect.get(globalThis, JEST_BRIDGE) as () => Skip)();
  if (JEST_GLOBAL in globalThis) return failInJest;
  throw new TypeError(
    "skipUnless needs the running test as its first argument: the context or { task } in Vitest, " +
      "`t` in node:test, `this` in Mocha (not in an arrow function), `test` in Playwright and Jest.",
  );
}

function skipInVitest(context: VitestContext): Skip {
  return async (reason) => {
    context.task.meta[REASON_FIELD] = reason;
    await context.annotate?.(reason, REASON_ANNOTATION);
    return context.skip(reason);
  };
}

function skipInPlaywright(info: PlaywrightInfo): Skip {
  return (reason) => info.skip(true, reason);
}

function skipInMocha(context: MochaContext, timeout: number): Skip {
  const runnable = context.runnable();
  const tests: MochaRunnable[] = [];
  if (runnable.type === "test") tests.push(runnable);
  else if (runnable.title.startsWith('"before all"')) {
    runnable.parent.eachTest((test) => tests.push(test));
  } else if (context.currentTest) tests.push(context.currentTest);

  // Mocha's two seconds would end the test before the gate could name the check that hangs.
  const limit = runnable.timeout();
  if (limit > 0 && limit <= timeout) runnable.timeout(limit + timeout);

  return (reason) => {
    for (const test of tests) {
      if (!test.isPending()) test.title = titleWithReason(test.title, reason);
    }
    return runnable.skip();
  };
}

function failInJest(reason: string): never {
  throw new Error(
    "Jest cannot skip a running test by itself. Set its testEnvironment to " +
      `"eslint-plugin-livegate/jest-environment". The test had to be skipped: ${reason}`,
  );
}
