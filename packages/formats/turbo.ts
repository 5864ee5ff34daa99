import { isVariableName } from "#sources/key-names";
import { defineFormat } from "./collector.js";
import { parseJson } from "./json.js";
import type { TurboTask } from "./types.js";
import { entriesOf, get, scalarsIn, textAt, type YamlNode } from "./yaml/nodes.js";

export const turboJson = defineFormat({
  name: "turbo",
  claims: (file) => /(?:^|\/)turbo\.jsonc?$/.test(file),

  collect(out) {
    const root = parseJson(out.lines);
    const wildcards = new Set<string>();
    /** Before version 1.5, keys stood among the dependencies as `$KEY`, which `sigil` picks. */
    const list = (node: YamlNode | undefined, sigil = ""): string[] | undefined =>
      node &&
      scalarsIn(node).map((item) => {
        const name = item.value.startsWith(sigil) ? item.value.slice(sigil.length) : "";
        if (isVariableName(name)) out.site("document", name, out.source.part(item), sigil.length);
        else if (/^[\w*]+$/.test(name)) wildcards.add(name);
        return item.value;
      });
    const tasks = entriesOf(get(root, "tasks") ?? get(root, "pipeline")).map(
      ({ key, value: task }): TurboTask => ({
        name: key.value,
        ...out.lines.span(key.start, key.end),
        dependsOn: list(get(task, "dependsOn"), "$"),
        env: list(get(task, "env")),
        passThroughEnv: list(get(task, "passThroughEnv")),
        ...(textAt(task, "extends") === "false" && { startsAfresh: true }),
      }),
    );
    list(get(root, "globalDependencies"), "$");
    // Version 1, which says `pipeline`, is loose by default.
    const usualMode = get(root, "pipeline") ? "loose" : "strict";
    out.turbo = {
      tasks,
      extends: scalarsIn(get(root, "extends")).map(({ value }) => value),
      envMode: textAt(root, "global", "envMode") ?? textAt(root, "envMode") ?? usualMode,
      env: list(get(root, "global", "env") ?? get(root, "globalEnv")) ?? [],
      passThroughEnv:
        list(get(root, "global", "passThroughEnv") ?? get(root, "globalPassThroughEnv")) ?? [],
    };
    if (wildcards.size > 0) out.deployment = { format: "other", wildcards: [...wildcards] };
  },
});
