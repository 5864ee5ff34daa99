// The refusals in a project's files, and the texts in which each can be switched off.
import type { Refusal } from "#languages/guards/types";
import { scriptRefusals } from "#languages/javascript/guards/refusals";
import type { ScriptTree } from "#languages/javascript/tree";
import { pythonRefusals } from "#languages/python/guards/refusals";
import { commentsIn } from "#languages/python/literals";
import { PythonTree } from "#languages/python/tree";
import type { Registry } from "#model/registry";
import { groupBy } from "#support/collections";
import { applyWraps, scriptSwitch } from "../instrument.js";
import { pythonSwitch } from "../instrument-python.js";

const DISABLES = /livegate-disable-(line|next-line)\b((?:(?! --).)*)(?: --(.*?))?(?:\*\/|$)/m;

export interface RefusalSite extends Refusal {
  /** Short, and unique within a command. */
  id: string;
  tree: ScriptTree | PythonTree;
  file: string;
  line: number;
  /** The reason of the comment that disables it, which may be empty. */
  disabled?: string;
}

export function sitesIn(
  registry: Registry,
  files: readonly string[],
): { sites: RefusalSite[]; unparsed: string[] } {
  const [sites, unparsed]: [RefusalSite[], string[]] = [[], []];
  for (const file of files) {
    const tree = registry.tree(file) ?? registry.pythonTree(file);
    if (!tree) {
      unparsed.push(file);
      continue;
    }
    const refusals = tree instanceof PythonTree ? pythonRefusals(tree) : scriptRefusals(tree);
    const reasons = disabledLines(tree);
    for (const refusal of refusals.sort((a, b) => a.start - b.start)) {
      const line = tree.lines.lineAt(refusal.start);
      const id = String(sites.length);
      sites.push({ ...refusal, id, tree, file, line, disabled: reasons.get(line) });
    }
  }
  return { sites, unparsed };
}

export function switchableTexts(sites: readonly RefusalSite[]): Map<string, string> {
  return new Map(
    Array.from(
      groupBy(sites, ({ tree }) => tree),
      ([tree, own]) => {
        const wrap = tree instanceof PythonTree ? pythonSwitch : scriptSwitch;
        const wraps = own.map((site) => wrap(site, site.id));
        return [tree.file, applyWraps(tree.text, wraps)];
      },
    ),
  );
}

export function targetOfSite({ file, path }: RefusalSite): string {
  return path === undefined ? file : `${file}#${path}`;
}

function disabledLines(tree: ScriptTree | PythonTree): Map<number, string> {
  if (!tree.text.includes("livegate-disable")) return new Map();
  const comments = tree instanceof PythonTree ? commentsIn(tree) : tree.comments;
  return new Map(
    comments.flatMap((comment) => {
      const [, kind, names = "", reason = ""] = DISABLES.exec(tree.textOf(comment)) ?? [];
      const line = tree.lines.lineAt(comment.end) + Number(kind === "next-line");
      return /\brefusals\b/.test(names) ? [[line, reason.trim()] as const] : [];
    }),
  );
}
