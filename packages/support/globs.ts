import type picomatchModule from "picomatch";
import { lazyModule } from "./lazy.js";

const picomatch = lazyModule<typeof picomatchModule>("picomatch");

/** Matches root-relative paths. A pattern that names a folder matches all that is in it. */
export function pathMatcher(patterns: readonly string[]): (file: string) => boolean {
  if (patterns.length === 0) return () => false;
  if (patterns.includes("**")) return () => true;
  const bare = patterns.map((pattern) => pattern.replace(/^\.\//, "").replace(/\/$/, ""));
  const matches = picomatch()(
    bare.flatMap((pattern) => [pattern, `${pattern}/**`]),
    { dot: true },
  );
  return (file) => matches(file);
}

/** Matches names such as env keys, where `*` stands for any text. */
export function nameMatcher(patterns: readonly string[]): (name: string) => boolean {
  if (patterns.length === 0) return () => false;
  const sources = patterns.map((pattern) => pattern.split(/\*+/).map(escapeRegExp).join(".*"));
  const expression = new RegExp(`^(?:${sources.join("|")})$`);
  return (name) => expression.test(name);
}

export function escapeRegExp(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
}
