import { javascript } from "./javascript/language.js";

const LANGUAGES = [javascript];

export type KnownLanguage = (typeof LANGUAGES)[number];

export function languageOf(file: string, text: string): KnownLanguage | undefined {
  return LANGUAGES.find((language) => language.claims(file, text));
}
