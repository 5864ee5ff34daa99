// Where pytest finds its settings, and how it reads them.
import { parseShell, plainWord, type ShellWord } from "#formats/shell/commands";
import {
  ABSENT,
  type ConfigValue,
  fieldOf,
  isAbsent,
  itemsIn,
  listValue,
  orElse,
} from "#languages/facts/config-values";
import { baseName, fileIn, foldersUpFrom } from "#support/paths";
import { configAt } from "../config-files.js";
import { textsOf } from "../python/projects.js";
import type { Repository } from "../repository.js";
import { type RunContext, RunnerLine } from "../selection/command-line.js";

/** In the order in which pytest looks for them, each with the way to its settings. */
const CONFIGS: [name: string, ...paths: string[][]][] = [
  ["pytest.toml", ["pytest"]],
  ["pytest.ini", ["pytest"], []],
  [".pytest.ini", ["pytest"], []],
  ["pyproject.toml", ["tool", "pytest", "ini_options"], ["tool", "pytest"]],
  ["tox.ini", ["pytest"]],
  ["setup.cfg", ["tool:pytest"]],
];

/** The settings that a file has for pytest, if it has any. */
export function pytestSettingsIn(repository: Repository, file: string): ConfigValue {
  const [, ...paths] = CONFIGS.find(([name]) => name === baseName(file)) ?? [
    "",
    ["pytest"],
    ["tool", "pytest", "ini_options"],
  ];
  if (
    !repository.has(file) ||
    (!baseName(file).includes("pytest") && !repository.text(file)?.includes("pytest"))
  )
    return ABSENT;
  return paths.map((each) => fieldOf(configAt(repository, file), ...each)).reduce(orElse, ABSENT);
}

/** The configuration that governs the tests in a folder. */
export function pytestConfigFor(repository: Repository, folder: string): string | undefined {
  const files = foldersUpFrom(folder).flatMap((each) =>
    CONFIGS.map(([name]) => fileIn(each, name)),
  );
  return files.find((file) => !isAbsent(pytestSettingsIn(repository, file)));
}

/** A setting as a list of words, from `-o` if that overrides it. */
export function wordsOfSetting(
  settings: ConfigValue,
  name: string,
  given: RunnerLine,
  context: RunContext,
): ConfigValue {
  const override = given
    .words("o", "overrideini")
    .findLast(({ value }) => value.startsWith(`${name}=`));
  const items: readonly ConfigValue[] = override
    ? [
        {
          kind: "text",
          text: override.value.slice(name.length + 1),
          place: context.place,
        } as const,
      ]
    : itemsIn(fieldOf(settings, name));
  const words = items.flatMap((item): ConfigValue | ConfigValue[] =>
    item.kind === "text"
      ? (item.text.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => ({
          ...item,
          text: word.replace(/^(["'])(.*)\1$/, "$2"),
        }))
      : item,
  );
  return words.length > 0 ? listValue(words) : ABSENT;
}

export function addedWords(addopts: ConfigValue): ShellWord[] {
  const text = textsOf(addopts);
  const isList = text.length > 1 && text.some((each) => /^-\w$/.test(each));
  if (isList) return text.map(plainWord);
  return (
    parseShell(`pytest ${text.join(" ").replace(/\s+/g, " ")}`).commands[0]?.words.slice(1) ?? []
  );
}
