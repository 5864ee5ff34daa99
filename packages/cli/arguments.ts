import { parseArgs } from "node:util";
import { InputError } from "#support/errors";
import { nearestName } from "#support/nearest";

export interface Option {
  type: "string" | "boolean";
  multiple?: boolean;
  /** The value's name in the help text. */
  value?: string;
  /** Lets a string option stand with no value; it then has this one. */
  bare?: string;
  help: string;
}

export const GLOBAL_OPTIONS: Record<string, Option> = {
  root: {
    type: "string",
    value: "DIR",
    help: "The project's root (default: the nearest configuration, else the git root)",
  },
  format: { type: "string", value: "FORMAT", help: "The output format" },
  "no-cache": { type: "boolean", help: "Neither read nor write the cache" },
  help: { type: "boolean", help: "Show this help" },
  version: { type: "boolean", help: "Show the version" },
};
const SHORT = new Map([
  ["-h", "--help"],
  ["-v", "--version"],
]);

export interface Arguments {
  values: Partial<Record<string, string | boolean | (string | boolean)[]>>;
  positionals: string[];
}

export function parseArguments(
  name: string,
  own: Record<string, Option>,
  argv: readonly string[],
): Arguments {
  const options = { ...own, ...GLOBAL_OPTIONS };
  const args = argv.map((word, index) => {
    const bare = word.startsWith("--") ? options[word.slice(2)]?.bare : undefined;
    const hasNoValue = argv[index + 1]?.startsWith("--") ?? true;
    return SHORT.get(word) ?? (bare !== undefined && hasNoValue ? `${word}=${bare}` : word);
  });
  // Not strict, so that the messages below can be ours.
  const { values, positionals, tokens } = parseArgs({ args, options, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const option = Object.hasOwn(options, token.name) ? options[token.name] : undefined;
    if (!option) {
      const meant = nearestName(token.name, Object.keys(options));
      const hint =
        meant === undefined ? `See livegate ${name} --help.` : `Did you mean --${meant}?`;
      throw new InputError(`livegate ${name} has no option ${token.rawName}. ${hint}`);
    }
    const hasValue =
      token.value !== undefined && (token.inlineValue || !token.value.startsWith("--"));
    if (hasValue !== (option.type === "string")) {
      throw new InputError(`${token.rawName} ${hasValue ? "takes no value" : "needs a value"}.`);
    }
  }
  return { values, positionals };
}
