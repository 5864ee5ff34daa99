// Which text has to change when a key does.
import { renameKey } from "#fixes/keys/spelling";
import { referenceOf } from "#languages/javascript/references";
import { dottedName } from "#languages/javascript/syntax";
import type { Node, ScriptTree } from "#languages/javascript/tree";
import { keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import type { Edit } from "#support/edits";
import { InputError } from "#support/errors";
import { contains, type Offsets } from "#support/offsets";
import type { Edits } from "../edits.js";
import { filesNaming, type Spelling, spellingsOf } from "./key-at.js";

/** `$KEY`, `${KEY}`, `$(KEY)`, `%KEY%` and a workflow's `env.KEY`; never `secrets.KEY`. */
const EXPANSION = /(?<=\$[{(]?|\$\{[#!]|%|\benv[.:])[A-Za-z_]\w*/g;

/** Throws an `InputError` if a place cannot be rewritten, since half a rename is a drifted key. */
export function renameEdits(registry: Registry, key: string, name: string): Edits {
  const spellings = spellingsOf(registry, key).filter(({ through }) => through === undefined);
  // Once the environment is copied into an object, the key is that object's property. Properties
  // are then renamed everywhere, and otherwise nowhere: half of them would break the code.
  const isProperty = spellings.some(
    (spelling) => "lookup" in spelling || "field" in spelling || "parsed" in spelling,
  );
  const files = new Set([
    ...filesNaming(registry, key),
    // A name of one word is in no index.
    ...(key.includes("_") ? [] : registry.filesMarked("format")),
    ...(isProperty && !key.includes("_") ? registry.filesMarked("script") : []),
  ]);
  const edits = new Map<string, Edit[]>();
  for (const file of files) {
    const own = spellings.filter((spelling) => spelling.file === file);
    const text = registry.text(file) ?? "";
    if (own.length === 0 && !text.includes(key)) continue;
    const tree = registry.tree(file);
    const properties = tree ? propertiesNamed(tree, key) : [];
    const spans: Offsets[] = [
      ...own.filter((spelling) => isProperty || !isMereProperty(spelling, properties)),
      ...(isProperty ? properties.filter((node) => isOurs(registry, file, node, key)) : []).map(
        (node) =>
          node.type === "Identifier" ? spanAt(node.start, key) : spanAt(node.start + 1, key),
      ),
      ...(registry.hasMark(file, "format") ? expansionsIn(registry, file, text, key) : []),
    ];
    const distinct = new Map(spans.map((span) => [span.start, span]));
    const renamed = [...distinct.values()].map(({ start, end }) => {
      const edit = renameKey(registry, file, { start, end, key }, name);
      if (edit) return edit;
      throw new InputError(`${file} does not spell ${key} out, so it cannot be renamed there.`);
    });
    if (renamed.length > 0) edits.set(file, renamed);
  }
  return edits;
}

function spanAt(start: number, key: string): Offsets {
  return { start, end: start + key.length };
}

function isMereProperty(spelling: Spelling, properties: readonly Node[]): boolean {
  return !("role" in spelling) && properties.some((property) => contains(property, spelling));
}

function propertiesNamed(tree: ScriptTree, key: string): Node[] {
  const strings = tree.nodes("Literal").filter(({ value }) => value === key);
  return [...tree.identifiers(key), ...strings].filter((node) => {
    const { parent } = node;
    const isComputed = parent && "computed" in parent && parent.computed;
    if (!parent || (isComputed && node.type === "Identifier")) return false;
    if (parent.type === "MemberExpression") return parent.property === node;
    if (parent.type === "TSEnumMember") return parent.id === node;
    return "key" in parent && (parent.key as Node | null)?.start === node.start;
  });
}

function isOurs(registry: Registry, file: string, node: Node, key: string): boolean {
  const { parent } = node;
  const holder = parent?.type === "Property" ? parent.parent?.parent : undefined;
  const taken = holder?.type === "VariableDeclarator" && holder.id === parent?.parent;
  const owner =
    parent?.type === "MemberExpression" ? parent.object : taken ? holder.init : undefined;
  const tree = registry.tree(file);
  if (!owner || !tree) {
    // `PORT` means many things, so it is ours only beside the schema that reads it.
    return (
      key.includes("_") ||
      keysOf(registry)
        .placesOf(key)
        .some((place) => place.file === file)
    );
  }
  // An export of a module keeps its name.
  const reference = referenceOf(tree, owner);
  if (reference?.from !== undefined && reference.path.length === 0 && !isEnvLike(owner))
    return false;
  return key.includes("_") || isEnvLike(owner);
}

function isEnvLike(node: Node): boolean {
  return /(?:env|environment|config)$/i.test(dottedName(node) ?? "");
}

function expansionsIn(registry: Registry, file: string, text: string, key: string): Offsets[] {
  const { sites } = registry.facts(file);
  if (!sites.some((site) => site.key === key) && !registry.mentions(file, key)) return [];
  return [...text.matchAll(EXPANSION)]
    .filter(([name]) => name === key)
    .map(({ index }) => spanAt(index, key));
}
