import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import { isOfKnownFormat } from "#formats/all";
import { isScript } from "#languages/javascript/parse";
import { decode } from "#sources/text-file";
import { codeOf } from "#support/errors";
import { projectPath } from "#support/paths";
import { emptyEntry, type Entry, hashOf, outlineEntry, withFacts } from "./entry.js";

export const MAX_FILE_MEGABYTES = 10;
const MAX_FILE_BYTES = MAX_FILE_MEGABYTES * 2 ** 20;
/** A file this young can change again without its times showing it. */
const SETTLING_MS = 2000;
const NOT_TEXT =
  /\.(?:png|jpe?g|gif|webp|avif|ico|icns|svg|bmp|tiff?|psd|pdf|woff2?|[ot]tf|eot|mp[34]|webm|mov|wav|ogg|zip|t?gz|bz2|xz|zst|7z|jar|wasm|node|so|dylib|dll|exe|bin|db|sqlite3?|onnx|parquet|map|har|lockb?|snap|po|csv|tsv|jsonl)$|(?:^|\/)(?:package-lock\.json|pnpm-lock\.yaml|npm-shrinkwrap\.json)$/i;

/** A file that has to be read, with the hash of the text that was last seen there. */
export interface Stale {
  file: string;
  knownHash: string | undefined;
  /** What a reading that deferred its parsing gave. It is reused if the text is still the same. */
  outlined?: Entry;
}

/** A new entry; only the stamp, if the text is the known one; nothing, if the file is gone. */
export type Reading = Entry | string | undefined;

/** Binary files, lock files and bulk data hold no use of a key. */
export function isNeverRead(file: string): boolean {
  return NOT_TEXT.test(file);
}

/** Undefined for what is not a plain file of this project. */
export function stampOf(root: string, file: string): string | undefined {
  try {
    const stats = statOf(root, file);
    return stats && toStamp(stats);
  } catch {
    return "";
  }
}

/** With `defersParsing`, a script's entry may lack its facts, and then has to be read again. */
export function readEntry(
  root: string,
  { file, knownHash, outlined }: Stale,
  defersParsing = false,
): Reading {
  try {
    const stats = statOf(root, file);
    if (!stats) return undefined;
    const stamp = Date.now() - stats.ctimeMs < SETTLING_MS ? "" : toStamp(stats);
    if (stats.size > MAX_FILE_BYTES) {
      const reason = `it is larger than ${MAX_FILE_MEGABYTES} MB`;
      return { ...failed(file, reason, decode(headOf(root, file)).text), stamp };
    }
    const text = readText(root, file);
    if (text === undefined) return { ...binaryEntry(root, file), stamp };
    const hash = hashOf(text);
    if (hash === knownHash) return stamp;
    const outline = outlined?.hash === hash ? outlined : outlineEntry(file, text, hash);
    const entry = { ...outline, stamp };
    return defersParsing && entry.marks.includes("script") ? entry : withFacts(entry, file, text);
  } catch (error) {
    const code = codeOf(error);
    if (code === undefined || code.startsWith("ERR_") || code === "MODULE_NOT_FOUND") throw error;
    return code === "ENOENT" ? undefined : failed(file, `it cannot be read (${code})`);
  }
}

/** Undefined for a binary file. */
export function readText(root: string, file: string): string | undefined {
  const { text } = decode(fs.readFileSync(path.join(root, file)));
  // Source may hold a stray NUL in a string; binary files hold many.
  const nuls = text.includes("\0") ? text.slice(0, 8000).split("\0").length - 1 : 0;
  return nuls > (isScript(file, "") ? 8 : 0) ? undefined : text;
}

function statOf(root: string, file: string): fs.Stats | undefined {
  const absolute = root + path.sep + file;
  try {
    const stats = fs.lstatSync(absolute, { throwIfNoEntry: false });
    if (!stats?.isSymbolicLink()) return stats?.isFile() ? stats : undefined;
    // Backends may share a file by a link. A linked script is known by its real name alone.
    if (isScript(file, "") || projectPath(root, fs.realpathSync(absolute)) === undefined)
      return undefined;
    const target = fs.statSync(absolute);
    return target.isFile() ? target : undefined;
  } catch (error) {
    if (/^(?:ENOENT|ENOTDIR|ELOOP)$/.test(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}

function toStamp({ size, mtimeMs, ctimeMs }: fs.Stats): string {
  return `${size} ${Math.trunc(mtimeMs)} ${Math.trunc(ctimeMs)}`;
}

/** As much of a file as the limit allows. */
function headOf(root: string, file: string): Buffer {
  const head = Buffer.allocUnsafe(MAX_FILE_BYTES);
  const descriptor = fs.openSync(path.join(root, file), "r");
  try {
    return head.subarray(0, fs.readSync(descriptor, head));
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Encrypted files share names with our formats, but are never valid UTF-8. `.ts` is video too. */
function binaryEntry(root: string, file: string): Entry {
  const isFormat = isOfKnownFormat(file) && !isScript(file, "");
  const isText = isFormat && isUtf8(fs.readFileSync(path.join(root, file)));
  return isText ? failed(file, "it holds NUL bytes; save it as UTF-8") : emptyEntry("");
}

function failed(file: string, failure: string, head = ""): Entry {
  return { ...emptyEntry(""), ...(isOfKnownFormat(file, head) && { failure }) };
}
