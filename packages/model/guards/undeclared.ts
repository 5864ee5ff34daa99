import { fullName, neverRuns, testsWithBody, titleOf } from "#languages/javascript/guards/tests";
import { type TestCall, testCallsOf } from "#languages/javascript/test-calls";
import type { ScriptTree } from "#languages/javascript/tree";
import type { Offsets } from "#support/offsets";
import { isGuardRunner } from "#tools/guard-run/runners";
import type { Registry } from "../registry.js";
import { guardsCalls, mayDeclareGuards } from "./calls.js";

const REFUSAL =
  /\b(?:can(?:not|'t|’t| not)|(?:must|may)(?: not|n't| never)|den(?:y|ies|ied)|reject(?:s|ed)?|refuse[sd]?|forbid(?:s|den)?|disallow(?:s|ed)?|prevents?|unauthori[sz]ed|not (?:be )?(?:allow(?:ed)?|permit(?:ted)?|authori[sz]ed?|accept(?:ed)?|let|able to)|(?:does|do|should|wo)n't (?:allow|permit|accept|let)|40[13])\b/i;

/** The opposite promise, and a promise that rejects. */
const NO_REFUSAL =
  /(?:\bnot|n't|\bnever|\bwithout)(?: be)? (?:den|reject|refus|forbid|disallow|prevent|(?:return |respond with )?40[13])\w*|\bpromise\b.*\breject\w*|\breject\w* (?:\w+ )?promises?\b/gi;

/** A condition says when something happens, not what is promised: "retries if it cannot connect". */
const CONDITION = /(?<=\S\s+)\b(?:when|if|after|unless|even|that)\b.*/i;

export interface Undeclared {
  title: Offsets;
  line: number;
  name: string;
  /** The word that makes the promise. */
  word: string;
}

/** The tests of a file whose titles promise a refusal, and that declare no guard. */
export function undeclaredIn(registry: Registry, file: string): Undeclared[] {
  const mayHaveAny = registry.hasMark(file, "test") && REFUSAL.test(registry.text(file) ?? "");
  const tree = mayHaveAny ? registry.tree(file) : undefined;
  if (!tree) return [];
  const calls = mayDeclareGuards(registry, file) ? guardsCalls(registry, tree) : [];
  const declared = new Set(calls.flatMap((call) => testsWithBody(tree, call)).map((it) => it.node));
  return testCallsOf(tree).flatMap((test) => {
    const word = canDeclare(tree, test) ? refusalIn(titleOf(tree, test)) : undefined;
    if (word === undefined || declared.has(test.node) || neverRuns(tree, test)) return [];
    const { start, end } = test.title ?? test.node;
    const line = tree.lines.lineAt(test.node.start);
    return [{ title: { start, end }, word, line, name: fullName(tree, test) }];
  });
}

function canDeclare(tree: ScriptTree, { kind, body, runner }: TestCall): boolean {
  const isOurs = runner ? isGuardRunner(runner) : !/\.cy\./.test(tree.file);
  return kind === "test" && body !== undefined && isOurs;
}

function refusalIn(title: string): string | undefined {
  return REFUSAL.exec(title.replace(CONDITION, "").replace(NO_REFUSAL, ""))?.[0];
}
