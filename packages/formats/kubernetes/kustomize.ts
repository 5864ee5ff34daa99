import { isVariableName } from "#sources/key-names";
import { type Collector, defineFormat } from "../collector.js";
import { imageName } from "../deployment/image.js";
import type { Bundle, DeploymentFacts, Patch } from "../deployment/types.js";
import { unlessUnreadable, Unreadable } from "../unreadable.js";
import {
  entriesOf,
  get,
  itemsOf,
  scalarAt,
  scalarsIn,
  textAt,
  type YamlNode,
} from "../yaml/nodes.js";
import { parseYaml } from "../yaml/parse.js";
import { parseYamlOrTemplate } from "../yaml/templated.js";
import { readJsonPatch } from "./json-patch.js";
import { ManifestReader, objectName } from "./manifest.js";

const GENERATORS = { configMapGenerator: "ConfigMap", secretGenerator: "Secret" };

export const kustomize = defineFormat({
  name: "kubernetes",
  claims: (file) => /(?:^|\/)(?:kustomization\.ya?ml|Kustomization)$/.test(file),
  collect(out) {
    const bundles: Bundle[] = [];
    const includes: string[] = [];
    const patches: Patch[] = [];
    const builds: DeploymentFacts["builds"] = [];
    out.deployment = { format: "kubernetes", bundles, includes, patches, builds };
    for (const root of parseYamlOrTemplate(out.source.value)) {
      const listed = (...fields: string[]): YamlNode[] =>
        fields.flatMap((field) => itemsOf(get(root, field)));
      includes.push(...listed("resources", "bases").flatMap((item) => textAt(item) ?? []));
      for (const image of listed("images")) {
        const [name, sameAs] = [textAt(image, "name"), textAt(image, "newName")];
        if (name && sameAs) builds.push({ image: name, sameAs: imageName(sameAs) });
      }
      for (const [field, kind] of Object.entries(GENERATORS)) {
        bundles.push(...listed(field).map((generator) => generated(out, generator, kind)));
      }
      for (const patch of listed(
        "components",
        "patchesStrategicMerge",
        "patches",
        "patchesJson6902",
      ))
        patches.push({ ...contentOf(out, patch), target: targetOf(get(patch, "target")) });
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
    ...(textAt(generator, "behavior") === "replace" && { resets: { supplies: true } }),
  };
}

function contentOf(out: Collector, patch: YamlNode): Patch {
  const written = scalarAt(patch) ?? scalarAt(patch, "patch") ?? scalarAt(patch, "path");
  if (!written || !/[\n{]/.test(written.value)) return { path: written?.value };
  const roots = unlessUnreadable(() => parseYaml(written.value));
  if (!roots)
    throw new Unreadable(`the patch at line ${out.lines.lineAt(written.start)} is not valid YAML`);
  const reader = new ManifestReader(out, out.source.part(written));
  for (const root of roots) {
    if (root.kind === "list") readJsonPatch(reader, root);
    else reader.read(root);
  }
  return { inline: out.deploymentFacts().services?.splice(0) };
}

function targetOf(target: YamlNode | undefined): Patch["target"] {
  const isVague = entriesOf(target).some(({ key }) => key.value.endsWith("Selector"));
  const [name, kind] = [textAt(target, "name"), textAt(target, "kind")];
  return target && { name, kind, ...(isVague && { vague: true }) };
}
