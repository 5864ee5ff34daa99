import { keyName, unwrap } from "#languages/javascript/syntax";
import type { Node } from "#languages/javascript/tree";
import { nameMatcher } from "#support/globs";
import { configScript, installedFor, propertiesNamed } from "../setup.js";
import type { Tool } from "../types.js";

/** What `runtimeConfig` holds without being told, and the settings of Nuxt's own command. */
const BUILT_IN = ["APP*", "HOST", "PORT", "SSL*", "TELEMETRY*", "DEVTOOLS*"];

/** `NUXT_PUBLIC_API_BASE` overrides `runtimeConfig.public.apiBase` when the server starts. */
export const nuxt: Tool = {
  name: "Nuxt",
  keys: { reads: "NITRO_*", inlines: "NUXT_PUBLIC_" },
  readsKey(repository, folder, key) {
    if (!key.startsWith("NUXT_") || !installedFor(repository, folder).has("nuxt")) return false;
    const config = configScript(repository, folder, "nuxt.config");
    // A module, a layer or a spread may add any entry.
    if (
      !config ||
      propertiesNamed(config, "modules", "extends").length + config.nodes("SpreadElement").length >
        0
    )
      return true;
    const entries = propertiesNamed(config, "runtimeConfig").flatMap(({ value }) =>
      entriesOf(value),
    );
    return nameMatcher([...BUILT_IN, ...entries])(key.slice("NUXT_".length).replaceAll("_", ""));
  },
};

/** Each entry's path, in upper case with no separators. `*` stands for what is not written out. */
function entriesOf(value: Node): string[] {
  const node = unwrap(value);
  if (node.type === "Literal") return [""];
  if (node.type !== "ObjectExpression") return ["*"];
  const below = node.properties.flatMap((property) => {
    if (property.type !== "Property") return ["*"];
    const name = keyName(property)?.toUpperCase().replace(/[\W_]/g, "") ?? "*";
    return entriesOf(property.value).map((rest) => name + rest);
  });
  return ["", ...below];
}
