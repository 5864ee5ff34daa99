import { isKeyShaped, isKeyWord, isVariableName, keyWordsOutsideValues } from "#sources/key-names";
import { defineFormat } from "../collector.js";
import { imageName } from "../deployment/image.js";
import type { Bundle } from "../deployment/types.js";
import { ManifestReader } from "../kubernetes/manifest.js";
import { unlessUnreadable } from "../unreadable.js";
import { entriesOf, get, itemsOf, textAt, type YamlNode } from "../yaml/nodes.js";
import { parseYamlOrTemplate } from "../yaml/templated.js";

const NAME =
  /(?:^|\/)(?:[\w.-]+[._-])?values(?:[._-][\w.-]+)?\.ya?ml$|(?:^|\/)values\/[^/]+\.ya?ml$/;
const MAY_HOLD_KEYS =
  /^[^#\n]*(?:\b[A-Z][A-Z0-9_]+["']?:|\bname: +["']?[A-Z][A-Z0-9_]+\b|(?:configMap|secret)Ref:)/m;
/** A template may put any one-word setting into the environment, so that is a value. */
const SETTING = /: +["']?[\w-]+["']?(?=[ \t]*(?:#|\r?$))/gm;
const ENV_HOLDER = /env|vars|variables/i;

export const helmValues = defineFormat({
  name: "helm",
  claims: (file, text) => NAME.test(file) && !/^(?:apiVersion|kind):/m.test(text),
  collect(out) {
    const bundles: Bundle[] = [];
    const images: Record<string, string> = {};
    out.deployment = { format: "helm-values", bundles, images };
    if (!MAY_HOLD_KEYS.test(out.source.value)) {
      const parse = (): YamlNode[] => parseYamlOrTemplate(out.source.value);
      for (const root of (out.source.value.includes("image:") && unlessUnreadable(parse)) || [])
        collectImages(root, "", images);
      for (const word of keyWordsOutsideValues(out.source.value.replace(SETTING, "")))
        out.mention(word);
      return;
    }
    const reader = new ManifestReader(out);
    const visit = (
      node: YamlNode,
      path: readonly string[],
      imageAbove: string | undefined,
    ): void => {
      if (node.kind === "scalar") return;
      const image = get(node, "image") ? imageOf(node) : imageAbove;
      const holdsEnv = ENV_HOLDER.test(path.at(-1) ?? "");
      const isList = isEnvList(node);
      const supplies = isList
        ? reader.envList(node)
        : reader.envMap(node, holdsEnv ? isKeyShaped : isKeyWord);
      const references =
        node.kind === "list" && /envFrom/i.test(path.at(-1) ?? "") ? reader.envFrom(node) : [];
      if (supplies.length + references.length > 0) {
        bundles.push({
          name: `values/${path.join(".")}`,
          supplies,
          references,
          ...(image && { image }),
        });
      }
      if (node.kind === "list" && !isList)
        for (const item of node.items) visit(item, [...path, "*"], image);
      for (const { key, value } of entriesOf(node)) {
        if (value.kind === "scalar" && !/[\s$]/.test(value.value)) reader.taken.add(value);
        // The chart's own image is not that of a component which has none here.
        if (!reader.taken.has(value))
          visit(
            value,
            [...path, key.value],
            path.length > 0 || ENV_HOLDER.test(key.value) ? image : undefined,
          );
      }
    };
    for (const root of parseYamlOrTemplate(out.source.value)) {
      visit(root, [], undefined);
      collectImages(root, "", images);
      reader.mentionTheRest(root);
    }
  },
});

export const helmChart = defineFormat({
  name: "helm",
  claims: (file) => /(?:^|\/)Chart\.yaml$/.test(file),
  collect(out) {
    const [root] = parseYamlOrTemplate(out.source.value);
    const dependencies = itemsOf(get(root, "dependencies")).flatMap((dependency) => {
      const chart = textAt(dependency, "name");
      const isRemote = /^(?!file:)./.test(textAt(dependency, "repository") ?? "");
      return chart && isRemote ? { key: textAt(dependency, "alias") ?? chart, chart } : [];
    });
    out.deployment = {
      format: "helm-chart",
      chart: { name: textAt(root, "name") ?? "", dependencies },
    };
  },
});

/** `- name: KEY` with a value. Ports and volumes have names too, but in lower case. */
export function isEnvList(node: YamlNode): boolean {
  return (
    node.kind === "list" &&
    node.items.some((item) => {
      const name = textAt(item, "name") ?? "";
      const hasValue = get(item, "value") ?? get(item, "valueFrom");
      return (
        isKeyWord(name) || (hasValue !== undefined && isVariableName(name) && isKeyShaped(name))
      );
    })
  );
}

function collectImages(node: YamlNode, prefix: string, images: Record<string, string>): void {
  const [name, registry] = [imageOf(node), textAt(node, "image", "registry")];
  if (name) images[`${prefix}image`] = registry ? imageName(`${registry}/${name}`) : name;
  for (const { key, value } of entriesOf(node))
    collectImages(value, `${prefix}${key.value}.`, images);
}

function imageOf(node: YamlNode): string | undefined {
  const name =
    textAt(node, "image") ?? textAt(node, "image", "repository") ?? textAt(node, "image", "name");
  return name === undefined ? undefined : imageName(name);
}
