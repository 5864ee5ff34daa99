const LIMIT = 20_000;

/**
 * Remembers a function's answers by text, for as long as the process lives. An editor makes a new
 * registry at each keystroke, while keys and CI scripts seldom change.
 */
export function keptByText<T>(compute: (text: string) => T): (text: string) => T {
  const kept = new Map<string, T>();
  return (text) => {
    const held = kept.get(text);
    if (held !== undefined || kept.has(text)) return held as T;
    if (kept.size >= LIMIT) kept.clear();
    const answer = compute(text);
    kept.set(text, answer);
    return answer;
  };
}
