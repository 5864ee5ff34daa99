import type { KeyFacts } from "#sources/facts";
import type { ScriptFacts } from "./facts/script.js";
import { javascript } from "./javascript/language.js";
import type { ScriptTree } from "./javascript/tree.js";
import { python } from "./python/language.js";
import type { PythonTree } from "./python/tree.js";
import type { Language, ParseResult } from "./types.js";

export type AnyParsed = ParseResult<ScriptTree | PythonTree>;
export type KnownLanguage = Language<ScriptTree | PythonTree, KeyFacts & { script?: ScriptFacts }>;

const LANGUAGES: readonly KnownLanguage[] = [javascript, python];

export function languageOf(file: string, text: string): KnownLanguage | undefined {
  return LANGUAGES.find((language) => language.claims(file, text));
}
