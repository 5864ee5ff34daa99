// A test runner's arguments, as it gets them from the shell.
import type { ShellWord } from "#formats/shell/commands";
import {
  ABSENT,
  type ConfigValue,
  listValue,
  NOT_KNOWN,
  textValue,
} from "#languages/facts/config-values";
import type { Place } from "#sources/facts";
import { globMatcher } from "#support/globs";
import { fileIn, isWithin } from "#support/paths";
import type { ConfigReader } from "../config-files.js";
import { isSpelt } from "../options.js";
import type { Repository } from "../repository.js";
import { absolutePath, globsFrom, relativePath } from "./stages.js";
import type { Selector } from "./verdicts.js";

/** Each matches option names in lower case and without dashes. A one-letter name keeps its case. */
export interface Grammar {
  /** These take the next word. */
  valued: RegExp;
  /** These take every word up to the next option. */
  greedy?: RegExp;
  /** What follows `--` is not read. */
  stopsAtDashes?: true;
}

/** What decides which files a run takes. */
export interface RunContext {
  repository: Repository;
  configs: ConfigReader;
  cwd: string;
  /** Of the command. */
  place: Place;
  /** The shell's `**` crosses folders. */
  globstar?: boolean;
  resolve: (written: string) => string | undefined;
}

export class RunnerLine {
  /** The words that are neither options nor their values. */
  readonly operands: ShellWord[] = [];
  readonly #options: { name: string; word?: ShellWord }[] = [];

  constructor(words: readonly ShellWord[], { valued, greedy, stopsAtDashes }: Grammar) {
    let taker: string | undefined;
    for (const word of words) {
      if (word.value === "--" && stopsAtDashes) break;
      const [, written, inline] = /^--?([a-zA-Z][^=]*)(?:=([^]*))?$/.exec(word.value) ?? [];
      if (written === undefined) {
        if (taker !== undefined) this.#options.push({ name: taker, word });
        else if (!/^(?:--|true|false|)$/.test(word.value)) this.operands.push(word);
        if (!greedy?.test(taker ?? "")) taker = undefined;
        continue;
      }
      const name = written.length === 1 ? written : written.replaceAll("-", "").toLowerCase();
      this.#options.push({
        name,
        word: inline === undefined ? undefined : { ...word, value: inline },
      });
      const takesMore = greedy?.test(name) === true || (inline === undefined && valued.test(name));
      taker = takesMore ? name : undefined;
    }
  }

  has(...names: string[]): boolean {
    return this.#options.some(({ name, word }) => names.includes(name) && word?.value !== "false");
  }

  words(...names: string[]): ShellWord[] {
    return this.#options.flatMap(({ name, word }) => (word && names.includes(name) ? word : []));
  }

  /** An option's values as a setting, which is absent if it is not given. */
  list(place: Place, ...names: string[]): ConfigValue {
    return settingOfWords(this.words(...names), place);
  }

  /** The last value of an option that names a file or a folder, as an absolute path. */
  path({ resolve, place }: RunContext, ...names: string[]): ConfigValue {
    const word = this.words(...names).at(-1);
    const found = word && resolve(word.value);
    if (!word) return ABSENT;
    return found === undefined ? NOT_KNOWN : textValue(absolutePath(found), place);
  }
}

function settingOfWords(words: readonly ShellWord[], place: Place): ConfigValue {
  const values = words.map((word) => (isSpelt(word) ? textValue(word.value, place) : NOT_KNOWN));
  return values.length > 0 ? listValue(values) : ABSENT;
}

/**
 * Builds a selection from the operands as the shell hands them on: it puts the files that an
 * unquoted glob matches in its place, and in `sh` a `**` is only a `*`.
 */
export function afterShell(
  context: RunContext,
  operands: readonly ShellWord[],
  select: (operands: ConfigValue) => Selector,
): Selector {
  const { place, cwd } = context;
  const expanded = operands.map((word) => expansionOf(context, word));
  const real = select(settingOfWords(expanded.flat(), place));
  const by = { text: operands.map(({ value }) => value).join(" "), place };
  const cut = operands
    .filter((word, index) => word.value.includes("**") && expanded[index]?.[0] !== word)
    .map(({ value }) => ({ value, test: globsFrom(cwd)({ kind: "text", text: value }) }));
  return (file) => {
    const verdict = real(file);
    if (verdict.is !== "missed" || verdict.cause !== "arguments") return verdict;
    const glob = cut.find(({ test }) => test?.(file))?.value;
    return glob === undefined
      ? { ...verdict, by }
      : { is: "missed", cause: "shellGlob", by: { text: glob, place } };
  };
}

function expansionOf({ repository, cwd, globstar }: RunContext, word: ShellWord): ShellWord[] {
  // Whether braces are expanded depends on which shell `sh` is, and the runner then reads them itself.
  if (!word.isGlob || !word.fixed || /^\.\.|^\/|[({]/.test(word.value)) return [word];
  const glob = word.value.replace(/^\.\/|\/$/g, "");
  const matches = globMatcher(globstar ? glob : glob.replace(/\*{2,}/g, "*"));
  const depth = glob.includes("**") && globstar ? Infinity : glob.split("/").length;
  const paths = repository.files
    .filter((file) => isWithin(cwd, file))
    .map((file) => relativePath(cwd, file).split("/").slice(0, depth).join("/"));
  const isFile = (path: string): boolean => repository.has(fileIn(cwd, path));
  const found = [...new Set(paths)].filter(
    (path) => matches(path) && !(word.value.endsWith("/") && isFile(path)),
  );
  return found.length > 0 ? found.map((value) => ({ ...word, value })) : [word];
}
