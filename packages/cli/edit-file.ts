import fs from "node:fs";
import path from "node:path";
import { decode } from "#registry/disk/text-file";
import { writeAtomically } from "#support/disk";
import { causeOf, InputError } from "#support/errors";

/**
 * Replaces a file's text, keeping its encoding, but only if it still is `before`. With no
 * `before`, the file must not exist.
 */
export function replaceText(
  root: string,
  file: string,
  before: string | undefined,
  after: string,
): void {
  const absolute = path.join(root, file);
  try {
    if (before === undefined) {
      if (fs.lstatSync(absolute, { throwIfNoEntry: false })) throw new Error("it already exists");
      writeAtomically(absolute, after);
      return;
    }
    const { text, encode } = decode(fs.readFileSync(absolute));
    if (text !== before) throw new Error("it changed while livegate ran");
    const bytes = encode(after);
    if (decode(bytes).text !== after) throw new Error("its encoding cannot hold the new text");
    writeAtomically(absolute, bytes);
  } catch (error) {
    throw new InputError(`${file} was not written: ${causeOf(error)}.`);
  }
}
