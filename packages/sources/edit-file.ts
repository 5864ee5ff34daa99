import fs from "node:fs";
import path from "node:path";
import { removeLeftovers, writeAtomically } from "#support/disk";
import { codeOf, InputError, messageOf } from "#support/errors";
import { decode, encodeLike } from "#support/text";

export class NotWritten extends InputError {
  override name = "NotWritten";

  constructor(
    file: string,
    readonly reason: string,
  ) {
    super(`${file} was not written: ${reason}.`);
  }
}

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
    if (before === undefined && fs.lstatSync(absolute, { throwIfNoEntry: false })) {
      throw new Error("it already exists");
    }
    const content = before === undefined ? after : encodedLike(absolute, before, after);
    removeLeftovers(absolute);
    writeAtomically(absolute, content);
  } catch (error) {
    const code = codeOf(error);
    throw new NotWritten(file, code ? `it cannot be written (${code})` : messageOf(error));
  }
}

function encodedLike(absolute: string, before: string, after: string): Buffer {
  // The superuser could write it all the same.
  if ((fs.statSync(absolute).mode & 0o222) === 0) throw new Error("it is read-only");
  const bytes = fs.readFileSync(absolute);
  if (decode(bytes) !== before) throw new Error("it changed while livegate ran");
  if (!encodeLike(bytes, before).equals(bytes)) {
    throw new Error("it is not valid UTF-8, so writing it would damage it; save it as UTF-8");
  }
  return encodeLike(bytes, after);
}
