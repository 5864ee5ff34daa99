// Reads a tool's configuration, be it a script, JSON, YAML, TOML or INI.
import { parseIni } from "#formats/ini";
import { parseJson } from "#formats/json";
import { parseToml } from "#formats/toml";
import { unlessUnreadable } from "#formats/unreadable";
import type { YamlNode } from "#formats/yaml/nodes";
import { parseYaml } from "#formats/yaml/parse";
import {
  ABSENT,
  type ConfigValue,
  fieldOf,
  forEachOption,
  listValue,
  NOT_KNOWN,
  overlaid,
  tableValue,
  textValue,
} from "#languages/facts/config-values";
import { ConfigScript } from "#languages/javascript/config/evaluate";
import { remember } from "#support/collections";
import { fileIn } from "#support/paths";
import { configHelper } from "./config-helpers.js";
import type { Repository } from "./repository.js";
import { configTree } from "./setup.js";
import { holderOf, linesOf } from "./texts.js";

export const SCRIPT_ENDINGS = ["ts", "mts", "cts", "js", "mjs", "cjs"];

const MAX_NODES = 10_000;

/** What is known of the run that reads a configuration. */
export interface ConfigInputs {
  /** Vite's, which a configuration's function is given. */
  mode?: string;
  /** The value of a key, for the script in this file. */
  variable?: (key: string, file: string) => ConfigValue;
}

export class ConfigReader {
  readonly #repository: Repository;
  readonly #inputs: ConfigInputs;
  readonly #scripts = new Map<string, ConfigScript | undefined>();
  readonly #configs = new Map<string, ConfigValue>();
  readonly #underWay = new Set<string>();

  constructor(repository: Repository, inputs: ConfigInputs) {
    this.#repository = repository;
    this.#inputs = inputs;
  }

  /** What a file gives its tool. */
  at(file: string): ConfigValue {
    return remember(this.#configs, file, () => this.called(this.#exportOf(file, "default")));
  }

  /** A configuration that is a function stands for what that returns. */
  called(value: ConfigValue): ConfigValue {
    const { mode } = this.#inputs;
    const given = overlaid(
      NOT_KNOWN,
      tableValue(mode === undefined ? {} : { mode: textValue(mode) }),
    );
    return forEachOption(value, (option) =>
      option.kind === "function" ? option.call([given]) : option,
    );
  }

  #exportOf(file: string, name?: string): ConfigValue {
    if (/\.(?:jsonc?|ya?ml|toml|ini|cfg)$/.test(file)) {
      const data = this.#repository.memo(readData, file);
      return name === undefined || name === "default" ? data : fieldOf(data, name);
    }
    const id = `${file}#${name ?? ""}`;
    if (this.#underWay.has(id)) return NOT_KNOWN;
    this.#underWay.add(id);
    const value = remember(this.#scripts, file, () => this.#script(file))?.exported(name);
    this.#underWay.delete(id);
    return value ?? NOT_KNOWN;
  }

  #script(file: string): ConfigScript | undefined {
    const repository = this.#repository;
    // The processes are built anew at each keystroke in a workflow, and the configurations are the same.
    const holder = holderOf(repository, file);
    const tree = repository.has(file) ? holder.memo(configTree, file) : undefined;
    const imported = (specifier: string, name?: string): ConfigValue => {
      const module = repository.resolve(file, specifier);
      if (module !== undefined) return this.#exportOf(module, name);
      const installed: ConfigValue = { kind: "installed", name: `${specifier}#` };
      return name === undefined ? installed : fieldOf(installed, name);
    };
    const variable = (key: string): ConfigValue => this.#inputs.variable?.(key, file) ?? NOT_KNOWN;
    return tree && new ConfigScript(tree, { imported, variable, call: configHelper });
  }
}

/** The reader for any run in a mode, whatever its environment. */
export function configsInMode(repository: Repository, mode: string | undefined): ConfigReader {
  return new ConfigReader(repository, { mode });
}

export function configAt(repository: Repository, file: string): ConfigValue {
  return repository.memo(configsInMode, undefined).at(file);
}

/** The first of these names, each with each ending, that a folder has. */
export function configFileIn(
  repository: Repository,
  folder: string,
  names: readonly string[],
  endings: readonly string[] = SCRIPT_ENDINGS,
): string | undefined {
  return names
    .flatMap((name) => endings.map((ending) => fileIn(folder, `${name}.${ending}`)))
    .find((file) => repository.has(file));
}

function readData(repository: Repository, file: string): ConfigValue {
  const lines = linesOf(repository, file);
  let count = 0;
  // Aliases can make a small YAML file stand for a huge tree.
  const convert = (node: YamlNode): ConfigValue => {
    if (count++ > MAX_NODES) return NOT_KNOWN;
    if (node.kind === "list") return listValue(node.items.map(convert));
    if (node.kind === "map") {
      const entries = node.entries.map(({ key, value }) => [key.value, convert(value)] as const);
      return tableValue(Object.fromEntries(entries));
    }
    if (/^(?:true|false)$/.test(node.value))
      return { kind: "constant", value: node.value === "true" };
    return node.isNull
      ? ABSENT
      : textValue(node.value, { file, ...lines.span(node.start, node.end) });
  };
  const root = unlessUnreadable(() => {
    if (/\.(?:ini|cfg)$/.test(file)) return parseIni(lines.text);
    if (file.endsWith(".toml")) return parseToml(lines.text);
    return /\.ya?ml$/.test(file) ? parseYaml(lines.text)[0] : parseJson(lines);
  });
  return root ? convert(root) : NOT_KNOWN;
}
