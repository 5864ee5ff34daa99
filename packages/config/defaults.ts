import type { Config } from "./types.js";

export const CONFIG_FILES = ["livegate.config.jsonc", "livegate.config.json"] as const;

export const SCHEMA_PATH = "./node_modules/eslint-plugin-livegate/schema.json";

export const DEFAULT_CONFIG: Config = {
  include: ["**"],
  exclude: [],
  rules: {},
  keys: {
    constantNames: ["*_ENV", "*_ENV_VAR", "*_ENV_KEY", "*_ENV_NAME", "ENV_*"],
    readers: [],
    writers: [],
    match: "evidence",
    retyped: "importable",
    external: [],
  },
  gates: { report: "suspect", optIn: [] },
  tests: { manual: [] },
  skips: { allow: [] },
  guards: { exclude: [] },
  parity: [],
};

export function isConfigFile(file: string): boolean {
  return CONFIG_FILES.some((name) => name === file);
}
