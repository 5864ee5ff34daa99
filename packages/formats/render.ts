import { isVariableName } from "#sources/key-names";
import { defineFormat } from "./collector.js";
import { imageFields } from "./deployment/image.js";
import type { Bundle, Env, ServiceFacts } from "./deployment/types.js";
import { collectShell } from "./shell/collect.js";
import { entriesOf, get, itemsOf, nodesIn, scalarAt, textAt, type YamlNode } from "./yaml/nodes.js";
import { parseYamlOrTemplate } from "./yaml/templated.js";

export const render = defineFormat({
  name: "render",
  claims: (file, text) =>
    /(?:^|\/)render(?:[.-][\w.-]+)?\.ya?ml$/.test(file) &&
    /^(?:services|envVarGroups|projects):/m.test(text),
  collect(out) {
    const services: ServiceFacts[] = [];
    const bundles: Bundle[] = [];
    out.deployment = { format: "other", services, bundles };
    const envOf = (holder: YamlNode): Env => {
      const env: Env = { supplies: [], references: [] };
      for (const item of itemsOf(get(holder, "envVars"))) {
        const key = scalarAt(item, "key");
        const group = textAt(item, "fromGroup");
        const copied = textAt(item, "fromService", "envVarKey");
        if (key && isVariableName(key.value)) {
          env.supplies.push(out.supply(key.value, out.source.part(key), 0, { group: holder }));
        }
        if (group) env.references.push({ kind: "object", name: `EnvGroup/${group}` });
        if (copied && copied !== key?.value) out.mention(copied);
      }
      return env;
    };
    // Both lists may also stand in a project's environments.
    for (const node of parseYamlOrTemplate(out.source.value).flatMap((root) => [
      ...nodesIn(root),
    ])) {
      for (const group of itemsOf(get(node, "envVarGroups"))) {
        bundles.push({ name: `EnvGroup/${textAt(group, "name") ?? ""}`, ...envOf(group) });
      }
      for (const service of itemsOf(get(node, "services"))) {
        const image = imageFields(textAt(service, "image", "url") ?? "");
        const receiver = { ...envOf(service), ...image };
        for (const { key, value } of entriesOf(service)) {
          if (!key.value.endsWith("Command") || value.kind !== "scalar") continue;
          receiver.supplies.push(...collectShell(out, out.source.part(value)).supplies);
        }
        const name = scalarAt(service, "name");
        if (!name) continue;
        services.push({
          name: name.value,
          ...out.lines.span(name.start, name.end),
          aliases: [],
          receivers: [receiver],
        });
      }
    }
  },
});
