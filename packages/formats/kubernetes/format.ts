import { defineFormat } from "../collector.js";
import { parseYamlOrTemplate } from "../yaml/templated.js";
import { readJsonPatch } from "./json-patch.js";
import { ManifestReader } from "./manifest.js";

const YAML_FILE = /\.ya?ml(?:\.(?:j2|tpl|tmpl|template|example|sample))?$/;
const KIND = /^(?:- |\{.*?| {1,4})?["']?\bkind["']?: /m;
const HOLDS_KEYS =
  /\b(?:containers|env|envFrom)["']?:|\bkind["']?: +["']?(?:ConfigMap|(?:Sealed|External)?Secret)\b/;
const SCHEMA = /^(?:kind: +["']?CustomResourceDefinition|openapi:|swagger:|lockfileVersion:)/m;
const PATCH_OPERATIONS =
  /(?:^[- ] |^ +|[{,] *)"?path"?: *["']?\/(?:spec\/\S*[cC]ontainers\/|data\/[A-Z_]+\b)/m;
const OPERATIONS_FILE = /^(?:\s|#.*[\r\n]|---)*(?:- |\[)[^]{0,300}?\bop"?:/;

export const kubernetes = defineFormat({
  name: "kubernetes",
  claims: (file, text) =>
    (YAML_FILE.test(file) &&
      text.includes("apiVersion") &&
      KIND.test(text) &&
      documentsIn(text).some(({ holdsKeys }) => holdsKeys)) ||
    (/\.(?:json|ya?ml)$/.test(file) && OPERATIONS_FILE.test(text) && PATCH_OPERATIONS.test(text)),
  resembles: (file, head) =>
    YAML_FILE.test(file) && (head === "" || (head.includes("apiVersion") && KIND.test(head))),
  collect(out) {
    const text = out.source.value;
    out.deployment = { format: "kubernetes" };
    for (const { start, end, holdsKeys } of documentsIn(text)) {
      if (!holdsKeys) {
        out.mentionWordsIn(text.slice(start, end));
        continue;
      }
      const reader = new ManifestReader(out);
      for (const root of parseYamlOrTemplate(text, start, end)) {
        if (root.kind === "list") readJsonPatch(reader, root);
        else reader.read(root);
      }
    }
  },
});

/** Parsing is slow, and most of a large bundle of manifests is schemas and roles. */
function documentsIn(text: string): { start: number; end: number; holdsKeys: boolean }[] {
  const starts = [0, ...[...text.matchAll(/^---(?=\s|$)/gm)].map(({ index }) => index)];
  return starts.map((start, index) => {
    const end = starts[index + 1] ?? text.length;
    const document = text.slice(start, end);
    const holdsKeys =
      !SCHEMA.test(document) && (HOLDS_KEYS.test(document) || PATCH_OPERATIONS.test(document));
    return { start, end, holdsKeys };
  });
}
