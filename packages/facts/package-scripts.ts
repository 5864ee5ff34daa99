import { baseName } from "#support/paths";
import { defineFormat } from "./collector.js";
import { parseJson } from "./json.js";
import { collectShell } from "./shell/collect.js";
import { mentionScalars } from "./yaml/mentions.js";
import { entriesOf, get } from "./yaml/nodes.js";

const MAY_TOUCH_ENV = /(?<![\w-])[A-Za-z_]\w*=|\$\{?[A-Za-z_]|-e [A-Z]/;

export const packageScripts = defineFormat({
  name: "package-script",
  claims: (file, text) =>
    baseName(file) === "package.json" &&
    ((text.includes('"scripts"') && MAY_TOUCH_ENV.test(text)) || !isJson(text)),
  resembles: (file) => baseName(file) === "package.json",
  collect(out) {
    const root = parseJson(out);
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

/** A manifest with no key in it still says which tests run, so a broken one must be known. */
function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
