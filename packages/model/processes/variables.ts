// A shell's own variables, where they spell out a folder or an option.
import type { ShellAssignment, ShellWord } from "#formats/shell/commands";
import { SCRIPT_FOLDER } from "./script.js";
import type { Variables } from "./types.js";

const USE = /\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})/g;
const OWN_FOLDER = /\$\(dirname (?:-- )?"?\$(?:0|\{0\}|\{BASH_SOURCE(?:\[0\])?\})"?\)/;
const ABSOLUTE_OF =
  /^\$\((?:cd (?:-P |-- )*(\S+)(?: &?>\s*\S+(?: 2>&1)?)? && pwd(?: -P)?|realpath (\S+))\)/;
const MAX_LENGTH = 1000;

export function withAssignments(
  variables: Variables,
  assignments: readonly ShellAssignment[],
  maybe: boolean,
): Variables {
  const next = new Map(variables);
  for (const { name, value, fixed } of assignments) {
    const path = spelledOut(next, value)
      .replace(OWN_FOLDER, () => SCRIPT_FOLDER)
      .replace(ABSOLUTE_OF, (_, folder?: string, file?: string) =>
        (folder ?? file ?? "").replaceAll('"', ""),
      );
    // A folder that is relative to where the shell stood means another after a `cd`.
    const isMoved = ABSOLUTE_OF.test(value.replace(OWN_FOLDER, "x")) && !path.startsWith("$");
    const known = isMoved || (!fixed && value === "") || path.length > MAX_LENGTH ? "$_" : path;
    next.set(name, maybe ? [...new Set([...(next.get(name) ?? [""]), known])] : [known]);
  }
  return next;
}

/** The words that a command gets. A variable that only ever holds options is taken to be empty. */
export function withVariables(variables: Variables, word: ShellWord, text: string): ShellWord[] {
  if (word.fixed || variables.size === 0) return [word];
  const [, whole] = /^\$\{?(\w+)\}?$/.exec(word.value) ?? [];
  const values = variables.get(whole ?? "") ?? [];
  if (values.length > 1 && values.every((each) => /^\s*(?:-|$)/.test(each))) return [];
  const value = spelledOut(variables, word.value);
  if (value === word.value) return [word];
  const isQuoted = text.slice(word.start, word.end).includes('"') || /\$[({]/.test(value);
  return (isQuoted ? [value] : value.split(/\s+/).filter(Boolean)).map((part) => ({
    ...word,
    value: part,
    fixed: !/[$`]/.test(part),
  }));
}

function spelledOut(variables: Variables, text: string): string {
  return text.replace(USE, (use, bare?: string, braced?: string) => {
    const [only, another] = variables.get(bare ?? braced ?? "") ?? [];
    // Of what is computed, only a path from a known folder says more than the variable's name.
    const isKnown =
      only !== undefined &&
      another === undefined &&
      !/[$`]/.test(only.replace(/^\$(?:0|GITHUB_WORKSPACE)\b/, ""));
    return isKnown ? only : use;
  });
}
