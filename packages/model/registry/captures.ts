import { remember } from "#support/collections";
import { memoizeByText } from "#support/memoize";
import type { Entry } from "./entry.js";

/** By entry, so that saving one file reads only that one again. They may be values, so they are not cached on disk. */
const known = new WeakMap<Entry, Map<string, string[]>>();

const compile = memoizeByText((written) => {
  const last = written.lastIndexOf("/");
  return new RegExp(written.slice(1, last), written.slice(last + 1));
});

/** `pattern` is a global one, as it is written: `/a(b)/g`. */
export function capturesOf(
  entry: Entry,
  pattern: string,
  text: () => string | undefined,
): string[] {
  const own = remember(known, entry, () => new Map<string, string[]>());
  return remember(own, pattern, () =>
    Array.from(text()?.matchAll(compile(pattern)) ?? [], ([, captured = ""]) => captured),
  );
}
