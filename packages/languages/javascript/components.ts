import type { Offsets } from "#support/offsets";

const COMPONENT = /\.(?:vue|svelte|astro)$/;
// A comment is matched too, so that a script tag inside one is passed over.
const SCRIPT_BLOCK =
  /<!--[^]*?-->|(<script(?:\s(?:"[^"]*"|'[^']*'|[^"'>])*)?>)([^]*?)<\/script\s*>/g;
const DATA_BLOCK = /\stype=["']?(?!module|(?:text|application)\/(?:java|type)script|["'])|\/>$/;
const FRONT_MATTER = /^(\s*---)([^]*?)^---/m;

export function isComponent(file: string): boolean {
  return COMPONENT.test(file);
}

/** A component's text with all but its code blanked out, so that offsets stay as they are. */
export function codeOfComponent(file: string, text: string): string {
  let code = "";
  for (const { start, end } of codeBlocksOf(file, text)) {
    // The semicolon ends the block before, whose last line may lack one.
    code += `\n${" ".repeat(start - code.length - 2)};${text.slice(start, end)}`;
  }
  return code;
}

/** Where a component's code is, each block with its opening tag if it has one. */
export function codeBlocksOf(file: string, text: string): (Offsets & { tag?: string })[] {
  const matter = file.endsWith(".astro") ? FRONT_MATTER.exec(text) : null;
  const [, fence = "", front = ""] = matter?.index === 0 ? matter : [];
  const first = { start: fence.length, end: fence.length + front.length };
  const scripts = [...text.matchAll(SCRIPT_BLOCK)].flatMap(({ index, 1: tag, 2: code = "" }) =>
    tag && index >= first.end && !DATA_BLOCK.test(tag)
      ? { start: index + tag.length, end: index + tag.length + code.length, tag }
      : [],
  );
  return fence ? [first, ...scripts] : scripts;
}

/** A component's text without its code. */
export function markupOf(file: string, text: string): string {
  const body = file.endsWith(".astro") ? text.replace(FRONT_MATTER, "") : text;
  return body.replace(SCRIPT_BLOCK, "");
}
