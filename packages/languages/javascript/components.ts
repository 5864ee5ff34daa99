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
  const keep = (start: number, source: string): void => {
    // The semicolon ends the block before, whose last line may lack one.
    code += `\n${" ".repeat(start - code.length - 2)};${source}`;
  };
  const matter = file.endsWith(".astro") ? FRONT_MATTER.exec(text) : null;
  if (matter?.index === 0) keep(matter[1]?.length ?? 0, matter[2] ?? "");
  for (const { index, 1: tag, 2: source = "" } of text.matchAll(SCRIPT_BLOCK)) {
    if (tag && index >= code.length && !DATA_BLOCK.test(tag)) keep(index + tag.length, source);
  }
  return code;
}

/** A component's text without its code. */
export function markupOf(file: string, text: string): string {
  const body = file.endsWith(".astro") ? text.replace(FRONT_MATTER, "") : text;
  return body.replace(SCRIPT_BLOCK, "");
}
