export interface NodeContext {
  skip(reason: string): void;
  after(hook: () => void): void;
  mock: {
    method(
      object: object,
      name: string,
      implementation: () => void,
    ): { mock: { calls: { this: unknown }[]; restore(): void } };
  };
}

/** The runner's own record of a test, which its context keeps private. */
interface TestRecord {
  error?: { cause?: unknown } | null;
  passed: boolean;
}

/**
 * `t.skip` does not stop the body, and a throw after it fails the run. No public API does both, so
 * the throw is taken back from the runner's record before that is reported. Should the record
 * change its shape, the test stays failed: it cannot pass by mistake.
 */
export function skipInNode(context: NodeContext, reason: string): never {
  const stop = new Error(`Skipped: ${reason}`);
  context.after(() => {
    const record = recordOf(context);
    // Any other error, such as a failed clean-up, still fails the test.
    if (record.error && record.error.cause !== stop) return;
    context.skip(reason);
    record.error = null;
    record.passed = true;
  });
  throw stop;
}

/** Call this from a hook: its record is the current async resource, and extends a test's. */
function recordOf(context: NodeContext): TestRecord {
  // Not imported, since tests that run in a browser load this module too.
  const hook = process.getBuiltinModule("node:async_hooks").executionAsyncResource();
  const recordMethods = Object.getPrototypeOf(Object.getPrototypeOf(hook)) as object;
  const { mock } = context.mock.method(recordMethods, "skip", () => undefined);
  context.skip("");
  mock.restore();
  return mock.calls[0]?.this as TestRecord;
}
