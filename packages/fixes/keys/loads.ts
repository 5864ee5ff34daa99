// The statements by which a script loads other modules, and the names that they bind.
import { isComponent } from "#languages/javascript/components";
import { loadedSpecifier } from "#languages/javascript/references";
import { bindingOf, usesOf } from "#languages/javascript/scope";
import { closest, keyName, memberChain, nameOf, requiredBy } from "#languages/javascript/syntax";
import type { Identifier, Node, ScriptTree } from "#languages/javascript/tree";

export interface Load {
  kind: "import" | "require";
  specifier: string;
  statement: Node;
  /** Each with the export that it stands for; the path is empty for the whole module. */
  names: { identifier: Identifier; path: string[] }[];
  /** The last of its specifiers or properties, if more can follow it. */
  last?: Node;
}

/** A script's top-level imports and requires, without those of types. */
export function loadsOf(tree: ScriptTree): Load[] {
  return tree.memo(readLoads);
}

/** Whether a load survives compilation: TypeScript drops an import whose names are only types. */
export function isExecuted(tree: ScriptTree, { statement, names }: Load): boolean {
  if (!isTypeScript(tree.file) || statement.type === "VariableDeclaration") return true;
  if (statement.type === "ImportDeclaration" && statement.specifiers.length === 0) return true;
  const isJsxName = (name: string): boolean =>
    tree.nodes("JSXIdentifier").some((node) => node.name === name);
  return names.some(({ identifier }) => {
    const binding = bindingOf(tree, identifier);
    return (
      (binding && usesOf(tree, binding).some(isValueUse)) === true || isJsxName(identifier.name)
    );
  });
}

export function isTypeScript(file: string): boolean {
  return /\.[cm]?tsx?$/.test(file);
}

export function needsCompiling(file: string): boolean {
  return isTypeScript(file) || isComponent(file) || file.endsWith(".jsx");
}

function isValueUse(use: Identifier): boolean {
  const isType = (node: Node): node is Node =>
    /^TS(?:TypeReference|TypeQuery|ClassImplements|InterfaceHeritage)$/.test(node.type) ||
    ("exportKind" in node && node.exportKind === "type");
  return use.parent?.type !== "ImportSpecifier" && !closest(use, isType);
}

function readLoads(tree: ScriptTree): Load[] {
  return tree.program.body.flatMap((statement): Load[] => {
    if ("importKind" in statement && statement.importKind === "type") return [];
    switch (statement.type) {
      case "ImportDeclaration": {
        const names = statement.specifiers.flatMap((part) => {
          const identifier = part.local;
          if (part.type === "ImportNamespaceSpecifier") return { identifier, path: [] };
          if (part.type === "ImportDefaultSpecifier") return { identifier, path: ["default"] };
          return part.importKind === "type"
            ? []
            : { identifier, path: [nameOf(part.imported) ?? ""] };
        });
        const last = statement.specifiers.at(-1);
        const isOpen = last?.type !== "ImportNamespaceSpecifier";
        const specifier = statement.source.value;
        return [{ kind: "import", specifier, statement, names, last: isOpen ? last : undefined }];
      }
      case "TSImportEqualsDeclaration": {
        const specifier = requiredBy(statement);
        const names = [{ identifier: statement.id, path: [] }];
        return specifier === undefined ? [] : [{ kind: "require", specifier, statement, names }];
      }
      case "VariableDeclaration":
        return statement.declarations.flatMap(({ id, init }) =>
          init ? (requireOf(tree, statement, id, init) ?? []) : [],
        );
      default:
        return [];
    }
  });
}

function requireOf(tree: ScriptTree, statement: Node, id: Node, init: Node): Load | undefined {
  const { root, path } = memberChain(init);
  const specifier = root.type === "CallExpression" ? loadedSpecifier(tree, root) : undefined;
  if (specifier === undefined) return undefined;
  const load: Load = { kind: "require", specifier, statement, names: [] };
  if (id.type === "Identifier") load.names.push({ identifier: id, path });
  if (id.type !== "ObjectPattern") return load;
  for (const property of id.properties) {
    if (property.type !== "Property" || property.value.type !== "Identifier") continue;
    load.names.push({ identifier: property.value, path: [...path, keyName(property) ?? ""] });
  }
  const last = id.properties.at(-1);
  const isOpen = path.length === 0 && last?.type === "Property" && !id.typeAnnotation;
  return isOpen ? { ...load, last } : load;
}
