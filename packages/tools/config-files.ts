// Reads a tool's configuration, be it a script, JSON, YAML or TOML.
import { parseJson } from "#formats/json";
import { parseToml } from "#formats/toml";
import { unlessUnreadable } from "#formats/unreadable";
import type { YamlNode } from "#formats/yaml/nodes";
import { parseYaml } from "#formats/yaml/parse";
import { ConfigScript } from "#languages/javascript/config/evaluate";
import {
  ABSENT,
  type ConfigValue,
  fieldOf,
  forEachOption,
  listValue,
  NOT_KNOWN,
  tableValue,
  textValue,
} from "#languages/javascript/config/values";
import { Lines } from "#support/lines";
import { fileIn } from "#support/paths";
import { configHelper } from "./config-helpers.js";
import type { Repository } from "./repository.js";
import { configTree } from "./setup.js";

export const SCRIPT_ENDINGS = ["ts", "mts", "cts", "js", "mjs", "cjs"];

const MAX_NODES = 10_000;

/** What a file gives its tool. One that exports a function gives what that returns. */
export function configAt(repository: Repository, file: string): ConfigValue {
  return repository.memo(readConfig, file);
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

export function calledIfFunction(value: ConfigValue): ConfigValue {
  return forEachOption(value, (option) =>
    option.kind === "function" ? option.call([NOT_KNOWN]) : option,
  );
}

function readConfig(repository: Repository, file: string): ConfigValue {
  return calledIfFunction(exportOf(repository, file, "default"));
}

const reading = new Set<string>();

function exportOf(repository: Repository, file: string, name?: string): ConfigValue {
  if (/\.(?:jsonc?|ya?ml|toml)$/.test(file)) {
    const data = repository.memo(readData, file);
    return name === undefined || name === "default" ? data : fieldOf(data, name);
  }
  const id = `${file}#${name ?? ""}`;
  if (reading.has(id)) return NOT_KNOWN;
  reading.add(id);
  try {
    return repository.memo(readConfigScript, file)?.exported(name) ?? NOT_KNOWN;
  } finally {
    reading.delete(id);
  }
}

function readConfigScript(repository: Repository, file: string): ConfigScript | undefined {
  const tree = repository.has(file) ? repository.memo(configTree, file) : undefined;
  return (
    tree &&
    new ConfigScript(tree, {
      imported(specifier, name) {
        const module = repository.resolve(file, specifier);
        if (module !== undefined) return exportOf(repository, module, name);
        const installed: ConfigValue = { kind: "installed", name: `${specifier}#` };
        return name === undefined ? installed : fieldOf(installed, name);
      },
      call: configHelper,
    })
  );
}

function readData(repository: Repository, file: string): ConfigValue {
  const lines = new Lines(repository.text(file) ?? "");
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
    if (file.endsWith(".toml")) return parseToml(lines.text);
    return /\.ya?ml$/.test(file) ? parseYaml(lines.text)[0] : parseJson(lines);
  });
  return root ? convert(root) : NOT_KNOWN;
}
