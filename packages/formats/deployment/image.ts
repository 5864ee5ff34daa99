import type { Receiver } from "./types.js";

/** An upper-case word is no image but a token that a script replaces. */
const COMPUTED =
  /\$?\{\{.*?\}\}|\$\{(?:[^{}]|\{[^{}]*\})*\}|\$\(.*?\)|\$\w+|<.*?>|([%@])\w+\1|^_*[A-Z][A-Z_]*/g;

/** An image's reference, with `*` for the parts of its name that are computed. Such a tag is dropped. */
export function imageName(reference: string): string {
  const name = reference.replace(COMPUTED, "*").replace(/[:@][^/]*\*[^/]*$/, "");
  return /^[a-z0-9*][\w*./:@-]*$/.test(name) ? name : "*";
}

export function imageFields(reference: string | undefined): Pick<Receiver, "image"> {
  return reference === undefined ? {} : { image: imageName(reference) };
}

export function withoutTag(image: string): string {
  return image.replace(/@.*/, "").replace(/:[^/]*$/, "");
}
