import { isKeyWord } from "#sources/key-names";
import { baseName } from "#support/paths";
import { defineFormat } from "../collector.js";
import { interpolationsIn } from "../interpolation.js";
import { parseDotenv } from "./parse.js";

const NAME =
  /^\.env(?:$|[._-])|.\.env(?:$|\.)|^(?:dot)?env[._-](?:example|sample|template|dist|defaults|local)|^\.dev\.vars|^\.flaskenv$/i;
const ANOTHER_FORMAT =
  /\.(?:[cm]?[jt]sx?|vue|svelte|json[c5]?|ya?ml|toml|xml|html|mdx?|rst|py|rb|go|rs|php|sh|ps1|bat|snap|map|vault|enc|gpg|age)$/i;
const SYSTEM_FOLDER = /(?:^|\/)(?:etc\/(?:default|sysconfig)\/[^/.]+|environment\.d\/[^/]+\.conf)$/;

export const dotenv = defineFormat({
  name: "dotenv",
  claims(file, text) {
    if (SYSTEM_FOLDER.test(file)) return !text.startsWith("#!");
    const name = baseName(file);
    return NAME.test(name) && !ANOTHER_FORMAT.test(name);
  },
  collect(out) {
    const entries = parseDotenv(out.source.value);
    const keys = new Set(entries.map(({ key }) => key));
    for (const { key, start, value, valueStart, quote, commented } of entries) {
      out.site(commented ? "document" : "supply", key, out.source, start).group = 0;
      if (quote === "'") continue;
      for (const { name, offset, braced, escaped } of interpolationsIn(value)) {
        // A password may hold a `$`, and no part of a value may be kept.
        const startsWord = !/\w/.test(value.charAt(offset - 2));
        const isName = braced || keys.has(name) || (startsWord && isKeyWord(name));
        if (escaped || !isName || name === key) continue;
        if (commented) out.mention(name);
        else out.site("read", name, out.source, valueStart + offset);
      }
    }
  },
});
