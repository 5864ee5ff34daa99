import { isKeyShaped, isKeyWord, isVariableName } from "#sources/key-names";
import type { Collector } from "../collector.js";
import { imageFields } from "../deployment/image.js";
import type { Env, Receiver, Reference, ServiceFacts } from "../deployment/types.js";
import type { Excerpt } from "../excerpt.js";
import { scalarsLeft, type Taken } from "../yaml/mentions.js";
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

const ACTIONS = /\{\{[^]*?\}\}/g;

/** `printf "%s-worker"`, `include "app.worker.fullname"`, `.Values.worker.name` */
const NAME_HINT = /"%s-([\w-]+)"|(?:"[\w-]+|\.Values)\.([\w-]+)\.(?:full)?[nN]ame\b/;

/** What a Helm template adds to plain manifests. */
export interface Templating {
  /** The values and named templates that actions within a node bring in. */
  referencesIn(node: YamlNode): Reference[];
}

/** Reads Kubernetes objects, whose nodes have their positions in `source`. */
export class ManifestReader {
  readonly taken: Taken = new Set();

  constructor(
    readonly out: Collector,
    readonly source: Excerpt = out.source,
    readonly templating?: Templating,
  ) {}

  read(root: YamlNode): void {
    const kind = textAt(root, "kind") ?? "";
    if (kind.endsWith("List") && get(root, "items")) {
      for (const item of itemsOf(get(root, "items"))) this.read(item);
      return;
    }
    if (/^(?:ConfigMap|(?:Sealed|External)?Secret)$/.test(kind)) this.#bundle(root, kind);
    else this.#workload(root, kind);
    this.mentionTheRest(root);
  }

  mentionTheRest(root: YamlNode): void {
    for (const { value } of scalarsLeft(root, this.taken)) {
      this.out.mentionWordsIn(value.replace(ACTIONS, " "));
      this.#mentionExpansions(value);
    }
  }

  /** `- name: KEY` items, or the `KEY: value` map that some custom resources have instead. */
  envList(list: YamlNode | undefined): number[] {
    this.taken.add(list);
    const items = itemsOf(list).filter(
      (item) => get(item, "name") && textAt(item, "$patch") !== "delete",
    );
    if (items.length === 0) return this.envMap(list, isKeyShaped);
    return items.flatMap((item) => {
      // Each branch of a template's `if` may give the name.
      const names = entriesOf(item).flatMap(({ key, value }) =>
        key.value === "name" && value.kind === "scalar" ? value : [],
      );
      this.#mentionExpansions(textAt(item, "value") ?? "", textAt(item, "name"));
      for (const { value: origin } of entriesOf(get(item, "valueFrom"))) {
        const key = textAt(origin, "key") ?? "";
        if (key !== textAt(item, "name") && isKeyShaped(key)) this.out.mention(key);
      }
      return names
        .filter(({ value }) => isVariableName(value))
        .map((name) => this.out.supply(name.value, this.source.part(name), 0, { group: list }));
    });
  }

  envMap(map: YamlNode | undefined, isKey: (name: string) => boolean): number[] {
    return entriesOf(map).flatMap(({ key, value }) => {
      if (!isKey(key.value)) return [];
      this.taken.add(value);
      return this.out.supply(key.value, this.source.part(key), 0, { group: map });
    });
  }

  envFrom(list: YamlNode | undefined): Reference[] {
    this.taken.add(list);
    return itemsOf(list).flatMap((item) => {
      const prefix = textAt(item, "prefix");
      return Object.entries({ ConfigMap: "configMapRef", Secret: "secretRef" }).flatMap(
        ([kind, field]) => {
          const name = textAt(item, field, "name");
          return name
            ? { kind: "object" as const, name: objectName(kind, name), ...(prefix && { prefix }) }
            : [];
        },
      );
    });
  }

  container(node: YamlNode): Receiver {
    const name = textAt(node, "name");
    const deleted = itemsOf(get(node, "env")).flatMap((item) =>
      textAt(item, "$patch") === "delete" ? (textAt(item, "name") ?? []) : [],
    );
    return {
      ...(name && !name.includes("{{") && { name }),
      supplies: this.envList(get(node, "env")),
      references: [
        ...this.envFrom(get(node, "envFrom")),
        ...(this.templating?.referencesIn(node) ?? []),
      ],
      ...imageFields(textAt(node, "image")),
      ...(deleted.length > 0 && { resets: { keys: deleted } }),
    };
  }

  #workload(root: YamlNode, kind: string): void {
    const receivers: Receiver[] = [];
    const containers = new Set<YamlNode>();
    for (const node of nodesIn(root)) {
      for (const field of ["containers", "initContainers"]) {
        for (const container of itemsOf(get(node, field))) {
          containers.add(container);
          // An action alone may stand for a container, or for all of them.
          const receiver = container.kind === "map" ? this.container(container) : undefined;
          if (receiver)
            receivers.push(field === "containers" ? receiver : { ...receiver, init: true });
        }
      }
      // Custom resources, such as a workflow's steps, have `env` in other places.
      if (!containers.has(node) && (get(node, "env") ?? get(node, "envFrom"))) {
        if (get(node, "env")?.kind !== "scalar") this.out.receiver(this.container(node));
      }
    }
    const isWorkload = /^(?:Deployment|StatefulSet|DaemonSet|Job|CronJob|Pod)$/.test(kind);
    if (receivers.length === 0 && isWorkload && this.templating) {
      receivers.push({ supplies: [], references: this.templating.referencesIn(root), ours: true });
    }
    const name = scalarAt(root, "metadata", "name") ?? scalarAt(root, "metadata", "generateName");
    const isChartTest = textAt(root, "metadata", "annotations", "helm.sh/hook")?.startsWith("test");
    if (!name || receivers.length === 0 || isChartTest) {
      for (const receiver of receivers) this.out.receiver(receiver);
      return;
    }
    const service: ServiceFacts = {
      ...namesOf(name.value, receivers),
      ...this.out.span(name.value, this.source.part(name)),
      receivers,
    };
    (this.out.deploymentFacts("kubernetes").services ??= []).push(service);
  }

  #bundle(root: YamlNode, kind: string): void {
    const maps = [get(root, "data"), get(root, "stringData"), get(root, "spec", "encryptedData")];
    const name = textAt(root, "spec", "target", "name") ?? textAt(root, "metadata", "name") ?? "";
    // Other keys name files, or are picked out singly by `valueFrom`.
    const env: Env = {
      supplies: maps.flatMap((map) => this.envMap(map, isKeyShaped)),
      references: this.templating?.referencesIn(root) ?? [],
    };
    for (const key of itemsOf(get(root, "spec", "data")).flatMap(
      (item) => scalarAt(item, "secretKey") ?? [],
    )) {
      if (isKeyShaped(key.value))
        env.supplies.push(this.out.supply(key.value, this.source.part(key), 0, { group: root }));
    }
    if (kind !== "ConfigMap") this.taken.add(root);
    // A file's text may use a key; any other value is a value.
    for (const scalar of maps.flatMap(scalarsIn))
      if (!scalar.value.includes("\n")) this.taken.add(scalar);
    const bundle = { name: objectName(kind === "ConfigMap" ? kind : "Secret", name), ...env };
    (this.out.deploymentFacts("kubernetes").bundles ??= []).push(bundle);
  }

  /** `$(KEY)`, which Kubernetes expands, and `${KEY}`, which a shell or `envsubst` does. */
  #mentionExpansions(text: string, ownKey?: string): void {
    for (const [, bracket, name = ""] of text.matchAll(/\$([({]?)([A-Z_][A-Z0-9_]*)\b/g)) {
      if (name !== ownKey && (bracket || ownKey === undefined || isKeyWord(name)))
        this.out.mention(name);
    }
  }
}

/** Spacing, trimming and quoting do not change what a templated name stands for. */
export function objectName(kind: string, name: string): string {
  const plain = name
    .replace(/\|\s*quote|(?<=\{\{)-|-(?=\}\})|[\s$]/g, "")
    .replaceAll("{{template", "{{include");
  return `${kind}/${plain}`;
}

/** Of `{{ include "app.fullname" . }}-worker`, the name is `worker`. */
function namesOf(
  written: string,
  receivers: readonly Receiver[],
): Pick<ServiceFacts, "name" | "aliases"> {
  const containers = receivers.flatMap(({ name, init }) => (init ? [] : (name ?? [])));
  const fixed = written.replace(ACTIONS, "-").replace(/-{2,}/g, "-").replace(/^-|-$/g, "");
  const name = fixed || (NAME_HINT.exec(written)?.slice(1).find(Boolean) ?? "");
  return { name, aliases: [...new Set(containers)].filter((alias) => alias !== name) };
}
