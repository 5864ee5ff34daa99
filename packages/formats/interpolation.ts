import { isKeyShaped } from "#sources/key-names";
import type { Collector } from "./collector.js";
import type { Excerpt } from "./excerpt.js";

export interface Interpolation {
  name: string;
  offset: number;
  braced: boolean;
  /** `$$NAME` or `\$NAME`: left for a later shell to expand. */
  escaped: boolean;
}

/** The `$NAME` and `${NAME...}` of a text, nested defaults included. */
export function interpolationsIn(text: string): Interpolation[] {
  if (!text.includes("$")) return [];
  return [...text.matchAll(/(?<!\$)(\\?\$+)(\{?)([A-Za-z_]\w*)/g)].map((match) => {
    const [whole, sigils = "", brace, name = ""] = match;
    const offset = match.index + whole.length - name.length;
    return { name, offset, braced: brace === "{", escaped: sigils.length % 2 === 0 };
  });
}

/**
 * Records a text's interpolations as reads. In the value of `key`, that key's own name only passes
 * it on; the result says whether it does.
 */
export function readInterpolations(out: Collector, excerpt: Excerpt, key?: string): boolean {
  let passedOn = false;
  for (const { name, offset, braced, escaped } of interpolationsIn(excerpt.value)) {
    if (name === key) passedOn = true;
    // `pa$sword` is more likely a value than a name.
    else if (!braced && !isKeyShaped(name)) continue;
    else if (!escaped) out.site("read", name, excerpt, offset);
    else if (key === undefined || braced) out.mention(name);
  }
  return passedOn;
}
