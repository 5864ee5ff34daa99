import path from "node:path";
import { isVariableName } from "#sources/key-names";
import { firstOf } from "#support/collections";
import { defineFormat } from "./collector.js";
import { commandIn } from "./deployment/commands.js";
import { imageFields } from "./deployment/image.js";
import type { Bundle, Env, Receiver, ServiceFacts } from "./deployment/types.js";
import { collectShell } from "./shell/collect.js";
import { entriesOf, get, itemsOf, nodesIn, scalarAt, textAt, type YamlNode } from "./yaml/nodes.js";
import { parseYamlOrTemplate } from "./yaml/templated.js";

const CHECKOUT = "/opt/render/project/src";
/** The service itself, then what runs before it with the same keys; each with its settings. */
const STEPS = [
  [undefined, "startCommand", "dockerCommand"],
  ["build", "buildCommand"],
  ["pre-deploy", "preDeployCommand"],
] as const;

export const render = defineFormat({
  name: "render",
  claims: (file, text) =>
    /(?:^|\/)render(?:[.-][\w.-]+)?\.ya?ml$/.test(file) &&
    /^(?:services|envVarGroups|projects):/m.test(text),
  collect(out) {
    const services: ServiceFacts[] = [];
    const bundles: Bundle[] = [];
    out.deployment = { format: "render", services, bundles };
    const envOf = (holder: YamlNode): Env => {
      const env: Env = { supplies: [], references: [] };
      for (const item of itemsOf(get(holder, "envVars"))) {
        const key = scalarAt(item, "key");
        const group = textAt(item, "fromGroup");
        const copied = textAt(item, "fromService", "envVarKey");
        if (key && isVariableName(key.value)) {
          const written = scalarAt(item, "value");
          const value = written && out.source.part(written);
          env.supplies.push(
            out.supply(key.value, out.source.part(key), 0, { group: holder, value }),
          );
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
        for (const { key, value } of entriesOf(service)) {
          if (key.value.endsWith("Command") && value.kind === "scalar")
            collectShell(out, out.source.part(value));
        }
        const env = envOf(service);
        const name = scalarAt(service, "name");
        if (!name) continue;
        const at = out.lines.span(name.start, name.end);
        const blind = { ...at, reason: "Render's dashboard may add keys" };
        const receivers = STEPS.flatMap(([step, ...fields]): Receiver | [] => {
          const node = firstOf(fields, (field) => get(service, field));
          const own = { ...env, ...codeOf(service), blind, command: node && commandIn(out, node) };
          if (step === undefined) return own;
          return node ? { ...own, name: step, init: true } : [];
        });
        services.push({ name: name.value, ...at, aliases: [], receivers });
      }
    }
  },
});

/** An image, a Dockerfile, or a checkout of the repository. */
function codeOf(service: YamlNode): Partial<Receiver> {
  const image = textAt(service, "image", "url");
  if (image !== undefined) return imageFields(image);
  const root = textAt(service, "rootDir") ?? ".";
  if ((textAt(service, "runtime") ?? textAt(service, "env")) !== "docker")
    return {
      mounts: [{ source: ".", target: CHECKOUT }],
      workdir: path.posix.join(CHECKOUT, root),
    };
  const context = path.posix.join(root, textAt(service, "dockerContext") ?? ".");
  const dockerfile = path.posix.join(root, textAt(service, "dockerfilePath") ?? "Dockerfile");
  return { build: { context, dockerfile } };
}
