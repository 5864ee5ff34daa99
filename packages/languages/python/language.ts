import type { KeyFacts } from "#sources/facts";
import { wordsInCode } from "#sources/key-names";
import { isTestPath } from "#sources/test-paths";
import type { ScriptFacts } from "../facts/script.js";
import type { Language, Mark, Outline } from "../types.js";
import { readPython } from "./read.js";
import { isPython, parsePython, type PythonTree } from "./tree.js";

const TOUCHES_ENV =
  /environ|(?:get|put|set|del)env|dotenv|decouple|envvar|prefixed_env|dynaconf|starlette\.config|\benv ?=|^class .*\(.*(?:Settings|Config)\w*[,)]/m;
const IMPORTS_RUNNER = /^(?:import|from) (?:pytest|unittest)\b(?!\.mock| import mock)/m;
const DECLARES_TEST = /^[ \t]*(?:async )?def test/m;
/** A decorator that is only a name may be a mark that another module keeps. */
const MAY_SKIP =
  /skip(?:if|If|Unless|Test|\()|SkipTest|pytestmark|^[ \t]*@(?!pytest\.|staticmethod|classmethod|property|dataclass)[\w.]+[ \t]*\r?$/m;
const IMPORT = /^[ \t]*(?:from +\S+ +)?import +(\([^)]*\)|.*)/gm;
const KEY_CALL = /\b(\w+)\(\s*(?:\w+=)?["'][A-Z][A-Z\d_]+["']/g;
const LOOKUP = /nv(?:iron(?:ment)?)?(?:\.get\(|\[)["'](_*[A-Z][A-Z\d_]+)/g;
const HOLDER = /^[ \t]*(\w+)(?: *:[^=\n]+)? *= *["']_*[A-Z][A-Z\d_]+["']/gm;
/** A generator's template is no module yet. */
const TEMPLATE = /^[ \t]*\{%|\{\{ *cookiecutter/m;

export const python: Language<PythonTree, KeyFacts & { script?: ScriptFacts }> = {
  claims: isPython,
  outline: outlinePython,
  parse: parsePython,
  read: readPython,
  candidateKeys: ({ script }) =>
    [...(script?.strings ?? []), ...(script?.literals ?? [])].map(({ key }) => key),
};

function outlinePython(file: string, text: string): Outline | undefined {
  if (file.includes("{{") || (TEMPLATE.test(text) && !parsePython(file, text).tree))
    return undefined;
  const isTest = isTestPath(file) || IMPORTS_RUNNER.test(text);
  const marks: Mark[] = isTest ? ["test", "script", "python"] : ["script", "python"];
  if (isTest && DECLARES_TEST.test(text)) marks.push("suite");
  if (isTest && MAY_SKIP.test(text)) marks.push("gate");
  if (text.includes("mark.guards")) marks.push("guards");
  if (text.includes("livegate-disable")) marks.push("disables");
  if (TOUCHES_ENV.test(text))
    return { marks: [...marks, "env"], words: [], digests: [], names: "", holders: [] };
  const captured = (pattern: RegExp): string[] =>
    Array.from(text.matchAll(pattern), ([, name = ""]) => name);
  const names = [
    ...captured(IMPORT).flatMap((list) => list.match(/\w+/g) ?? []),
    ...captured(KEY_CALL),
    ...captured(LOOKUP).map((key) => `.${key}`),
  ];
  return {
    marks,
    ...wordsInCode(text),
    names: ` ${[...new Set(names)].join(" ")} `,
    holders: [...new Set(captured(HOLDER))],
  };
}
