import { isVariableName } from "#sources/key-names";
import { defineFormat } from "./collector.js";
import { parseJson } from "./json.js";
import { entriesOf, get, scalarsIn } from "./yaml/nodes.js";

const ENV_LISTS = /^(?:globalEnv|globalPassThroughEnv|env|passThroughEnv)$/;
/** Before version 1.5, keys stood in these as `$KEY`. */
const OLD_LISTS = /^(?:globalDependencies|dependsOn)$/;

export const turbo = defineFormat({
  name: "turbo",
  claims: (file) => /(?:^|\/)turbo\.jsonc?$/.test(file),
  collect(out) {
    const root = parseJson(out);
    const tasks = entriesOf(get(root, "tasks") ?? get(root, "pipeline")).map(({ value }) => value);
    const wildcards = new Set<string>();
    for (const { key, value } of [root, get(root, "global"), ...tasks].flatMap(entriesOf)) {
      const isOld = OLD_LISTS.test(key.value);
      if (!isOld && !ENV_LISTS.test(key.value)) continue;
      for (const item of scalarsIn(value)) {
        if (isOld && !item.value.startsWith("$")) continue;
        const name = item.value.slice(Number(isOld));
        if (isVariableName(name)) out.site("document", name, out.source.part(item), Number(isOld));
        else if (/^[\w*]+$/.test(name)) wildcards.add(name);
      }
    }
    if (wildcards.size > 0) out.deployment = { format: "other", wildcards: [...wildcards] };
  },
});
