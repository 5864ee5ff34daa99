/** `a`, `a and b`, `a, b and c`. */
export function listOf(names: Iterable<string>): string {
  const all = [...names];
  const last = all.pop() ?? "";
  return all.length > 0 ? `${all.join(", ")} and ${last}` : last;
}
