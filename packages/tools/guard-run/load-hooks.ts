// Node's module hooks. They are registered first, so they run last: `tsx` and its kin compile the
// text that is given here. The plan's path is this module's query.
import type { LoadHook, ResolveHook } from "node:module";
import { fileURLToPath } from "node:url";
import { readPlan } from "./protocol.js";

const query = new URL(import.meta.url).searchParams;
const { sources } = readPlan(query.get("plan") ?? "");

// The default export of a built-in module cannot be replaced, as its named exports can.
const NODE_TEST = `data:text/javascript,${encodeURIComponent(
  'export * from "node:test"; export { test as default } from "node:test";',
)}`;

export const resolve: ResolveHook = (specifier, context, next) =>
  specifier === "node:test" && context.parentURL !== NODE_TEST
    ? { url: NODE_TEST, shortCircuit: true }
    : next(specifier, context);

export const load: LoadHook = async (url, context, next) => {
  const loaded = await next(url, context);
  const source = url.startsWith("file:") ? sources[fileURLToPath(url)] : undefined;
  // With no source, the CommonJS loader reads the file.
  return source === undefined || !loaded.source ? loaded : { ...loaded, source };
};
