import { isAscii, isUtf8 } from "node:buffer";

export interface Decoded {
  /** Without its byte-order mark. */
  text: string;
  /** Gives changed text the encoding and mark that the file had. */
  encode: (text: string) => Buffer;
}

/** Reads UTF-8, UTF-16 with a byte-order mark, and anything else as Latin-1, which loses nothing. */
export function decode(bytes: Buffer): Decoded {
  const mark = bytes.length >= 2 && bytes.length % 2 === 0 ? bytes.readUInt16BE() : 0;
  if (mark === 0xfffe || mark === 0xfeff) {
    const ordered = (buffer: Buffer): Buffer =>
      mark === 0xfeff ? Buffer.from(buffer).swap16() : buffer;
    return {
      text: ordered(bytes).toString("utf16le", 2),
      encode: (text) => ordered(Buffer.from(`\uFEFF${text}`, "utf16le")),
    };
  }
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  const head =
    bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? [0xef, 0xbb, 0xbf] : [];
  return {
    // Latin-1 is a plain copy, and gives the same for most files.
    text: bytes.toString(isAscii(bytes) ? "latin1" : encoding, head.length),
    encode: (text) => Buffer.concat([Buffer.from(head), Buffer.from(text, encoding)]),
  };
}
