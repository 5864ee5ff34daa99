import type { EnvReference } from "../deployment/types.js";
import type { Action } from "../yaml/outline.js";

export interface HelmAction extends Action {
  /** Without its braces and trim marks; empty for a comment. */
  code: string;
  references: EnvReference[];
}

export interface NamedTemplate {
  name: string;
  /** The range of its body. */
  start: number;
  end: number;
}

const CONTROL = /^(?:(?:if|else|end|range|with|define|block|break|continue)\b|\$\w*\s*:?=|$)/;
const STRING = /"(?:[^"\\\n]|\\.)*"|`[^`]*`/g;
/** `.a.b`, `$.a`, `$name.a` or `.` alone. */
const FIELD = /(?<![\w)])(\$\w*|(?=\.))((?:\.[\w-]+)*)(\.(?![\w-]))?/g;

/** The `{{ actions }}` of a Go template, in order. An unclosed one ends the list. */
export function findActions(text: string): (Action & { code: string })[] {
  const actions: (Action & { code: string })[] = [];
  // Strings and comments may hold `}}`.
  const token = /\}\}|"(?:[^"\\\n]|\\.)*"|`[^`]*`|\/\*[^]*?\*\//g;
  for (let start = text.indexOf("{{"); start >= 0; start = text.indexOf("{{", token.lastIndex)) {
    token.lastIndex = start + 2;
    let match = token.exec(text);
    while (match && match[0] !== "}}") match = token.exec(text);
    if (!match) break;
    const inner = text
      .slice(start + 2, match.index)
      .replace(/^-\s|\s-$/g, "")
      .trim();
    const code = inner.startsWith("/*") ? "" : inner;
    actions.push({ start, end: token.lastIndex, code, prints: !CONTROL.test(code) });
  }
  return actions;
}

/**
 * Follows `with`, `range` and variables to the values that each action uses. Paths are kept as
 * written from the top context, so `.Values.env`; in a named template, that context is the caller's.
 */
export function readActions(text: string): { actions: HelmAction[]; definitions: NamedTemplate[] } {
  const definitions: NamedTemplate[] = [];
  const variables = new Map([["$", ""]]);
  const blocks: { dot: string | undefined; definition?: NamedTemplate }[] = [{ dot: "" }];
  const actions = findActions(text).map((action): HelmAction => {
    const { code } = action;
    const [keyword] = /^\w*/.exec(code) ?? [];
    const declared = /^(?:range\s+|with\s+)?(?:\$\w+\s*,\s*)?(\$\w+)\s*:?=/.exec(code);
    const paths = pathsIn(code.slice(declared?.[0].length ?? 0), blocks.at(-1)?.dot, variables);
    const subject = paths.find((path) => path !== "") ?? paths[0];
    const each = keyword === "range" && subject !== undefined ? `${subject}.*` : subject;
    if (declared?.[1] && each !== undefined) variables.set(declared[1], each);

    if (keyword === "define" || keyword === "block") {
      const definition = {
        name: /"(.*?)"/.exec(code)?.[1] ?? "",
        start: action.end,
        end: text.length,
      };
      if (keyword === "define") definitions.push(definition);
      blocks.push({ dot: "", definition });
    } else if (keyword === "if") blocks.push({ dot: blocks.at(-1)?.dot });
    else if (keyword === "with" || keyword === "range") blocks.push({ dot: each });
    else if (keyword === "end" && blocks.length > 1) {
      const { definition } = blocks.pop() ?? {};
      if (definition) definition.end = action.start;
    }
    // A condition or a scope prints nothing. A variable may be a merge of several maps.
    const uses = action.prints || keyword === "range" || (declared && paths.length > 1);
    return { ...action, references: uses ? referencesOf(code, paths) : [] };
  });
  return { actions, definitions };
}

function pathsIn(code: string, dot: string | undefined, variables: Map<string, string>): string[] {
  const fields = code
    // `index .Values "a-b" "env"` is `.Values.a-b.env`, and `(.Values.a).env` is `.Values.a.env`.
    .replace(
      /\b(?:index|get)\s+([$.][\w.]*)((?:\s+"[\w-]+")+)/g,
      (_, base: string, keys: string) => {
        return base.replace(/\.$/, "") + keys.replace(/\s+"([\w-]+)"/g, ".$1");
      },
    )
    .replace(STRING, " ")
    .replace(/\)+(?=\.\w)/g, "");
  return [...fields.matchAll(FIELD)].flatMap(([whole, variable, path = ""]) => {
    const base = variable ? variables.get(variable) : dot;
    return whole === "" || base === undefined ? [] : base + path;
  });
}

function referencesOf(code: string, paths: readonly string[]): EnvReference[] {
  const context = paths.find((path) => path.startsWith(".Values."))?.slice(".Values.".length);
  const templates = [...code.matchAll(/\b(?:include|template)\s+"([^"]+)"/g)].map(
    ([, name = ""]): EnvReference => ({ kind: "template", name, ...(context && { context }) }),
  );
  const values = paths.flatMap((path): EnvReference | [] => {
    if (path === "" || /^\.(?:Release|Chart|Capabilities|Template|Files)\b/.test(path)) return [];
    // A template that is given a `dict` finds the values under some key, such as `.root.Values`.
    return { kind: "values", path: path.replace(/^(?:\.\w+)?\.Values\./, "") };
  });
  return [...templates, ...values];
}
