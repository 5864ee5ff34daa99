// The expressions that `-m` takes: names, `not`, `and`, `or` and brackets.

/** Undefined where that depends on a mark of which `has` is unsure, or the expression is of another form. */
export function satisfies(
  expression: string,
  has: (mark: string) => boolean | undefined,
): boolean | undefined {
  const tokens = expression.match(/[()]|[^\s()]+/g) ?? [];
  const joined = (
    word: string,
    decides: boolean,
    next: () => boolean | undefined,
  ): boolean | undefined => {
    const parts = [next()];
    while (tokens[0] === word && tokens.shift()) parts.push(next());
    return parts.includes(decides) ? decides : parts.includes(undefined) ? undefined : !decides;
  };
  const any = (): boolean | undefined => joined("or", true, () => joined("and", false, single));
  const single = (): boolean | undefined => {
    const token = tokens.shift() ?? "";
    if (token !== "not" && token !== "(") return /^\w+$/.test(token) ? has(token) : undefined;
    const value = token === "not" ? single() : any();
    if (token === "(") tokens.shift();
    return token === "not" && value !== undefined ? !value : value;
  };
  if (tokens.length === 0) return true;
  const value = tokens.length < 200 ? any() : undefined;
  return tokens.length === 0 ? value : undefined;
}
