import { createRequire } from "node:module";
import * as path from "node:path";
import { type CircusEvent, type CircusState, JestSkips } from "./jest-skips.js";

const JEST_RUNNER = /[/\\]jest-runner[/\\]build[/\\]/;

interface Environment {
  global: object;
  handleTestEvent?(event: never, state: never): unknown;
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- TypeScript demands this of a mixin
type EnvironmentClass = new (...args: any[]) => Environment;

/** Lets gates skip tests in another Jest environment, such as jsdom's or the project's own. */
export function withGates<Base extends EnvironmentClass>(Base: Base): Base {
  return class extends Base {
    // eslint-disable-next-line @typescript-eslint/no-explicit-any -- as above
    constructor(...args: any[]) {
      super(...(args as unknown[]));
      // Wrapped on the instance, because a base class may define the handler as a field.
      const inherited = this.handleTestEvent?.bind(this);
      let skips: JestSkips | undefined;
      this.handleTestEvent = (event: CircusEvent, state: CircusState) => {
        (skips ??= new JestSkips(this.global, state)).handle(event);
        return inherited?.(event as never, state as never);
      };
    }
  };
}

/**
 * Jest's Node environment, with gates. Jest calls this with `new`. The base class comes from the
 * project's own Jest, which is known only once the configuration is.
 */
export default function GatedNodeEnvironment(
  config: { projectConfig: { rootDir: string } },
  context: unknown,
): Environment {
  const Gated = withGates(loadNodeEnvironment(config.projectConfig.rootDir));
  return new Gated(config, context);
}

function loadNodeEnvironment(rootDir: string): EnvironmentClass {
  const fromProject = createRequire(path.join(rootDir, "package.json"));
  // The running jest-runner depends on it, and finds it however strict the package manager is.
  const runner = Object.keys(fromProject.cache).find((file) => JEST_RUNNER.test(file));
  const loaded: unknown = (runner ? createRequire(runner) : fromProject)("jest-environment-node");
  return (loaded as { TestEnvironment: EnvironmentClass }).TestEnvironment;
}
