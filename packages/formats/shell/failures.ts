// What becomes of one command's failure, when every other command of its script succeeds.
import type * as Unbash from "unbash";
import type { Offsets } from "#support/offsets";
import type { ShellCommand, Trail } from "./commands.js";
import type { ShellMode } from "./modes.js";

export type Fate =
  /** The script fails. */
  | { kind: "fails" }
  /** Something tests it, saves it or takes the command's output, so what follows is not known. */
  | { kind: "examined" }
  /** It is dropped on purpose, as by `|| true`. */
  | { kind: "ignored" }
  | Loss;

/** It is dropped by accident. The range is that of the `|`, `;`, `&&` or `&` at fault, or empty. */
export interface Loss extends Offsets {
  kind: "lost";
  cause: "pipe" | "sequence" | "loop" | "andList" | "background" | "powershell";
}

type Node = Unbash.SyntaxNode;

const EXAMINED: Fate = { kind: "examined" };
const IGNORED: Fate = { kind: "ignored" };
/** These hand text on, and their status says nothing of it. Any other program may judge what it reads. */
const FILTERS = /^(?:tee|cat|tail|head|sed|sort|uniq|cut|tr|ts|wc)$/;
const DOES_NOTHING = /^(?:true|:|echo\b.*|printf\b.*|exit 0)$/s;
const TAKES_STATUS = /\$\{?\?|PIPESTATUS/;
const POWERSHELL_TAKES_STATUS = /LASTEXITCODE|\$\?|PSNativeCommandUseErrorActionPreference/i;
/** Cmdlets and their aliases leave the last program's status in place. */
const CMDLET =
  /^(?:\$.*|[A-Z][a-z]+-[A-Z]\w+|echo|cd|ls|dir|cat|type|cp|copy|mv|move|rm|del|mkdir|pwd|pushd|popd|sleep|exit|)$/;

/** `mode` is the shell's as the command starts. */
export function fateOf({ trail }: ShellCommand, mode: ShellMode, text: string): Fate {
  if (mode.dialect === "unknown") return EXAMINED;
  return mode.dialect === "powershell" ? inPowerShell(trail, text) : inPosix(trail, mode, text);
}

function inPosix(start: Trail, mode: ShellMode, text: string): Fate {
  let loss: Loss | undefined;
  // The `&&` that keeps `-e` from acting on the failure.
  let shield: Offsets | undefined;
  // `-e` has ended the innermost subshell.
  let hasExited = false;
  const lose = (cause: Loss["cause"], at: Offsets): void => {
    loss ??= { kind: "lost", cause, ...at };
  };
  for (let inner = start; inner.outer; inner = inner.outer) {
    const [child, { node }] = [inner.node, inner.outer];
    switch (node.type) {
      case "Pipeline": {
        const later = after(node.commands, child);
        if (node.commands.length > 1) [hasExited, shield] = [false, undefined];
        if (later[0] && !mode.pipefail && !loss) {
          const isJudged = !later.every((each) => FILTERS.test(programName(each)));
          if (isJudged || text.includes("PIPESTATUS", node.end)) return EXAMINED;
          lose("pipe", operatorBetween(text, child, later[0], "|"));
        }
        if (node.prefixes.some(({ type }) => type === "Negation")) return loss ?? EXAMINED;
        break;
      }
      case "AndOr": {
        const later = after(node.commands, child);
        const handler = later[node.operators.slice(-later.length).indexOf("||")];
        if (handler) return doesNothing(handler, text) ? IGNORED : (loss ?? EXAMINED);
        if (later[0]) shield = operatorBetween(text, child, later[0], "&&");
        break;
      }
      case "Statement":
        if (!node.background) break;
        if (/\$\{?!|\bwait\s+[-%$"`]|\bjobs\b/.test(text.slice(child.end))) return EXAMINED;
        lose("background", operatorBetween(text, child, { pos: text.length }, "&"));
        break;
      case "Script":
      case "CompoundList": {
        if (mode.errexit === true && !shield && !isShielded(inner)) hasExited = true;
        const [next] = after(node.commands, child);
        if (!next || hasExited || loss) break;
        const following = text.slice(next.pos, next.end);
        if (TAKES_STATUS.test(following) || /^(?:exit|return)\s*;?$/.test(following))
          return EXAMINED;
        if (mode.errexit === "off" || /^(?:true|exit 0)\s*;?$/.test(following)) return IGNORED;
        if (mode.errexit !== true)
          lose("sequence", operatorBetween(text, lastOf(child), next, ";"));
        else if (shield) lose("andList", shield);
        else return EXAMINED;
        break;
      }
      case "For":
      case "ArithmeticFor":
      case "While":
        if (child !== node.body) return loss ?? EXAMINED;
        // A loop that ends by a condition is most likely a retry.
        if (!hasExited && node.type !== "For") return loss ?? EXAMINED;
        if (!hasExited && /\b(?:break|exit|return)\b/.test(text.slice(node.pos, node.end)))
          return loss ?? EXAMINED;
        if (!hasExited && mode.errexit === "off") return IGNORED;
        if (!hasExited) lose(shield && mode.errexit ? "andList" : "loop", shield ?? NOWHERE);
        break;
      case "If":
      case "Elif":
        if (child === node.clause) return loss ?? EXAMINED;
        break;
      case "Subshell":
        [hasExited, shield] = [false, undefined];
        break;
      case "BraceGroup":
      case "Redirected":
      case "Case":
      case "CaseItem":
        break;
      case "Function":
        // Its callers decide, in a mode that is set after it is defined.
        return loss?.cause === "pipe" && !text.includes("pipefail") ? loss : EXAMINED;
      default:
        return EXAMINED;
    }
  }
  return loss ?? { kind: "fails" };
}

const NOWHERE: Offsets = { start: 0, end: 0 };

/** `-e` does not act anywhere inside a condition, or before an `&&` or `||`. */
function isShielded({ node: child, outer }: Trail): boolean {
  if (!outer) return false;
  const { node } = outer;
  return (
    ("clause" in node && node.clause === child) ||
    (node.type === "AndOr" && node.commands.at(-1) !== child) ||
    (node.type === "Pipeline" && node.prefixes.some(({ type }) => type === "Negation")) ||
    isShielded(outer)
  );
}

/** Only the last program's status counts. The text was parsed as Bash, so only plain lines are judged. */
function inPowerShell(start: Trail, text: string): Fate {
  let statement = start;
  while (statement.outer && /^(?:Pipeline|AndOr|Statement)$/.test(statement.outer.node.type))
    statement = statement.outer;
  const { node: script, outer } = statement.outer ?? {};
  if (script?.type !== "Script" || outer || script.errors?.length) return EXAMINED;
  if (POWERSHELL_TAKES_STATUS.test(text) || /\|\||`\s*$|[{}]/m.test(text)) return EXAMINED;
  return after(script.commands, statement.node).every((each) => CMDLET.test(programName(each)))
    ? { kind: "fails" }
    : { kind: "lost", cause: "powershell", ...NOWHERE };
}

function after<T extends Node>(nodes: readonly T[], child: Node): readonly T[] {
  return nodes.slice((nodes as readonly Node[]).indexOf(child) + 1);
}

/** A statement without the `;` that ends it. */
function lastOf(node: Node): Node {
  return node.type === "Statement" ? node.command : node;
}

function operatorBetween(
  text: string,
  { end }: { end: number },
  { pos }: { pos: number },
  operator: string,
): Offsets {
  const gap = /^(?:[ \t]|\\\n)*/.exec(text.slice(end, pos))?.[0].length ?? 0;
  const start = end + gap;
  return text.startsWith(operator, start) ? { start, end: start + operator.length } : NOWHERE;
}

function programName(node: Node | undefined): string {
  if (node?.type === "Statement") return programName(node.command);
  if (node?.type === "AndOr" || node?.type === "Pipeline") return programName(node.commands[0]);
  return node?.type === "Command" ? (node.name?.text ?? "") : "(";
}

function doesNothing(node: Node, text: string): boolean {
  if (node.type === "Statement") return doesNothing(node.command, text);
  if (node.type === "BraceGroup" || node.type === "Subshell")
    return node.body.commands.every((each) => doesNothing(each, text));
  // An `echo` into a file may leave word of the failure.
  return (
    node.type === "Command" &&
    node.redirects.length === 0 &&
    DOES_NOTHING.test(text.slice(node.pos, node.end))
  );
}
