import { isComponent } from "#languages/javascript/components";
import { isGlobal, isVariable } from "#languages/javascript/scope";
import type { ScriptTree } from "#languages/javascript/tree";
import type { Registry } from "#model/registry";
import { folderOf } from "#support/paths";
import { jsonAt } from "#tools/json-files";
import { nearestFile } from "#tools/nearest-file";
import { tsconfigFor } from "#tools/typescript/tsconfig";
import { isTypeScript } from "./loads.js";

/** `import { A } from`, `const { A } = require()`, or TypeScript's `import a = require()`. */
export type System = "import" | "require" | "importEquals";

/** What a file's extension or its package says that it is, if either does. */
export function declaredType(registry: Registry, file: string): "module" | "commonjs" | undefined {
  if (/\.m[jt]s$/.test(file)) return "module";
  if (/\.c[jt]s$/.test(file)) return "commonjs";
  const manifest = nearestFile(registry, folderOf(file), "package.json");
  const type = manifest === undefined ? undefined : jsonAt(registry, manifest)?.type;
  return type === "module" || type === "commonjs" ? type : undefined;
}

/** The `module` and `moduleResolution` that a file is compiled with. */
export function moduleKindOf(registry: Registry, file: string): string {
  const { module = "", moduleResolution = "" } = tsconfigFor(registry, file) ?? {};
  return `${module} ${moduleResolution}`.trim();
}

/** How a file loads modules, or would if it loads none yet. */
export function systemOf(registry: Registry, tree: ScriptTree, module: string): System {
  const written = tree.memo(writtenSystem);
  if (written) return written;
  const { file } = tree;
  if (file.endsWith(".cts")) return "importEquals";
  if (isTypeScript(file) || isComponent(file)) return "import";
  const type = declaredType(registry, file);
  if (type) return type === "module" ? "import" : "require";
  // Where nothing says, a file is taken to be what the module beside it is.
  const isPlainEsm = !registry.facts(module).script?.commonJs && !declaredType(registry, module);
  return isPlainEsm ? "import" : "require";
}

function writtenSystem(tree: ScriptTree): System | undefined {
  const types = new Set<string>(tree.program.body.map(({ type }) => type));
  if (types.has("ImportDeclaration")) return "import";
  if (types.has("TSImportEqualsDeclaration") || types.has("TSExportAssignment"))
    return "importEquals";
  if ([...types].some((type) => type.startsWith("Export"))) return "import";
  if (tree.nodes("MetaProperty").some(({ meta }) => meta.name === "import")) return "import";
  if (isComponent(tree.file) || /\.m[jt]s$/.test(tree.file)) return "import";
  return usesGlobal(tree, ["require", "module", "exports", "__dirname"]) ? "require" : undefined;
}

/** Whether a file shares its top level with other files, which an import would end. */
export function isClassicScript(tree: ScriptTree): boolean {
  const written = tree.memo(writtenSystem);
  // One that asks `typeof module` also runs where there is no `require`.
  const isProbed = (name: string): boolean =>
    tree
      .identifiers(name)
      .some(({ parent }) => parent?.type === "UnaryExpression" && parent.operator === "typeof");
  if (written) return written === "require" && ["module", "exports"].some(isProbed);
  if (isTypeScript(tree.file)) {
    return tree.program.body.some(
      (node) =>
        node.type === "TSInterfaceDeclaration" ||
        node.type === "TSModuleDeclaration" ||
        ("declare" in node && node.declare === true),
    );
  }
  return (
    /(?:^|\/)(?:public|static|assets)\//.test(tree.file) ||
    usesGlobal(tree, ["window", "document", "self", "importScripts", "chrome"])
  );
}

function usesGlobal(tree: ScriptTree, names: readonly string[]): boolean {
  return names.some((name) =>
    tree.identifiers(name).some((node) => isVariable(node) && isGlobal(tree, node, name)),
  );
}
