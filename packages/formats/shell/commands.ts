import type * as Unbash from "unbash";
import type { Place } from "#sources/facts";
import { lazyModule } from "#support/lazy";
import { memoizeByText } from "#support/memoize";
import type { Offsets } from "#support/offsets";
import { Unreadable } from "../unreadable.js";

const unbash = lazyModule<typeof Unbash>("unbash");

export interface ShellWord extends Offsets {
  /** Without quotes; expansions stay as they are written. */
  value: string;
  /** Whether it holds no expansion, so that `value` is what the command gets. */
  fixed: boolean;
  /** It has a `*`, `?`, `[` or `{` outside quotes, which the shell may expand. */
  isGlob?: true;
  /** The command that wrote it, if that hands it on to another script. */
  from?: Place;
}

/** `NAME=value`. The range is the whole word's. */
export interface ShellAssignment extends ShellWord {
  name: string;
  nameStart: number;
}

/** Where in a script's structure something stands. */
export interface ShellContext {
  /** Under an `if`, `case`, loop or `||`, or in a function: it may not run. */
  conditional: boolean;
  /** The end of the innermost branch or body. What is assigned here holds at least until then. */
  holdsUntil?: number;
  /** The start of the enclosing function. */
  inFunction?: number;
  /** The files that standard output is written to, by a redirection or `tee`. */
  outputs: readonly string[];
}

export interface ShellCommand extends ShellContext {
  /** Those before the command's name. With no `words`, they set the shell's own variables. */
  assignments: ShellAssignment[];
  /** The command's name and its arguments. */
  words: ShellWord[];
  /** Here-documents and here-strings. */
  inputs: ShellWord[];
  trail: Trail;
}

/** A node of the script's syntax, and the way up from it. */
export interface Trail {
  node: Unbash.SyntaxNode;
  outer?: Trail;
}

/** `$NAME` in any of its forms, or a name in arithmetic. */
export interface ShellUse extends ShellContext {
  name: string;
  start: number;
  /** `${!NAME*}`: every variable that starts so. */
  isPrefix?: true;
}

export interface ShellScript {
  /** Every simple command, those in substitutions and functions too, in source order. */
  commands: ShellCommand[];
  uses: ShellUse[];
  /** `for NAME in WORDS`, and the words of arrays. */
  lists: { variable?: ShellWord; words: ShellWord[] }[];
  /** Where the first syntax error is. The rest is then what could be recovered. */
  errorAt?: number;
}

const MAX_DEPTH = 1000;
/** A tree is many times the size of its text, and each keystroke in a script makes another. */
const KEPT_CHARACTERS = 300_000;
const NAME = /^[A-Za-z_]\w*$/;
export const CI_EXPRESSION = /\$\{\{[^]{0,2000}?\}\}/g;
const BRANCHES = new Set(["If", "Case", "While", "For", "ArithmeticFor", "Select", "Function"]);

/**
 * Parses Bash or POSIX shell with `\n` line ends. A GitHub `${{ expression }}` is taken as an
 * expansion. Throws `Unreadable` only for nesting beyond reason.
 */
export const parseShell = memoizeByText((text): ShellScript => {
  const walker = new Walker(text);
  // Of the same length, and free of anything that the shell would interpret.
  const masked = text.replace(CI_EXPRESSION, (expression) => "\uE000".repeat(expression.length));
  const tree = unbash().parse(masked);
  walker.visit({ node: tree }, { conditional: false, outputs: [] }, 0);
  return { ...walker.script, errorAt: tree.errors?.[0]?.pos };
}, KEPT_CHARACTERS);

/** A word that no script spells, for a command that is put together here. */
export function plainWord(value: string): ShellWord {
  return { value, fixed: true, start: 0, end: 0 };
}

/** Reads a word such as the `A=1` of `env A=1` or `export "A=1"`. */
export function asAssignment(word: ShellWord, text: string): ShellAssignment | undefined {
  const [prefix, name] = /^([A-Za-z_]\w*)\+?=/.exec(word.value) ?? [];
  if (prefix === undefined || name === undefined) return undefined;
  const nameStart = word.start + Math.max(0, text.slice(word.start, word.end).indexOf(name));
  return { ...word, name, nameStart, value: word.value.slice(prefix.length) };
}

class Walker {
  readonly script: ShellScript = { commands: [], uses: [], lists: [] };

  constructor(readonly text: string) {}

  visit(trail: Trail, outer: ShellContext, depth: number): void {
    const { node } = trail;
    if (depth > MAX_DEPTH) throw new Unreadable("its shell code is nested too deeply");
    // Inside escaped backticks, positions refer to another text.
    if (node.type === "Script" && node.source !== undefined) return;
    const context = this.#enter(node, outer);
    this.#record(trail, context);
    unbash().forEachChild(node, (child) => {
      this.visit({ node: child, outer: trail }, context, depth + 1);
    });
  }

  #enter(node: Unbash.SyntaxNode, outer: ShellContext): ShellContext {
    if (node.type === "Function") return { conditional: true, inFunction: node.pos, outputs: [] };
    if (BRANCHES.has(node.type) || (node.type === "AndOr" && node.operators.includes("||"))) {
      return { ...outer, conditional: true, holdsUntil: node.end };
    }
    if (node.type === "CompoundList" && outer.conditional)
      return { ...outer, holdsUntil: node.end };
    if (node.type === "CommandExpansion") return { ...outer, outputs: [] };
    const outputs = outputsOf(node);
    return outputs.length > 0 ? { ...outer, outputs } : outer;
  }

  #record(trail: Trail, context: ShellContext): void {
    const { node } = trail;
    const use = (name: string, start: number, more?: { isPrefix: true }): void => {
      if (NAME.test(name)) this.script.uses.push({ ...context, name, start, ...more });
    };
    if (node.type === "Command")
      this.script.commands.push({ ...this.#command(node, context), trail });
    else if (node.type === "SimpleExpansion") use(node.text.slice(1), node.pos + 1);
    else if (node.type === "ParameterExpansion") {
      const isPrefix = node.operation?.type === "Names";
      use(node.parameter, node.parameterPos, isPrefix ? { isPrefix } : undefined);
    } else if (node.type === "ArithmeticWord" && !node.parts) {
      const sigil = Number(node.value.startsWith("$"));
      use(node.value.slice(sigil), node.pos + sigil);
    } else if (node.type === "TestUnary" && node.operator === "-v") {
      use(node.operand.text, node.operand.pos);
    } else if (node.type === "For" || node.type === "Select") {
      const words = (node.wordlist ?? []).map((word) => this.#word(word));
      this.script.lists.push({ variable: this.#word(node.name), words });
    } else if (node.type === "ArrayValue") {
      this.script.lists.push({ words: node.elements.map((word) => this.#word(word)) });
    }
  }

  #command(node: Unbash.Command, context: ShellContext): Omit<ShellCommand, "trail"> {
    const assignments = node.prefix.flatMap((item) =>
      item.type === "Assignment" ? (asAssignment(this.#word(item), this.text) ?? []) : [],
    );
    const words = (node.name ? [node.name, ...node.args] : []).map((word) => this.#word(word));
    const inputs = node.redirects.flatMap((redirect): ShellWord[] => {
      if (redirect.type === "HereString")
        return redirect.target ? [this.#word(redirect.target)] : [];
      if (redirect.type !== "HereDoc") return [];
      const { pos: start, end, parts } = redirect.body;
      return [{ value: this.text.slice(start, end), fixed: isFixed(parts), start, end }];
    });
    return { ...context, assignments, words, inputs };
  }

  #word(node: Unbash.Word | Unbash.Assignment): ShellWord {
    const { pos: start, end } = node;
    if (node.type === "Assignment") {
      const inner = node.value.type === "Word" ? this.#word(node.value) : undefined;
      return {
        value: `${node.name}=${inner?.value ?? ""}`,
        fixed: inner?.fixed ?? false,
        start,
        end,
      };
    }
    if (!node.value.includes("\uE000")) {
      const isGlob = node.parts?.some(({ type }) => /Glob|Brace/.test(type));
      return {
        value: node.value,
        fixed: isFixed(node.parts),
        start,
        end,
        ...(isGlob && { isGlob }),
      };
    }
    const expressions = this.text.slice(start, end).match(CI_EXPRESSION) ?? [];
    let value = node.value;
    for (const expression of expressions) {
      value = value.replace("\uE000".repeat(expression.length), () => expression);
    }
    return { value, fixed: false, start, end };
  }
}

function isFixed(parts: readonly Unbash.WordPart[] = []): boolean {
  return parts.every((part) =>
    part.type === "DoubleQuoted" ? isFixed(part.parts) : !/Expansion|Substitution/.test(part.type),
  );
}

function outputsOf(node: Unbash.SyntaxNode): string[] {
  if (node.type === "Pipeline") return teeTargets(node.commands.at(-1));
  if (node.type !== "Command" && node.type !== "Redirected") return [];
  const redirected = node.redirects.flatMap((redirect) =>
    redirect.type === "Redirect" && /^&?>[>|]?$/.test(redirect.operator) && redirect.target
      ? [redirect.target.value]
      : [],
  );
  return [...teeTargets(node), ...redirected];
}

function teeTargets(node: Unbash.SyntaxNode | undefined): string[] {
  const words =
    node?.type === "Command" ? [node.name, ...node.args].map((word) => word?.text ?? "") : [];
  const tee = words.indexOf("tee");
  return tee < 0 ? [] : words.slice(tee + 1).map((word) => word.replace(/["']/g, ""));
}
