// The fix for a key whose constant is private. It edits two files, so only an editor can offer it.
import type { RetypedFinding } from "#checks/keys/retyped";
import { isComponent } from "#languages/javascript/components";
import { moduleExports } from "#languages/javascript/references";
import { lookUp } from "#languages/javascript/scope";
import { unwrap } from "#languages/javascript/syntax";
import type { ScriptTree } from "#languages/javascript/tree";
import type { Constant } from "#model/keys/keys";
import { isOpenToPaths, publicSpecifiers } from "#model/modules/routes";
import { importsBetween } from "#model/modules/unit-imports";
import type { Registry } from "#model/registry";
import { reachedFrom } from "#support/collections";
import { type Edit, insertion } from "#support/edits";
import { packageOf } from "#tools/npm/packages";
import { carryOut } from "./carry-out.js";
import { systemOf } from "./module-system.js";
import { appendNames, styleOf } from "./placement.js";
import { plannerFor } from "./plan.js";
import { specifierFor } from "./specifiers.js";

/** The edits of each file that export a `notExported` finding's constant and import it. */
export function exportAndImport(
  registry: Registry,
  file: string,
  finding: RetypedFinding,
): Map<string, Edit[]> | undefined {
  const { constant } = finding;
  const planner = finding.messageId === "notExported" ? plannerFor(registry, file) : undefined;
  const use = planner?.useAt(finding);
  const home = isComponent(constant.file) ? undefined : registry.tree(constant.file);
  if (!planner || !use || !home) return undefined;
  const path = constant.name.split(".");
  const exported = exportEdits(registry, home, path[0] ?? "", file);
  const specifier = specifierOf(registry, planner.tree, constant);
  if (!exported || specifier === undefined) return undefined;
  const plan = planner.along({ specifier, module: constant.file, path }, use);
  return new Map([
    [constant.file, exported],
    [file, carryOut(planner.tree, [plan])],
  ]);
}

function specifierOf(registry: Registry, tree: ScriptTree, constant: Constant): string | undefined {
  const { file } = tree;
  if (isOpenToPaths(registry, file, constant))
    return specifierFor(registry, file, constant, systemOf(registry, tree, constant.file));
  const home = packageOf(registry, constant.file);
  const specifiers =
    home && home !== packageOf(registry, file)
      ? publicSpecifiers(registry, home, constant)
      : importsBetween(registry, file, constant.file).map(({ specifier }) => specifier);
  return specifiers.find((specifier) => {
    const entry = registry.resolve(file, specifier);
    return entry !== undefined && exportsAllOf(registry, entry, constant.file);
  });
}

function exportsAllOf(registry: Registry, entry: string, module: string): boolean {
  const starsOf = (file: string): string[] =>
    (registry.facts(file).script?.stars ?? []).flatMap(
      (star) => registry.resolve(file, star) ?? [],
    );
  return reachedFrom([entry], starsOf).has(module);
}

function exportEdits(
  registry: Registry,
  tree: ScriptTree,
  name: string,
  importer: string,
): Edit[] | undefined {
  const declaration = lookUp(tree, name, tree.program)?.declaration;
  const exports = registry.facts(tree.file).script?.exports ?? [];
  if (!declaration || exports.some((link) => link.name === name)) return undefined;
  const statement = declaration.type === "VariableDeclarator" ? declaration.parent : declaration;
  const { newline, semicolon, padding } = tree.memo(styleOf);
  const appended = (line: string): Edit[] => [
    insertion(
      tree.text.length,
      (tree.text.endsWith("\n") ? "" : newline) + line + semicolon + newline,
    ),
  ];
  const system = systemOf(registry, tree, importer);
  if (system === "importEquals") return undefined;
  if (system === "import") {
    const isAlone =
      statement?.type !== "VariableDeclaration" || statement.declarations.length === 1;
    return isAlone && statement?.parent === tree.program
      ? [insertion(statement.start, "export ")]
      : appended(`export {${padding}${name}${padding}}`);
  }
  const whole = moduleExports(tree);
  const object = whole && unwrap(whole.right);
  const last = object?.type === "ObjectExpression" ? object.properties.at(-1) : undefined;
  if (last && last.start > declaration.start) return appendNames(tree, last, [name]);
  return appended(`${whole ? "module." : ""}exports.${name} = ${name}`);
}
