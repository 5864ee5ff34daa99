import type { FixedText, Import, Link, ModuleFacts } from "../facts/script.js";
import { fixedTextOf } from "./fixed-text.js";
import {
  commonJsExport,
  declaredPath,
  isModuleLevel,
  loadedSpecifier,
  moduleExports,
  referenceOf,
} from "./references.js";
import { runsOnLoad } from "./startup.js";
import {
  calleeName,
  closest,
  dottedName,
  isFunction,
  keyName,
  memberChain,
  nameOf,
  requiredBy,
  stringOf,
  unwrap,
} from "./syntax.js";
import type { Node, NodeOf, ScriptTree } from "./tree.js";

const IN_TYPE =
  /^Import|^TS(?:TypeReference|TypeQuery|QualifiedName|InterfaceHeritage|ClassImplements|PropertySignature)$/;

/** What a module imports and exports, in ES or CommonJS form. */
export function readModule(tree: ScriptTree): ModuleFacts {
  const facts: ModuleFacts = {
    imports: importsOf(tree),
    exports: [],
    stars: [],
    aliases: aliasesOf(tree),
  };
  for (const statement of tree.program.body) {
    if (statement.type === "ExportNamedDeclaration") {
      facts.exports.push(...namedExports(tree, statement));
    } else if (statement.type === "ExportDefaultDeclaration") {
      facts.exports.push(exportOf(tree, "default", statement.declaration));
    } else if (statement.type === "TSExportAssignment") {
      facts.exports.push(exportOf(tree, "default", statement.expression));
      facts.commonJs = true;
    } else if (statement.type === "ExportAllDeclaration") {
      const from = statement.source.value;
      const name = statement.exported && nameOf(statement.exported);
      if (name) facts.exports.push({ name, to: { from, path: [] } });
      else facts.stars.push(from);
    }
  }
  for (const assignment of lastingAssignments(tree)) {
    addCommonJsExports(tree, assignment, facts);
  }
  return facts;
}

function importsOf(tree: ScriptTree): Import[] {
  const imports: Import[] = [];
  for (const statement of tree.program.body) {
    if (statement.type === "TSImportEqualsDeclaration") {
      const specifier = requiredBy(statement);
      if (specifier !== undefined) imports.push({ specifier });
    } else if ("source" in statement && statement.source) {
      const parts = "specifiers" in statement ? (statement.specifiers as Node[]) : [];
      const typeOnly = isTypeOnly(statement) || (parts.length > 0 && parts.every(isTypeOnly));
      const isUnsure = !typeOnly && isErased(tree, statement);
      const specifier = statement.source.value;
      const isBare = statement.type === "ImportDeclaration" && parts.length === 0;
      imports.push({
        specifier,
        ...(typeOnly && { typeOnly }),
        ...(isBare && { isBare }),
        ...(isUnsure && { isUnsure }),
      });
    }
  }
  for (const node of [...tree.nodes("ImportExpression"), ...tree.nodes("CallExpression")]) {
    const specifier = loadedSpecifier(tree, node);
    if (specifier === undefined) continue;
    const deferred = node.type === "ImportExpression" || closest(node, isFunction) !== undefined;
    const isUnsure = !runsOnLoad(tree, node);
    const isBare = node.parent?.type === "ExpressionStatement";
    imports.push({
      specifier,
      ...(deferred && { deferred }),
      ...(isBare && { isBare }),
      ...(isUnsure && { isUnsure }),
    });
  }
  return imports;
}

/** TypeScript drops an import whose names are used only in types, unless it is told not to. */
function isErased(tree: ScriptTree, statement: Node): boolean {
  if (statement.type !== "ImportDeclaration" || !/\.[cm]?tsx?$/.test(tree.file)) return false;
  const isValue = ({ parent }: Node): boolean => !IN_TYPE.test(parent?.type ?? "");
  const isUsed = ({ local: { name } }: { local: { name: string } }): boolean =>
    tree.identifiers(name).some(isValue) ||
    (tree.text.includes(`<${name}`) && tree.file.endsWith("x"));
  return statement.specifiers.length > 0 && !statement.specifiers.some(isUsed);
}

export function computedImportsIn(tree: ScriptTree): FixedText[] {
  const loads = [...tree.nodes("ImportExpression"), ...tree.nodes("CallExpression")];
  return loads.flatMap((node) => {
    const isImport = node.type === "ImportExpression";
    const specifier = isImport ? node.source : node.arguments[0];
    const name = isImport ? "require" : (calleeName(node) ?? "");
    if (!specifier) return [];
    const isComputed =
      name === "require"
        ? stringOf(specifier) === undefined
        : /^(?:import|require)Actual$/.test(name) ||
          (name === "glob" && !isImport && memberChain(node.callee).root.type === "MetaProperty");
    return isComputed ? [fixedTextOf(tree, specifier)] : [];
  });
}

function isTypeOnly(node: Node): boolean {
  const { importKind, exportKind } = node as { importKind?: string; exportKind?: string };
  return (importKind ?? exportKind) === "type";
}

function namedExports(tree: ScriptTree, statement: NodeOf<"ExportNamedDeclaration">): Link[] {
  const { declaration, source } = statement;
  if (isTypeOnly(statement)) return [];
  if (declaration) {
    const owners =
      declaration.type === "VariableDeclaration" ? declaration.declarations : [declaration];
    return owners
      .flatMap(({ id }) => (id ? declaredNames(id) : []))
      .map(({ name }) => ({ name, to: { path: [name] } }));
  }
  return statement.specifiers
    .filter((specifier) => !isTypeOnly(specifier))
    .map(({ local, exported }) => {
      const name = nameOf(exported) ?? "";
      return source
        ? { name, to: { from: source.value, path: [nameOf(local) ?? ""] } }
        : exportOf(tree, name, local);
    });
}

function declaredNames(pattern: Node | null): NodeOf<"Identifier">[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern];
    case "ObjectPattern":
      return pattern.properties.flatMap(declaredNames);
    case "ArrayPattern":
      return pattern.elements.flatMap(declaredNames);
    case "Property":
      return declaredNames(pattern.value);
    case "AssignmentPattern":
      return declaredNames(pattern.left);
    case "RestElement":
      return declaredNames(pattern.argument);
    default:
      return [];
  }
}

function exportOf(tree: ScriptTree, name: string, value: Node): Link {
  return { name, to: referenceOf(tree, value) ?? { path: declaredPath(tree, value) ?? [name] } };
}

/** `module.exports =` discards what was exported before it, and cuts `exports` off from then on. */
function lastingAssignments(tree: ScriptTree): readonly NodeOf<"AssignmentExpression">[] {
  const all = tree.nodes("AssignmentExpression");
  const isExports = (node: Node): boolean => dottedName(node) === "exports";
  const last = moduleExports(tree);
  if (!last || holdsExports(tree, last.right)) return all;
  const isRebound = all.some(({ left, end }) => isExports(left) && end >= last.end);
  return all.filter(
    (each) =>
      each === last ||
      (each.start > last.start && (isRebound || !isExports(memberChain(each.left).root))),
  );
}

/** As `{ ...exports }` and `Object.assign(main, exports)` do. */
function holdsExports(tree: ScriptTree, value: Node): boolean {
  const isExports = (node: Node): boolean => commonJsExport(tree, node)?.length === 0;
  if (value.type === "CallExpression") return value.arguments.some(isExports);
  if (value.type !== "ObjectExpression") return isExports(value);
  return value.properties.some((it) => it.type === "SpreadElement" && isExports(it.argument));
}

function addCommonJsExports(
  tree: ScriptTree,
  { left, right }: NodeOf<"AssignmentExpression">,
  facts: ModuleFacts,
): void {
  const path = commonJsExport(tree, left);
  if (!path || path.length > 1) return;
  facts.commonJs = true;
  const value = unwrap(right);
  if (path[0] !== undefined) facts.exports.push(exportOf(tree, path[0], value));
  else if (value.type !== "ObjectExpression") {
    const from = loadedSpecifier(tree, value);
    if (from === undefined) facts.exports.push(exportOf(tree, "default", value));
    else facts.stars.push(from);
  } else {
    for (const property of value.properties) {
      if (property.type === "Property") {
        facts.exports.push(exportOf(tree, keyName(property) ?? "", property.value));
        continue;
      }
      const spread = referenceOf(tree, property.argument);
      if (spread?.from !== undefined && spread.path.length === 0) facts.stars.push(spread.from);
    }
  }
}

function aliasesOf(tree: ScriptTree): Link[] {
  const aliases: Link[] = [];
  const add = (path: string[] | undefined, value: Node, inherits?: true): void => {
    const to = path && referenceOf(tree, value);
    if (!to) return;
    const name = path.join(".");
    if (to.from !== undefined || to.path.join(".") !== name) aliases.push({ name, to, inherits });
  };
  const addMembers = (value: Node | null | undefined): void => {
    const object = value && unwrap(value);
    if (object?.type !== "ObjectExpression") return;
    const path = declaredPath(tree, object);
    if (!path || !isModuleLevel(path)) return;
    for (const property of object.properties) {
      if (property.type === "SpreadElement") add(path, property.argument, true);
      else add([...path, keyName(property) ?? ""], property.value);
    }
  };
  for (const statement of tree.program.body) {
    const declaration = "declaration" in statement ? statement.declaration : statement;
    if (declaration?.type !== "VariableDeclaration") addMembers(declaration);
    else {
      for (const { id, init } of declaration.declarations) {
        for (const name of declaredNames(id)) add([name.name], name);
        addMembers(init);
      }
    }
  }
  for (const node of [
    ...tree.nodes("ClassDeclaration"),
    ...tree.nodes("ClassExpression"),
  ] as Node[]) {
    if ("superClass" in node && node.superClass)
      add(declaredPath(tree, node), node.superClass, true);
  }
  return aliases;
}
