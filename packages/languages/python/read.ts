import type { KeyFacts } from "#sources/facts";
import { isKeyShaped, isKeyWord, keyWordsOutsideValues } from "#sources/key-names";
import type { KeyLiteral, ScriptFacts, StringDeclaration } from "../facts/script.js";
import { collectPythonAccesses } from "./accesses.js";
import { childrenOfModule } from "./children.js";
import { PythonKeys } from "./collector.js";
import { readPythonGates } from "./gates.js";
import { collectKeyArguments, collectLibraryReads, envFilesIn } from "./libraries.js";
import { callsOnLoad, readPythonModule } from "./modules.js";
import { collectSettingsClasses } from "./settings.js";
import {
  assignmentIn,
  attributeChain,
  defAround,
  isDocstring,
  qualifiedName,
  textIn,
  writtenName,
} from "./syntax.js";
import { parentOf, type PyNode, type PythonTree } from "./tree.js";

export function readPython(tree: PythonTree): KeyFacts & { script: ScriptFacts } {
  // Each step leaves alone what the ones before it took.
  const keys = new PythonKeys(tree);
  collectPythonAccesses(keys);
  collectLibraryReads(keys);
  const envFiles = [...collectSettingsClasses(keys), ...envFilesIn(tree)];
  const keyArguments = collectKeyArguments(keys);
  const { mentions, ...strings } = collectStrings(keys);
  const lists = {
    unseenReads: keys.unseenReads,
    envFiles,
    children: childrenOfModule(tree),
    loadCalls: callsOnLoad(tree),
    fallbacks: fallbackKeys(tree),
  };
  return {
    sites: keys.sites.sort((a, b) => a.start - b.start),
    mentions,
    families: [...keys.families],
    script: {
      ...readPythonModule(tree),
      ...strings,
      uses: keys.uses,
      wrappers: keys.wrappers,
      keyArguments,
      ...Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0)),
      ...(keys.setsAnyKey && { setsAnyKey: true }),
      gates: readPythonGates(tree),
    },
  };
}

function collectStrings({
  tree,
  taken,
}: PythonKeys): Pick<ScriptFacts, "strings" | "literals"> & { mentions: string[] } {
  const strings: StringDeclaration[] = [];
  const literals: KeyLiteral[] = [];
  const mentions = new Set<string>();
  for (const node of tree.nodes("Constant")) {
    const key = textIn(node);
    if (key === undefined || taken.has(node) || isDocstring(node)) continue;
    const outer = parentOf(node);
    const span = tree.innerSpan(node);
    if (!isKeyShaped(key) || outer?.nodeType === "JoinedStr" || tree.textOf(span) !== key) {
      if (key.includes("_")) for (const word of keyWordsOutsideValues(key)) mentions.add(word);
      continue;
    }
    const name = declaredName(node);
    const isProperty =
      outer?.nodeType === "Subscript" || (outer?.nodeType === "Dict" && outer.keys.includes(node));
    const lookup = isLookupInEnv(node);
    if (name !== undefined)
      strings.push({ ...span, key, name, ...(/(?:^|\.)_/.test(name) && { hidden: true }) });
    // `__all__` lists names, and a part of a sum is no whole key.
    else if (outer?.nodeType === "BinOp" || isInAll(outer)) mentions.add(key);
    else if (isKeyWord(key) || lookup)
      literals.push({
        ...span,
        key,
        kind: isProperty || lookup ? "property" : "string",
        ...(lookup && { lookup }),
      });
  }
  return { strings, literals, mentions: [...mentions] };
}

/** `Names.LEVEL` for the string that a module or a class gives that name. */
function declaredName(node: PyNode): string | undefined {
  const statement = parentOf(node);
  const [target] = assignmentIn(statement)?.targets ?? [];
  const owner = statement && parentOf(statement);
  if (target?.nodeType !== "Name" || defAround(node)) return undefined;
  if (owner?.nodeType === "ClassDef") return `${qualifiedName(owner)}.${target.id}`;
  return owner?.nodeType === "Module" ? target.id : undefined;
}

function isInAll(list: PyNode | undefined): boolean {
  const [target] = assignmentIn(list && parentOf(list))?.targets ?? [];
  return target !== undefined && writtenName(target) === "__all__";
}

/** `env["KEY"]` or `env.get("KEY")`, where `env` may be the environment handed in. */
function isLookupInEnv(node: PyNode): boolean {
  const outer = parentOf(node);
  const isGet =
    outer?.nodeType === "Call" &&
    outer.args[0] === node &&
    attributeChain(outer.func).path.at(-1) === "get";
  const isTaken = outer?.nodeType === "Subscript" && outer.ctx.nodeType === "Load";
  const owner = isGet
    ? writtenName(outer.func)?.slice(0, -".get".length)
    : isTaken
      ? writtenName(outer.value)
      : undefined;
  return /(?:^|[._])env(?:iron(?:ment)?|_vars)?$/i.test(owner ?? "");
}

/** The keys that stand in a chain such as `getenv("NEW") or getenv("OLD")`, or as one another's default. */
function fallbackKeys(tree: PythonTree): string[] {
  const keyOf = (node: PyNode | undefined): string[] => {
    const key = node?.nodeType === "Call" ? textIn(node.args[0]) : undefined;
    return key !== undefined && isKeyShaped(key) ? [key] : [];
  };
  const chains = [
    ...tree.nodes("BoolOp").map(({ values }) => values.flatMap(keyOf)),
    ...tree
      .nodes("Call")
      .map((call) => [
        ...keyOf(call),
        ...keyOf(call.args[1]),
        ...call.keywords.flatMap(({ value }) => keyOf(value)),
      ]),
  ];
  return [...new Set(chains.filter((keys) => keys.length > 1).flat())];
}
