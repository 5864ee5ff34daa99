// The rules and variables of a Makefile. Both sides of a conditional are read.
import type { Offsets } from "#support/offsets";

/** A line of a recipe, with its continuations. */
export interface RecipeLine extends Offsets {
  text: string;
}

/** The range is that of its targets. */
export interface MakeRule extends Offsets {
  targets: string;
  prerequisites: string;
  recipe: RecipeLine[];
}

export interface MakeVariable {
  name: string;
  operator: string;
  /** Undefined if it depends on a condition, a target or a command. */
  value: string | undefined;
}

export interface Makefile {
  rules: MakeRule[];
  variables: MakeVariable[];
  includes: string[];
}

const LINE = /(?:\\\r?\n|[^\r\n])+/g;
const ASSIGNMENT = /^(?:(?:export|override)\s+)*([^\s:#=?+!]+)\s*(:{0,3}=|[?+!]=)\s*(.*)$/;
const RULE = /^((?:\$\([^)]*\)|[^:=#])+?)\s*&?::?(?!=)\s*([^;]*)/;

export function parseMakefile(text: string): Makefile {
  const made: Makefile = { rules: [], variables: [], includes: [] };
  let rule: MakeRule | undefined;
  let [depth, isDefining] = [0, false];
  for (const { 0: raw, index: start } of text.matchAll(LINE)) {
    const line = raw
      .replace(/\s*\\\r?\n\s*/g, " ")
      .replace(/(?<!\\)#.*/, "")
      .trim();
    const defined = /^define\s+([^\s=]+)/.exec(line)?.[1];
    const [, name, operator = "", value = ""] = ASSIGNMENT.exec(line) ?? [];
    if (isDefining) isDefining = line !== "endef";
    else if (rule && raw.startsWith("\t"))
      rule.recipe.push({ text: raw.slice(1), start: start + 1, end: start + raw.length });
    else if (/^ifn?(?:eq|def)\b/.test(line)) depth++;
    else if (/^(?:else|endif)\b/.test(line)) depth -= Number(line.startsWith("endif"));
    else if (defined !== undefined) {
      made.variables.push({ name: defined, operator: "=", value: undefined });
      isDefining = true;
    } else if (name !== undefined) {
      made.variables.push({
        name,
        operator,
        value: depth > 0 || operator === "!=" ? undefined : value,
      });
      rule = undefined;
    } else if (/^[-s]?include\s/.test(line)) made.includes.push(line.replace(/^\S+\s+/, ""));
    else if (line !== "") rule = addRule(made, line, raw, start);
  }
  return made;
}

function addRule(made: Makefile, line: string, raw: string, start: number): MakeRule | undefined {
  const [whole, targets, prerequisites = ""] = RULE.exec(line) ?? [];
  if (whole === undefined || targets === undefined) return undefined;
  const own = ASSIGNMENT.exec(prerequisites)?.[1];
  if (own !== undefined) {
    made.variables.push({ name: own, operator: "=", value: undefined });
    return undefined;
  }
  const at = line.length > whole.length ? raw.indexOf(";") + 1 : undefined;
  const recipe =
    at === undefined ? [] : [{ text: raw.slice(at), start: start + at, end: start + raw.length }];
  const rule = { targets, prerequisites, recipe, start, end: start + targets.length };
  made.rules.push(rule);
  return rule;
}

/** Fills in `$(NAME)`. What `valueOf` does not know, and a function's result, become `$_`, which is computed. */
export function expandMake(text: string, valueOf: (name: string) => string | undefined): string {
  let result = "";
  for (let at = 0; at < text.length; at++) {
    const open = text.charAt(at + 1);
    if (text[at] !== "$") result += text.charAt(at);
    else if (open === "(" || open === "{") {
      const end = closing(text, at + 1);
      const name = text.slice(at + 2, end);
      result += (/^[\w.-]+$/.test(name) ? valueOf(name) : undefined) ?? "${_}";
      at = end;
    } else {
      result += open === "$" ? "$" : (valueOf(open) ?? "${_}");
      at++;
    }
  }
  return result;
}

function closing(text: string, start: number): number {
  const [open, close] = text[start] === "(" ? "()" : "{}";
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    depth += Number(text[at] === open) - Number(text[at] === close);
    if (depth === 0) return at;
  }
  return text.length;
}
