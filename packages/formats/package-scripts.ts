import { baseName } from "#support/paths";
import { defineFormat } from "./collector.js";
import { parseJson } from "./json.js";
import { collectShell } from "./shell/collect.js";
import { mentionScalars } from "./yaml/mentions.js";
import { entriesOf, get } from "./yaml/nodes.js";

const MAY_TOUCH_ENV = /(?<![\w-])[A-Za-z_]\w*=|\$\{?[A-Za-z_]|-e [A-Z]/;
const STRING = /"(?:[^"\\\n]|\\.)*"/g;
/** Outside a string, it shows a generator's template, which is no manifest yet. */
const TEMPLATE_ACTION = /<%|\{%|\{\{[^{}\n]*\}\}/;

export const packageScripts = defineFormat({
  name: "package-script",
  claims(file, text) {
    if (baseName(file) !== "package.json") return false;
    // A manifest with no key in it still says which tests run, so a broken one must be known.
    if (!isJson(text) && !TEMPLATE_ACTION.test(text.replace(STRING, '""'))) return true;
    return text.includes('"scripts"') && MAY_TOUCH_ENV.test(text);
  },
  resembles: (file) => baseName(file) === "package.json",
  collect(out) {
    const root = parseJson(out.lines);
    const scripts = get(root, "scripts");
    for (const { value } of entriesOf(scripts)) {
      if (value.kind !== "scalar") continue;
      if (MAY_TOUCH_ENV.test(value.value)) collectShell(out, out.source.part(value));
      else out.mentionWordsIn(value.value);
    }
    mentionScalars(out, root, new Set([scripts]));
    out.markOwnKeysLocal();
  },
});

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
