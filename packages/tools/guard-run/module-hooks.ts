// Gives `import` other text for some files. Our hooks are registered first, so they run last: `tsx`
// and its kin compile the text that is given here.
import fs from "node:fs";
import Module, {
  type LoadFnOutput,
  type ResolveFnOutput,
  type ResolveHookContext,
  syncBuiltinESMExports,
} from "node:module";
import { fileURLToPath } from "node:url";
import { loadHooksUrl, type Plan } from "./protocol.js";

interface SyncHooks {
  resolve: (
    specifier: string,
    context: ResolveHookContext,
    next: (specifier: string, context: ResolveHookContext) => ResolveFnOutput,
  ) => ResolveFnOutput;
  load: (
    url: string,
    context: object,
    next: (url: string, context: object) => LoadFnOutput,
  ) => LoadFnOutput;
}

// The default export of a built-in module cannot be replaced, as its named exports can.
const NODE_TEST = `data:text/javascript,${encodeURIComponent(
  'export * from "node:test"; export { test as default } from "node:test";',
)}`;
const { readFileSync: readDisk } = fs;

export function redirectOf(
  specifier: string,
  { parentURL, conditions }: ResolveHookContext,
): ResolveFnOutput | undefined {
  const isOurs =
    specifier === "node:test" && parentURL !== NODE_TEST && [...conditions].includes("import");
  return isOurs ? { url: NODE_TEST, shortCircuit: true } : undefined;
}

export function sourceAt(url: string, { sources }: Plan): string | undefined {
  return url.startsWith("file:") ? sources[fileURLToPath(url)] : undefined;
}

export function registerModuleHooks(planFile: string, plan: Plan): void {
  const { register, registerHooks } = Module as typeof Module & {
    registerHooks?: (hooks: SyncHooks) => void;
  };
  if (!registerHooks) {
    register(loadHooksUrl(import.meta.url, planFile));
    return;
  }
  registerHooks({
    resolve: (specifier, context, next) =>
      redirectOf(specifier, context) ?? next(specifier, context),
    load(url, context, next) {
      const [loaded, source] = [next(url, context), sourceAt(url, plan)];
      return source !== undefined && isUncompiled(url, loaded) ? { ...loaded, source } : loaded;
    },
  });
  // A loader of the older kind runs below those, so it needs one of ours below it.
  Module.register = (...args: unknown[]) => {
    Module.register = register;
    syncBuiltinESMExports();
    register(loadHooksUrl(import.meta.url, planFile));
    Reflect.apply(register, Module, args);
  };
  syncBuiltinESMExports();
}

function isUncompiled(url: string, { source }: LoadFnOutput): boolean {
  return (
    !source ||
    Buffer.from(source as string)
      .toString()
      .trim() === readDisk(fileURLToPath(url), "utf8").trim()
  );
}
