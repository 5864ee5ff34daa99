import { isKeyShaped, isVariableName } from "#sources/key-names";
import type { Offsets } from "#support/offsets";
import type { Collector } from "../collector.js";
import { noteDockerBuild } from "../deployment/builds.js";
import { imageFields } from "../deployment/image.js";
import type { Excerpt } from "../excerpt.js";
import {
  asAssignment,
  CI_EXPRESSION,
  parseShell,
  type ShellCommand,
  type ShellUse,
  type ShellWord,
} from "./commands.js";
import { buildArgumentsOf, containerRunOf } from "./docker.js";
import { programOf, withoutWrappers } from "./launch.js";
import { mentionIndirectNames, mentionLiterals } from "./mentions.js";
import { type ShellBinding, variablesOf } from "./variables.js";
import { keysWritten } from "./written.js";

const DECLARERS = /^(?:export|declare|typeset|local|readonly)$/;
/** These assign to the variables that their arguments name. */
const ASSIGNERS = /^(?:read|mapfile|readarray|getopts)$/;
const SHELLS = /^(?:ba|da|a|k|z)?sh$/;
const MAX_NESTED_SCRIPTS = 4;

export interface ShellFacts {
  /** The starts of the supply sites. */
  supplies: number[];
  /** The offset in the file of the first syntax error. */
  errorAt?: number;
}

/** Records what scripts read and supply. Several are taken as the lines of one. */
export function collectShell(out: Collector, ...scripts: Excerpt[]): ShellFacts {
  const reader = new ScriptReader(out, 0);
  for (const script of scripts) reader.add(script);
  return reader.finish();
}

interface Supply {
  key: string;
  excerpt: Excerpt;
  offset: number;
  group?: object;
  /** Receives the site's start. */
  into?: number[];
}

class ScriptReader {
  readonly #uses = new Map<ShellUse, { excerpt: Excerpt; offset: number }>();
  readonly #bindings: ShellBinding[] = [];
  readonly #supplies: Supply[] = [];
  readonly #afterwards: (() => void)[] = [];
  readonly #result: ShellFacts = { supplies: [] };
  /** Puts the positions of successive scripts in one order. */
  #base = 0;
  #exportsAll = false;

  constructor(
    readonly out: Collector,
    readonly depth: number,
  ) {}

  add(written: Excerpt): void {
    const script = written.rewrite(/\r\n?/g, () => "\n");
    const parsed = parseShell(script.value);
    for (const command of parsed.commands) this.#command(script, command);
    for (const use of parsed.uses) {
      if (use.isPrefix) this.out.family(`${use.name}*`);
      else
        this.#uses.set(
          { ...use, start: this.#base + use.start },
          { excerpt: script, offset: use.start },
        );
    }
    for (const { variable } of parsed.lists)
      if (variable) this.#bind({}, variable.value, variable, "own");
    mentionIndirectNames(this.out, script.value, parsed);
    if (parsed.errorAt !== undefined) {
      this.out.mentionWordsIn(script.value.slice(parsed.errorAt).replace(CI_EXPRESSION, ""));
      const [token = ""] = /^\S+/.exec(script.value.slice(parsed.errorAt)) ?? [];
      this.#result.errorAt ??= token ? script.locate(token, parsed.errorAt) : written.value.length;
    }
    this.#base += script.value.length + 1;
  }

  finish(): ShellFacts {
    const inherited = new Set<string>();
    for (const variable of variablesOf([...this.#uses.keys()], this.#bindings)) {
      const { name, uses, bindings } = variable;
      if (variable.inherited) inherited.add(name);
      const isExported = bindings.some(({ reach }) => reach === "exported");
      if (isExported || (variable.inherited && isKeyShaped(name))) {
        for (const use of uses) {
          const { excerpt, offset } = this.#uses.get(use) ?? {};
          if (excerpt) this.out.site("read", name, excerpt, offset);
        }
      } else if (
        uses.length > 0 &&
        (variable.inherited || (variable.showsThrough && isKeyShaped(name)))
      ) {
        // It may come from the environment, but is more often this or another script's variable.
        this.out.mention(name);
      }
    }
    for (const { key, excerpt, offset, group, into } of this.#supplies) {
      const start = this.out.supply(key, excerpt, offset, { group, passedOn: inherited.has(key) });
      this.#result.supplies.push(start);
      into?.push(start);
    }
    for (const step of this.#afterwards) step();
    return this.#result;
  }

  #command(script: Excerpt, command: ShellCommand): void {
    const { assignments, words } = withoutWrappers(command, script.value);
    const program = programOf(words[0]);
    const reach = command.words.length > 0 ? "child" : this.#exportsAll ? "exported" : "own";
    for (const assignment of assignments) {
      this.#bind(command, assignment.name, assignment, reach);
      this.out.mentionAccessesIn(assignment.value);
      if (reach === "own" || assignment.name === "IFS") continue;
      const { name: key, nameStart: offset } = assignment;
      this.#supplies.push({ key, excerpt: script, offset, group: command });
    }
    if (DECLARERS.test(program)) {
      this.#declaration(script, command, words);
      return;
    }
    const taken = new Set([
      ...this.#builtIn(script, command, words),
      ...this.#containerRun(script, command, words),
      ...this.#inlineScripts(script, command, words),
    ]);
    const printed = /^(?:echo|printf)$/.test(program) ? words.slice(1) : [];
    for (const word of [...words, ...command.inputs]) {
      if (taken.has(word)) continue;
      const isOutput = printed.includes(word) || command.inputs.includes(word);
      const rest = isOutput ? this.#output(script, command, word) : word.value;
      mentionLiterals(this.out, { ...word, value: rest });
    }
  }

  #declaration(script: Excerpt, command: ShellCommand, [name, ...rest]: ShellWord[]): void {
    const flags = rest.flatMap(({ value }) => (value.startsWith("-") ? value : [])).join("");
    if (/[fp]/.test(flags)) return;
    const exports = name?.value === "export" ? !flags.includes("n") : flags.includes("x");
    for (const word of rest) {
      const assignment = asAssignment(word, script.value);
      const key = assignment?.name ?? word.value;
      if (!isVariableName(key)) continue;
      // `export KEY` gives no value, so a use after it may still see the inherited one.
      const range = assignment ?? (exports ? { start: Infinity, end: Infinity } : word);
      this.#bind(command, key, range, exports ? "exported" : "own");
      if (exports) this.#supplyIn(script, word, key, command);
    }
  }

  /** Returns the words that it has dealt with, as the next two do. */
  #builtIn(script: Excerpt, command: ShellCommand, words: ShellWord[]): ShellWord[] {
    const [program = "", first = "", second] = words.map(({ value }) => value);
    const names = words.slice(1).filter(({ value }) => isVariableName(value));
    if (program === "unset") return names;
    if (program === "printenv") {
      for (const word of names) this.out.site("read", word.value, script.part(word));
      return names;
    }
    if (ASSIGNERS.test(program) || (program === "printf" && first === "-v")) {
      for (const word of names) this.#bind(command, word.value, word, "own");
      return names;
    }
    if (program !== "set" || !words[1]) return [];
    if (/^[-+]\w*a/.test(first) || second === "allexport") this.#exportsAll = first.startsWith("-");
    // `set KEY=value`, as package scripts for Windows have it.
    const assignment = asAssignment(words[1], script.value);
    if (assignment) this.#supplyIn(script, words[1], assignment.name);
    return assignment ? [words[1]] : [];
  }

  #containerRun(script: Excerpt, command: ShellCommand, words: ShellWord[]): ShellWord[] {
    noteDockerBuild(this.out, buildArgumentsOf(words));
    const run = containerRunOf(words);
    if (!run) return [];
    const supplies: number[] = [];
    for (const { key, word } of run.env) {
      this.#bind(command, key, word, "child");
      this.#supplyIn(script, word, key, command, supplies);
    }
    const references = run.envFiles.map((path) => ({ kind: "file" as const, path }));
    this.#afterwards.push(() => {
      this.out.receiver({ supplies, references, ...imageFields(run.image) });
    });
    return run.env.map(({ word }) => word);
  }

  /** `sh -c '...'`, `bash <<'EOF'`, and the quoted commands of `concurrently` and its like. */
  #inlineScripts(script: Excerpt, command: ShellCommand, words: ShellWord[]): ShellWord[] {
    if (this.depth >= MAX_NESTED_SCRIPTS) return [];
    const shell = words.findIndex((word) => SHELLS.test(programOf(word)));
    const flag = words.findIndex(({ value }, index) => index > shell && /^-[a-z]*c$/.test(value));
    const isRunner = command.words.some(({ value }) =>
      /^(?:concurrently|cross-env-shell|start-server-and-test|nodemon)$/.test(value),
    );
    let inline = isRunner ? words.filter(({ value }) => value.includes(" ")) : [];
    if (shell >= 0) inline = flag < 0 ? command.inputs : words.slice(flag + 1, flag + 2);
    for (const word of inline) {
      const reader = new ScriptReader(this.out, this.depth + 1);
      reader.add(script.part(word));
      if (!word.fixed) {
        // The outer shell expands all but the escaped ones, and knows which are its own.
        reader.#uses.clear();
        const escaped = script.value.slice(word.start, word.end).match(/(?<=\\\$\{?)\w+/g) ?? [];
        for (const name of escaped) this.out.mention(name);
      }
      this.#result.supplies.push(...reader.finish().supplies);
    }
    return inline;
  }

  /** Takes the keys in text that goes to a file, and returns the text without them. */
  #output(script: Excerpt, command: ShellCommand, word: ShellWord): string {
    const excerpt = script.part(word);
    const isVerbatim = word.value.length === word.end - word.start;
    let rest = "";
    let from = 0;
    for (const { key, start, end } of keysWritten(word.value, command.outputs)) {
      const range = isVerbatim ? { start: word.start + start, end: word.start + end } : word;
      this.#bind(command, key, range, "child");
      this.#supplies.push({ key, excerpt, offset: start, group: word });
      rest += word.value.slice(from, start);
      from = end;
    }
    return rest + word.value.slice(from);
  }

  #supplyIn(script: Excerpt, word: ShellWord, key: string, group?: object, into?: number[]): void {
    const written = script.value.slice(word.start, word.end);
    const option = /^["']?(?:--env=|-[dit]*e)/.exec(written)?.[0] ?? "";
    const offset = word.start + Math.max(0, written.indexOf(key, option.length));
    this.#supplies.push({ key, excerpt: script, offset, group, into });
  }

  #bind(
    { holdsUntil, inFunction }: Pick<ShellBinding, "holdsUntil" | "inFunction">,
    name: string,
    range: Offsets,
    reach: ShellBinding["reach"],
  ): void {
    const [start, end] = [this.#base + range.start, this.#base + range.end];
    this.#bindings.push({
      name,
      start,
      end,
      reach,
      inFunction,
      holdsUntil: holdsUntil && this.#base + holdsUntil,
    });
  }
}
