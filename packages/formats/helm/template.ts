import { isKeyWord } from "#sources/key-names";
import { distinct } from "#support/collections";
import { type Collector, defineFormat } from "../collector.js";
import type { Blind, Bundle, EnvReference } from "../deployment/types.js";
import { ManifestReader } from "../kubernetes/manifest.js";
import { get, nodesIn, type YamlNode } from "../yaml/nodes.js";
import { maskActions, parseOutline } from "../yaml/outline.js";
import { type HelmAction, readActions } from "./actions.js";
import { isEnvList } from "./values.js";

const PATH = /(?:^|\/)templates\/.*\.(?:ya?ml|tpl)$/;
const HELM_ACTION =
  /(?<!\$)\{\{[^}]{0,200}?(?:\.(?:Values|Release|Chart)\b|\b(?:define|include|template) ")/;
const FROM_VALUES = "this template action may add keys when the chart is installed";

export const helmTemplate = defineFormat({
  name: "helm",
  claims: (file, text) => PATH.test(file) && HELM_ACTION.test(text),
  collect(out) {
    const text = out.source.value;
    const { actions, definitions } = readActions(text);
    const masked = maskActions(text, actions);
    const bundles: Bundle[] = [];
    out.deployment = { format: "kubernetes", bundles };

    const read = (start: number, end: number): { reader: ManifestReader; roots: YamlNode[] } => {
      const { roots, ends } = parseOutline(text, masked, start, end);
      const referencesIn = (node: YamlNode): EnvReference[] =>
        referencesBetween(actions, node.start, ends.get(node) ?? node.start);
      const blindIn = (node: YamlNode): Blind | undefined => {
        const last = ends.get(node) ?? node.start;
        const action = actions.find(
          ({ start: at, prints }) =>
            prints && at >= node.start && at < last && mayAddKeys(text.slice(node.start, at)),
        );
        return action && { ...out.lines.span(action.start, action.end), reason: FROM_VALUES };
      };
      return { reader: new ManifestReader(out, out.source, { referencesIn, blindIn }), roots };
    };
    let from = 0;
    for (const { name, start, end } of [...definitions, { name: "", start: text.length, end: 0 }]) {
      const outside = read(from, start);
      for (const root of outside.roots) outside.reader.read(root);
      if (name === "") continue;
      const { reader, roots } = read(start, end);
      const supplies = roots.flatMap((root) => keysInFragment(reader, root));
      const references = referencesBetween(actions, start, end);
      for (const root of roots) {
        for (const node of nodesIn(root)) references.push(...reader.envFrom(envFromOf(node)));
        reader.read(root);
      }
      if (supplies.length + references.length > 0)
        bundles.push({ name: `template/${name}`, supplies, references });
      from = end;
    }
    mentionActions(out, actions);
  },
});

/** Whether the action after this text stands for a key or for whole entries, and not for a value. */
function mayAddKeys(text: string): boolean {
  const before = text.replace(/(?<=\n[ \t]*)\{\{.*\}\}/g, "").trimEnd();
  const isOnOwnLine = /\n[ -]*$/.test(text);
  const field = /(\w+):(?: *[|>]-?)?$/.exec(before)?.[1];
  if (field !== undefined && field !== "name")
    return /^(?:env|envFrom|data|stringData)$/.test(field);
  const list = before.match(/\w+(?=:\s*\n *- )/g)?.at(-1);
  return isOnOwnLine || (list === "env" && /- name: *["']?\w*$/.test(before));
}

/** A named template is a piece of something else, so keys are known by their look. */
function keysInFragment(reader: ManifestReader, root: YamlNode): number[] {
  return [...nodesIn(root)].flatMap((node) =>
    isEnvList(node) ? reader.envList(node) : reader.envMap(node, isKeyWord),
  );
}

function envFromOf(node: YamlNode): YamlNode | undefined {
  return (get(node, "configMapRef") ?? get(node, "secretRef")) ? node : undefined;
}

function referencesBetween(
  actions: readonly HelmAction[],
  start: number,
  end: number,
): EnvReference[] {
  const references = actions.flatMap((action) =>
    action.start >= start && action.start < end ? action.references : [],
  );
  return distinct(references);
}

/** `.Values.config.API_URL` uses that key of the values, unless it is passed on under its name. */
function mentionActions(out: Collector, actions: readonly HelmAction[]): void {
  const supplied = new Set(out.finish().sites.map(({ key }) => key));
  for (const { code } of actions) {
    // Elsewhere, a string is more likely a value than a name.
    const takesNames = /\b(?:dict|dig|get|hasKey|include|index|list|set)\b/.test(code);
    const named = code.replace(takesNames ? /\bdefault\s+"[^"]*"/g : /"[^"]*"/g, "");
    for (const [word] of named.matchAll(/(?<=[."])\w+/g)) {
      if (isKeyWord(word) && !supplied.has(word)) out.mention(word);
    }
  }
}
