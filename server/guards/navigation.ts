import path from "node:path";
import {
  type CompletionItem,
  CompletionItemKind,
  type Location,
  type Position,
} from "vscode-languageserver/node";
import type { GuardedFunction } from "#languages/guards/types";
import { namedFunctions } from "#languages/javascript/guards/functions";
import { splitTarget, type Target } from "#languages/javascript/guards/targets";
import { declarationsIn } from "#model/guards/declarations";
import { resolveTarget } from "#model/guards/targets";
import type { Declaration } from "#model/guards/types";
import type { Offsets } from "#support/offsets";
import { folderOf } from "#support/paths";
import type { Request } from "../view.js";

/** More than any declaration's options take. */
const LOOKED_BACK = 4000;
const IN_TARGET = /([\w$]+)\(\s*["'`]([^"'`\n]*)$/;
const IN_MUST_KILL = /\bmustKill["']?\s*:\s*\[(?:\s*(?:"[^"]*"|'[^']*')\s*,)*\s*["']([\w#-]*)$/;
const WRITTEN_TARGET = /\(\s*["'`]([^"'`\n]+#[^"'`\n]+)["'`]\s*,\s*\{/g;

export function guardTarget(
  { view, document }: Request,
  position: Position,
): Location[] | undefined {
  const offset = document.analysedOffset(position) ?? -1;
  const target = declarationsIn(view.registry, document.file).find(({ written }) =>
    holds(written.target, offset),
  )?.target;
  if (!target) return undefined;
  const { start } = target.region;
  const location = view.locate({ file: target.tree.file, start, end: start });
  return location && [location];
}

/** Goes by the text before the cursor, since a declaration that is being typed seldom parses. */
export function guardCompletions(request: Request, offset: number): CompletionItem[] | undefined {
  const { view, document } = request;
  if (!view.registry.hasMark(document.file, "script")) return undefined;
  const before = document.text.slice(Math.max(0, offset - LOOKED_BACK), offset);
  const rest = /^[^"'`\n]*(?=["'`])/.exec(document.text.slice(offset, offset + 200))?.[0] ?? "";
  const replacing = (
    typed: string,
    items: CompletionItem[],
    after = rest.length,
  ): CompletionItem[] => {
    const range = document.range({ start: offset - typed.length, end: offset + after });
    return items.map((item) => ({ ...item, textEdit: { range, newText: item.label } }));
  };

  const typedId = IN_MUST_KILL.exec(before)?.[1];
  if (typedId !== undefined) {
    const target = declarationAt(request, offset)?.target ?? writtenTarget(request, before);
    return target && replacing(typedId, variantItems(target));
  }
  const [, callee, typed] = IN_TARGET.exec(before.slice(-400)) ?? [];
  if (
    typed === undefined ||
    (callee !== "guards" && !holds(declarationAt(request, offset)?.written.target, offset))
  ) {
    return undefined;
  }
  const split = typed.indexOf("#", 1);
  if (split > 0)
    return replacing(typed.slice(split + 1), functionItems(request, typed.slice(0, split)));
  const folder = typed.slice(0, typed.lastIndexOf("/") + 1);
  // Choosing another module leaves the `#path` after the cursor as it is.
  return typed.startsWith(".") && folder !== ""
    ? replacing(typed.slice(folder.length), moduleItems(request, folder), rest.search(/#|$/))
    : undefined;
}

function holds(node: Offsets | undefined, offset: number): boolean {
  return node !== undefined && node.start <= offset && offset <= node.end;
}

function declarationAt({ view, document }: Request, offset: number): Declaration | undefined {
  const declarations = document.isCurrent ? declarationsIn(view.registry, document.file) : [];
  return declarations.find(({ written }) => holds(written.whole, offset));
}

function writtenTarget(
  { view: { registry }, document }: Request,
  before: string,
): Target | undefined {
  const named = splitTarget([...before.matchAll(WRITTEN_TARGET)].at(-1)?.[1] ?? "");
  const file = named && registry.resolve(document.file, named.module);
  if (!named || file === undefined) return undefined;
  const found = resolveTarget(registry, { file, path: named.path, exported: false }, []);
  return "tree" in found ? found : undefined;
}

function variantItems(target: GuardedFunction): CompletionItem[] {
  const { tree } = target;
  return target.generated().map(({ id, edit }) => ({
    label: id,
    kind: CompletionItemKind.EnumMember,
    // The place and not the code, which may hold a value.
    detail: `${tree.file}:${tree.lines.lineAt(edit.start)}`,
  }));
}

function functionItems(
  { view: { registry }, document }: Request,
  module: string,
): CompletionItem[] {
  const file = registry.resolve(document.file, module);
  const tree = file === undefined ? undefined : registry.tree(file);
  const paths = new Set(tree ? namedFunctions(tree).map((found) => found.path) : []);
  return [...paths].map((label) => ({ label, kind: CompletionItemKind.Function }));
}

function moduleItems({ view: { registry }, document }: Request, written: string): CompletionItem[] {
  const folder = path.posix.join(folderOf(document.file), written).replace(/^\.\/$/, "");
  const names = registry
    .filesMarked("script")
    .filter((file) => file.startsWith(folder) && file !== document.file)
    .map((file) => file.slice(folder.length).replace(/\/.*/, "/"));
  return [...new Set(names)].map((label) => ({
    label,
    kind: label.endsWith("/") ? CompletionItemKind.Folder : CompletionItemKind.File,
  }));
}
