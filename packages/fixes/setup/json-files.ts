import type { ParseError } from "jsonc-parser";
import { RECOMMENDED, type RuleName } from "#config/rules";
import { endOf, memberAt, type Node } from "#config/tree";
import { applyEdits, insertion } from "#support/edits";
import { parseTree } from "#support/jsonc";
import { indentAt, lineBreakOf, startsLine } from "#support/layout";
import { PACKAGE_NAME } from "#support/product";
import { addMembers } from "../config/add.js";

/** oxlint gives a plugin only scripts, so the rules about other files are left to the command. */
const OXLINT_RULES: RuleName[] = [
  "no-retyped-env-key",
  "no-drifted-env-key",
  "no-host-env-gate",
  "guard-decorator-shape",
  "backend-parity",
];

export const OXLINT_SETTINGS = {
  jsPlugins: [PACKAGE_NAME],
  rules: Object.fromEntries(OXLINT_RULES.map((rule) => [`livegate/${rule}`, RECOMMENDED[rule]])),
};

/** An oxlint configuration with the plugin and its rules. Undefined if it cannot be extended. */
export function withOxlintPlugin(text: string): string | undefined {
  if (text.includes(PACKAGE_NAME)) return text;
  const root = objectIn(text);
  const plugins = memberAt(root, ["jsPlugins"])?.value;
  if (!root || (plugins && plugins.type !== "array") || !isObjectIfThere(root, "rules"))
    return undefined;

  const last = plugins?.children?.at(-1);
  const offset = last ? endOf(last) : (plugins?.offset ?? 0) + 1;
  const gap =
    last && startsLine(text, last.offset) ? lineBreakOf(text) + indentAt(text, last.offset) : " ";
  const result = applyEdits(
    text,
    plugins
      ? [insertion(offset, `${last ? `,${gap}` : ""}"${PACKAGE_NAME}"`)]
      : addMembers(text, [], [["jsPlugins", OXLINT_SETTINGS.jsPlugins]]),
  );
  const rules = Object.entries(OXLINT_SETTINGS.rules).filter(
    ([id]) => !memberAt(root, ["rules", id]),
  );
  return applyEdits(result, addMembers(result, ["rules"], rules));
}

/** A package.json with a script for the command, unless one runs it already. */
export function withCheckScript(text: string): string | undefined {
  const root = objectIn(text);
  if (!root || !isObjectIfThere(root, "scripts")) return undefined;
  const scripts = memberAt(root, ["scripts"])?.value;
  if (scripts && /\blivegate\b/.test(text.slice(scripts.offset, endOf(scripts)))) return text;
  return applyEdits(text, addMembers(text, ["scripts"], [["livegate", "livegate check"]]));
}

/** Has lint-staged, whose settings are at `path`, run a command for any file. Undefined if there are none. */
export function withLintStagedCommand(
  text: string,
  path: readonly string[],
  command: string,
): string | undefined {
  const root = objectIn(text);
  const table = path.length > 0 ? memberAt(root, path)?.value : root;
  // A pattern of its own leaves the project's commands as they are.
  const pattern = ["*", "**/*", "**"].find((each) => !memberAt(root, [...path, each]));
  if (table?.type !== "object" || pattern === undefined) return undefined;
  return applyEdits(text, addMembers(text, path, [[pattern, command]]));
}

export function listsDependency(manifest: string, name: string): boolean {
  const root = objectIn(manifest);
  return ["dependencies", "devDependencies"].some((table) => memberAt(root, [table, name]));
}

function objectIn(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors);
  return errors.length === 0 && root?.type === "object" ? root : undefined;
}

function isObjectIfThere(root: Node, name: string): boolean {
  return (memberAt(root, [name])?.value.type ?? "object") === "object";
}
