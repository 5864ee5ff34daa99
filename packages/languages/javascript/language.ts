import type { KeyFacts } from "#sources/facts";
import type { ScriptFacts } from "../facts/script.js";
import type { Language } from "../types.js";
import { outlineScript } from "./outline.js";
import { isScript, parseScript } from "./parse.js";
import { readScript } from "./read.js";
import type { ScriptTree } from "./tree.js";

export const javascript: Language<ScriptTree, KeyFacts & { script?: ScriptFacts }> = {
  claims: isScript,
  outline: outlineScript,
  parse: parseScript,
  read: readScript,
  candidateKeys({ script }) {
    if (!script) return [];
    const { strings, literals, schemas = [], settings = [] } = script;
    const fields = [...schemas, ...settings.flatMap(({ parse }) => parse ?? [])].flatMap(
      (schema) => schema.fields,
    );
    return [...strings, ...literals, ...fields].flatMap(({ key }) =>
      typeof key === "string" ? key : [],
    );
  },
};
