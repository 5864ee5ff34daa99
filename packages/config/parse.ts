import { DEFAULT_CONFIG } from "./defaults.js";
import type { Config, ConfigProblem } from "./types.js";

export class ConfigError extends Error {
  constructor(
    readonly file: string,
    readonly problems: readonly ConfigProblem[],
  ) {
    super(problems.map(({ line, message }) => `${file}:${line}: ${message}`).join("\n"));
  }
}

export function parseConfig(file: string, text: string): Config {
  return text === "" ? DEFAULT_CONFIG : { ...DEFAULT_CONFIG, file };
}
