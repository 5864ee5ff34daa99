import { remember } from "./collections.js";

const LIMIT = 20_000;

/**
 * Remembers a function's answers by text, for as long as the process lives. An editor makes a new
 * registry at each keystroke, while keys and CI scripts seldom change.
 */
export function memoizeByText<T>(compute: (text: string) => T): (text: string) => T {
  const kept = new Map<string, T>();
  return (text) =>
    remember(kept, text, () => {
      if (kept.size >= LIMIT) kept.clear();
      return compute(text);
    });
}
