import { remember } from "./collections.js";

/**
 * Remembers a function's answers until their texts add up to `limit` characters, and then starts
 * again. An editor makes a new registry at each keystroke, while keys and CI scripts seldom change.
 */
export function memoizeByText<T>(
  compute: (text: string) => T,
  limit = 2_000_000,
): (text: string) => T {
  const kept = new Map<string, T>();
  let size = 0;
  return (text) =>
    remember(kept, text, () => {
      if (size >= limit) {
        kept.clear();
        size = 0;
      }
      size += text.length;
      return compute(text);
    });
}
