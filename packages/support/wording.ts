/** `1 file`, `2 files`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** `a`, `a and b`, `a, b and c`. */
export function listOf(names: Iterable<string>, conjunction = "and"): string {
  const all = [...names];
  const last = all.pop() ?? "";
  return all.length > 0 ? `${all.join(", ")} ${conjunction} ${last}` : last;
}

/** The same, but past five names it says how many more there are. */
export function listOfSome(names: readonly string[], conjunction?: string): string {
  return listOf(
    names.length > 5 ? [...names.slice(0, 5), `${names.length - 5} more`] : names,
    conjunction,
  );
}

/** A sentence to add to a message, if there is a name to offer. */
export function didYouMean(name: string | undefined): string {
  return name === undefined ? "" : ` Did you mean ${name}?`;
}

/** Fills in a message's `{{names}}`, as ESLint does. */
export function filledIn(message: string, data: Readonly<Record<string, string>>): string {
  return message.replace(/\{\{(\w+)\}\}/g, (whole, name: string) => data[name] ?? whole);
}
