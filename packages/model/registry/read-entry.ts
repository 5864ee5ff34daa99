import { isUtf8 } from "node:buffer";
import { isScript } from "#languages/javascript/parse";
import { MAX_FILE_BYTES, MAX_FILE_MEGABYTES, type Source } from "#sources/source";
import { codeOf } from "#support/errors";
import { decode } from "#support/text";
import { emptyEntry, type Entry, hashOf, outlineEntry, withFacts } from "./entry.js";
import { isOfKnownFormat } from "./read-facts.js";

const NOT_TEXT =
  /\.(?:png|jpe?g|gif|webp|avif|ico|icns|svg|bmp|tiff?|psd|pdf|woff2?|[ot]tf|eot|mp[34]|webm|mov|wav|ogg|zip|t?gz|bz2|xz|zst|7z|jar|wasm|node|so|dylib|dll|exe|bin|db|sqlite3?|onnx|parquet|map|har|lockb?|snap|po|csv|tsv|jsonl)$|(?:^|\/)(?:package-lock\.json|pnpm-lock\.yaml|npm-shrinkwrap\.json)$/i;

/** A file that has to be read, with the hash of the text that was last seen there. */
export interface Stale {
  file: string;
  /** Taken before it is read, so that a change in between shows at the next look. */
  stamp: string;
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

/** Backends may share a file by a link. A linked script is known by its real name alone. */
export function stampOf(source: Source, file: string): string | undefined {
  const stamp = source.stamp(file);
  return stamp?.isLink && isScript(file, "") ? undefined : stamp?.version;
}

/** With `defersParsing`, a script's entry may lack its facts, and then has to be read again. */
export function readEntry(
  source: Source,
  { file, stamp, knownHash, outlined }: Stale,
  defersParsing = false,
): Reading {
  let bytes: Buffer | undefined;
  try {
    bytes = source.read(file, MAX_FILE_BYTES + 1);
  } catch (error) {
    const code = codeOf(error);
    if (code === undefined) throw error;
    return failed(file, `it cannot be read (${code})`);
  }
  if (!bytes) return undefined;
  const text = decode(bytes);
  if (bytes.length > MAX_FILE_BYTES)
    return { ...failed(file, `it is larger than ${MAX_FILE_MEGABYTES} MB`, text), stamp };
  if (isBinary(file, text)) return { ...binaryEntry(file, bytes), stamp };
  const hash = hashOf(text);
  if (hash === knownHash) return stamp;
  const outline = outlined?.hash === hash ? outlined : outlineEntry(file, text, hash);
  const entry = { ...outline, stamp };
  return defersParsing && entry.marks.includes("script") ? entry : withFacts(entry, file, text);
}

/** Undefined for a file that is binary, gone or unreadable. */
export function currentText(source: Source, file: string): string | undefined {
  try {
    const bytes = source.read(file);
    const text = bytes && decode(bytes);
    return text === undefined || isBinary(file, text) ? undefined : text;
  } catch {
    return undefined;
  }
}

/** A script may hold a stray NUL in a string; binary files hold many. */
function isBinary(file: string, text: string): boolean {
  const nuls = text.includes("\0") ? text.slice(0, 8000).split("\0").length - 1 : 0;
  return nuls > (isScript(file, "") ? 8 : 0);
}

/** Encrypted files share names with our formats, but are never valid UTF-8. `.ts` is video too. */
function binaryEntry(file: string, bytes: Buffer): Entry {
  const isText = !isScript(file, "") && isUtf8(bytes);
  return isText ? failed(file, "it holds NUL bytes; save it as UTF-8") : emptyEntry("");
}

function failed(file: string, failure: string, head = ""): Entry {
  return { ...emptyEntry(""), ...(isOfKnownFormat(file, head) && { failure }) };
}
