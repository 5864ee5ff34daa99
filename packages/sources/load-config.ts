import { CONFIG_FILES, DEFAULT_CONFIG } from "#config/defaults";
import { ConfigError, parseConfig } from "#config/parse";
import type { Config } from "#config/types";
import { causeOf } from "#support/errors";
import { decode } from "#support/text";
import type { Source } from "./source.js";

const texts = new WeakMap<Config, string>();

/** Throws a `ConfigError` if it is bad. While its text is that of `last`, it is the same object. */
export function loadConfig(source: Source, last?: Config): Config {
  const [found, second] = CONFIG_FILES.flatMap((file) => {
    try {
      const bytes = source.read(file);
      return bytes ? { file, text: decode(bytes) } : [];
    } catch (error) {
      throw refusal(file, `it cannot be read (${causeOf(error)})`);
    }
  });
  if (!found) return DEFAULT_CONFIG;
  const { file, text } = found;
  if (second) throw refusal(file, `${second.file} is here too; keep one of the two`);
  if (last?.file === file && texts.get(last) === text) return last;
  const config = parseConfig(file, text);
  texts.set(config, text);
  return config;
}

function refusal(file: string, message: string): ConfigError {
  return new ConfigError(file, [{ message, start: 0, end: 0, line: 1 }]);
}
