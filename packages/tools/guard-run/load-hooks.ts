// The module hooks for `module.register` and `--loader`. The plan's path is this module's query.
import type { LoadHook, ResolveHook } from "node:module";
import { redirectOf, sourceAt } from "./module-hooks.js";
import { readPlan } from "./protocol.js";

const plan = readPlan(new URL(import.meta.url).searchParams.get("plan") ?? "");

export const resolve: ResolveHook = (specifier, context, next) =>
  redirectOf(specifier, context) ?? next(specifier, context);

export const load: LoadHook = async (url, context, next) => {
  const [loaded, source] = [await next(url, context), sourceAt(url, plan)];
  // With no source, the CommonJS loader reads the file.
  return source === undefined || !loaded.source ? loaded : { ...loaded, source };
};
