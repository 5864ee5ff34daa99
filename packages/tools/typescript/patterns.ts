/**
 * Looks a name up in a table whose keys may hold one `*`, as `paths` and `imports` do. The key
 * with the longest fixed start wins; `star` is what its `*` stood for.
 */
export function matchPattern(
  table: Readonly<Record<string, unknown>>,
  name: string,
): { value: unknown; star: string } | undefined {
  if (Object.hasOwn(table, name)) return { value: table[name], star: "" };
  let best: { value: unknown; star: string; length: number } | undefined;
  for (const [pattern, value] of Object.entries(table)) {
    const [prefix = "", suffix] = pattern.split("*");
    if (suffix === undefined || prefix.length <= (best?.length ?? -1)) continue;
    if (name.startsWith(prefix) && name.slice(prefix.length).endsWith(suffix)) {
      best = {
        value,
        star: name.slice(prefix.length, name.length - suffix.length),
        length: prefix.length,
      };
    }
  }
  return best;
}
