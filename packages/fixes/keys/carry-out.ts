// Turns plans into edits: the names that they share, the imports, and each use.
import { isComponent, markupOf } from "#languages/javascript/components";
import { isVariable } from "#languages/javascript/scope";
import type { ScriptTree } from "#languages/javascript/tree";
import { compareText, groupBy, remember } from "#support/collections";
import type { Edit } from "#support/edits";
import { blockOf } from "./blocks.js";
import { appendNames, insertStatements, styleOf } from "./placement.js";
import { type ImportPlan, isIdentifier, type Wanted } from "./plan.js";
import { replaceWith } from "./spelling.js";

export function carryOut(tree: ScriptTree, plans: readonly ImportPlan[]): Edit[] {
  const { quote } = tree.memo(styleOf);
  const taken = new Set<string>();
  const edits: Edit[] = [];
  const inOrder = plans.toSorted((a, b) => a.node.start - b.node.start);
  for (const [block, inBlock] of groupBy(inOrder, ({ node }) => blockOf(tree, node))) {
    const imports = new Map<string, Wanted>();
    for (const { node, root, members } of inBlock) {
      const name =
        typeof root === "string"
          ? root
          : remember(imports, `${root.specifier}\0${root.name ?? ""}`, () => ({
              ...root,
              local: freeName(tree, root.local, taken),
            })).local;
      const access = members.map((member) =>
        isIdentifier(member) ? `.${member}` : `[${quoted(member, quote)}]`,
      );
      edits.push(...replaceWith(tree, node, name + access.join("")));
    }
    const sorted = [...imports.values()].sort((a, b) => compareText(a.name ?? "", b.name ?? ""));
    for (const [last, wanted] of groupBy(sorted, ({ joins }) => joins?.last)) {
      if (last)
        edits.push(
          ...appendNames(
            tree,
            last,
            wanted.map((each) => bindingText(each, quote)),
          ),
        );
      else {
        const firstUse = inBlock.find(({ root }) => typeof root !== "string")?.node.start ?? 0;
        const statements = [...groupBy(wanted, ({ specifier }) => specifier).values()];
        edits.push(
          insertStatements(
            tree,
            block,
            statements.flatMap((each) => statementsFor(tree, each)),
            firstUse,
          ),
        );
      }
    }
  }
  return edits.sort((a, b) => a.start - b.start || a.end - b.end);
}

/** A name that nothing in the file declares or uses, so that it neither hides nor is hidden. */
function freeName(tree: ScriptTree, wanted: string, taken: Set<string>): string {
  const isUsed = (name: string): boolean =>
    taken.has(name) || tree.identifiers(name).some(isVariable) || tree.memo(markupNames).has(name);
  let name = wanted;
  for (let count = 2; isUsed(name); count++) {
    name = /[a-z]/.test(wanted) ? `${wanted}${count}` : `${wanted}_${count}`;
  }
  taken.add(name);
  return name;
}

function markupNames(tree: ScriptTree): Set<string> {
  const words = isComponent(tree.file) ? markupOf(tree.file, tree.text).match(/[\w$]+/g) : [];
  return new Set([...(words ?? []), ...tree.nodes("JSXIdentifier").map(({ name }) => name)]);
}

/** The statements that take these names from one module. */
function statementsFor(tree: ScriptTree, wanted: readonly Wanted[]): string[] {
  const { quote, padding } = tree.memo(styleOf);
  const [first] = wanted;
  if (!first) return [];
  const { system } = first;
  const source = quoted(first.specifier, quote);
  const isBare = ({ name }: Wanted): boolean =>
    name === undefined || (system === "import" && name === "default");
  const named = wanted.filter((each) => !isBare(each)).map((each) => bindingText(each, quote));
  const clauses = [
    ...wanted.filter(isBare).map(({ local }) => local),
    ...(named.length > 0 ? [`{${padding}${named.join(", ")}${padding}}`] : []),
  ];
  if (system === "import") return [`import ${clauses.join(", ")} from ${source}`];
  const keyword = system === "require" ? "const" : "import";
  return clauses.map((clause) => `${keyword} ${clause} = require(${source})`);
}

function bindingText({ name = "", local, system }: Wanted, quote: string): string {
  if (name === local) return local;
  return `${isIdentifier(name) ? name : quoted(name, quote)}${system === "import" ? " as " : ": "}${local}`;
}

function quoted(text: string, quote: string): string {
  const body = JSON.stringify(text).slice(1, -1);
  return quote + (quote === "'" ? body.replaceAll("'", "\\'") : body) + quote;
}
