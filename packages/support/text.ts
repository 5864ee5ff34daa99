import fs from "node:fs";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** UTF-8, or the UTF-16 that a byte-order mark names. The mark is left out. */
export function decode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

export function readTextFile(file: string): string {
  return decode(fs.readFileSync(file));
}

/** A text in the encoding of these bytes, with their byte-order mark if they have one. */
export function encodeLike(bytes: Uint8Array, text: string): Buffer {
  const encoding = getBOMEncoding(bytes);
  if (encoding === null) return Buffer.from(text);
  const marked = Buffer.from(`\uFEFF${text}`, encoding === "utf-8" ? "utf8" : "utf16le");
  return encoding === "utf-16be" ? marked.swap16() : marked;
}

/** Whether a text holds the character that stands for bytes that could not be decoded. */
export function isGarbled(text: string): boolean {
  return text.includes("\uFFFD");
}
