import type { Receiver } from "./types.js";

const TEMPLATED = /[$%<{\s]|@[A-Z_]+@/;

/** An image's reference, if its name is fixed text. A templated tag is dropped. */
export function fixedImage(reference: string): string | undefined {
  const templatedAt = reference.search(TEMPLATED);
  // An upper-case word is no image but a token that a script replaces.
  if (templatedAt < 0) return /^[a-z0-9]/.test(reference) ? reference : undefined;
  const name = /^([a-z0-9][\w./-]*(?::\d+\/[\w./-]+)?)[:@][\w.:-]*$/.exec(
    reference.slice(0, templatedAt),
  )?.[1];
  // In `host:${PORT}/app`, the colon did not start a tag.
  return /[})]\//.test(reference.slice(templatedAt)) ? undefined : name;
}

export function imageFields(reference: string | undefined): Pick<Receiver, "image" | "ours"> {
  if (reference === undefined) return {};
  const image = fixedImage(reference);
  return image === undefined ? { ours: true } : { image };
}

export function withoutTag(image: string): string {
  return image.replace(/@.*/, "").replace(/:[^/]*$/, "");
}
