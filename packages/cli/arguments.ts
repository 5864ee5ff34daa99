import { parseArgs } from "node:util";
import { InputError } from "#support/errors";
import { nearestName } from "#support/nearest";
import type { Command, Option } from "./command.js";

export const GLOBAL_OPTIONS: Partial<Record<string, Option>> = {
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

export interface Parsed {
  values: Partial<Record<string, string | boolean | (string | boolean)[]>>;
  positionals: string[];
}

export function optionsOf(command: Command): Record<string, Option> {
  return { ...command.options, ...GLOBAL_OPTIONS } as Record<string, Option>;
}

export function parseArguments(name: string, command: Command, argv: readonly string[]): Parsed {
  const options = optionsOf(command);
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
