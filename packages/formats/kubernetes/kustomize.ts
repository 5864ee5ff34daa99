import { isVariableName } from "#sources/key-names";
import { type Collector, defineFormat } from "../collector.js";
import type { Bundle, Receiver, ServiceFacts } from "../deployment/types.js";
import { unlessUnreadable, Unreadable } from "../unreadable.js";
import {
  entriesOf,
  get,
  itemsOf,
  nodesIn,
  scalarAt,
  scalarsIn,
  textAt,
  type YamlNode,
} from "../yaml/nodes.js";
import { parseYaml } from "../yaml/parse.js";
import { parseYamlOrTemplate } from "../yaml/templated.js";
import { ManifestReader, objectName } from "./manifest.js";

const GENERATORS = { configMapGenerator: "ConfigMap", secretGenerator: "Secret" };

export const kustomize = defineFormat({
  name: "kubernetes",
  claims: (file) => /(?:^|\/)(?:kustomization\.ya?ml|Kustomization)$/.test(file),
  collect(out) {
    const services: ServiceFacts[] = [];
    const bundles: Bundle[] = [];
    const includes: string[] = [];
    const patches: string[] = [];
    const ownImages: string[] = [];
    out.deployment = { format: "kubernetes", services, bundles, includes, patches, ownImages };
    for (const root of parseYamlOrTemplate(out.source.value)) {
      const listed = (...fields: string[]): YamlNode[] =>
        fields.flatMap((field) => itemsOf(get(root, field)));
      includes.push(
        ...listed("resources", "bases", "components")
          .flatMap(scalarsIn)
          .map(({ value }) => value),
      );
      for (const image of listed("images")) {
        if (get(image, "newName")) ownImages.push(textAt(image, "name") ?? "");
      }
      for (const [field, kind] of Object.entries(GENERATORS)) {
        bundles.push(...listed(field).map((generator) => generated(out, generator, kind)));
      }
      for (const patch of listed("patches", "patchesStrategicMerge", "patchesJson6902")) {
        const receiver = readPatch(out, patch, patches);
        if (!get(patch, "target") || receiver.supplies.length + receiver.references.length === 0)
          continue;
        // Labels and patterns are not evaluated: such a target is taken for every workload.
        const name = /^[\w.-]+$/.exec(textAt(patch, "target", "name") ?? "")?.[0] ?? "";
        const span = out.lines.span(patch.start, patch.start);
        services.push({ name, ...span, aliases: [], receivers: [receiver], patch: true });
      }
      // `replacements` and `vars` may pick a key out of a ConfigMap.
      for (const { value } of listed("replacements", "vars").flatMap(scalarsIn))
        out.mentionWordsIn(value);
    }
  },
});

function generated(out: Collector, generator: YamlNode, kind: string): Bundle {
  const supplies = scalarsIn(get(generator, "literals")).flatMap((literal) => {
    const [key = ""] = literal.value.split("=", 1);
    return isVariableName(key)
      ? out.supply(key, out.source.part(literal), 0, { group: generator })
      : [];
  });
  const paths = [get(generator, "envs"), get(generator, "env")].flatMap(scalarsIn);
  return {
    name: objectName(kind, textAt(generator, "name") ?? ""),
    supplies,
    references: paths.map(({ value }) => ({ kind: "file", path: value })),
  };
}

/** Returns what the patch gives to its `target`. One that names a workload is read as that too. */
function readPatch(out: Collector, patch: YamlNode, paths: string[]): Receiver {
  const receiver: Receiver = { supplies: [], references: [] };
  const written =
    patch.kind === "scalar" ? patch : (scalarAt(patch, "patch") ?? scalarAt(patch, "path"));
  if (!written) return receiver;
  if (!/[\n{]/.test(written.value)) {
    paths.push(written.value);
    if (get(patch, "target")) receiver.references.push({ kind: "file", path: written.value });
    return receiver;
  }
  const reader = new ManifestReader(out, out.source.part(written));
  for (const root of parseInline(out, written.value, written.start)) {
    if (root.kind === "list") return readPatchOperations(reader, root);
    if (!get(patch, "target") || get(root, "data")) reader.read(root);
    else {
      for (const node of nodesIn(root)) {
        receiver.supplies.push(...reader.envList(get(node, "env")));
        receiver.references.push(...reader.envFrom(get(node, "envFrom")));
      }
    }
  }
  return receiver;
}

function parseInline(out: Collector, text: string, start: number): YamlNode[] {
  const roots = unlessUnreadable(() => parseYaml(text));
  if (roots) return roots;
  throw new Unreadable(`the patch at line ${out.lines.lineAt(start)} is not valid YAML`);
}

/** A JSON patch: `- { op: add, path: /spec/.../env/-, value: { name: KEY } }`. */
export function readPatchOperations(reader: ManifestReader, operations: YamlNode): Receiver {
  const receiver: Receiver = { supplies: [], references: [] };
  for (const operation of itemsOf(operations)) {
    const field = /\/(env|envFrom)(?:\/(?:-|\d+))?$/.exec(textAt(operation, "path") ?? "")?.[1];
    const value = get(operation, "value");
    if (
      textAt(operation, "op") === "test" ||
      (entriesOf(value).length === 0 && value?.kind !== "list")
    )
      continue;
    if (field === "env") receiver.supplies.push(...reader.envList(value));
    if (field === "envFrom") receiver.references.push(...reader.envFrom(value));
  }
  return receiver;
}
