const LIMIT = 4000;

/**
 * Remembers a function's answers by text, for as long as the process lives. An editor makes a new
 * registry at each keystroke, while CI files and scripts seldom change.
 */
export function keptByText<T>(compute: (text: string) => T): (text: string) => T {
  const kept = new Map<string, T>();
  return (text) => {
    if (kept.has(text)) return kept.get(text) as T;
    if (kept.size >= LIMIT) kept.clear();
    const answer = compute(text);
    kept.set(text, answer);
    return answer;
  };
}
