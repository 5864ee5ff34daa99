import fs from "node:fs";
import path from "node:path";
import { CONFIG_FILES, DEFAULT_CONFIG } from "#config/defaults";
import { ConfigError, parseConfig } from "#config/parse";
import type { Config } from "#config/types";
import { causeOf } from "#support/errors";
import { decode } from "./text-file.js";

export interface ConfigSource {
  file: string;
  text: string;
}

export function readConfigSource(root: string): ConfigSource | undefined {
  const [file, second] = CONFIG_FILES.filter((name) => fs.existsSync(path.join(root, name)));
  if (file === undefined) return undefined;
  const refuse = (message: string): ConfigError =>
    new ConfigError(file, [{ message, start: 0, end: 0, line: 1 }]);
  if (second) throw refuse(`${second} is here too; keep one of the two`);
  try {
    return { file, text: decode(fs.readFileSync(path.join(root, file))).text };
  } catch (error) {
    throw refuse(`it cannot be read (${causeOf(error)})`);
  }
}

/** Throws a `ConfigError` if the configuration is bad. */
export function loadConfig(root: string): Config {
  const source = readConfigSource(root);
  return source ? parseConfig(source.file, source.text) : DEFAULT_CONFIG;
}
