import type { Span } from "#sources/facts";
import { isKeyShaped, isKeyWord, isVariableName } from "#sources/key-names";
import { firstOf } from "#support/collections";
import { lazy } from "#support/lazy";
import type { Collector } from "../collector.js";
import { commandIn } from "../deployment/commands.js";
import { imageFields } from "../deployment/image.js";
import type {
  Blind,
  Env,
  EnvReference,
  Receiver,
  ServiceFacts,
  StartCommand,
} from "../deployment/types.js";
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
  type YamlScalar,
} from "../yaml/nodes.js";
import { templateLineIn } from "../yaml/templated.js";

const ACTIONS = /\{\{[^]*?\}\}/g;

/** `printf "%s-worker"`, `include "app.worker.fullname"`, `.Values.worker.name` */
const IMAGE_IN_VALUES = /\.Values\.((?:\w+\.)*image)(?:\.repository|\.name|\s*[|}-])/;
const NAME_HINT = /"%s-([\w-]+)"|(?:"[\w-]+|\.Values)\.([\w-]+)\.(?:full)?[nN]ame\b/;

/** What a Helm template adds to plain manifests. */
export interface Templating {
  /** The values and named templates that actions within a node bring in. */
  referencesIn(node: YamlNode): EnvReference[];
  blindIn(node: YamlNode): Blind | undefined;
}

/** Reads Kubernetes objects, whose nodes have their positions in `source`. */
export class ManifestReader {
  readonly taken: Taken = new Set();
  readonly #filledIn = lazy(() => templateLineIn(this.out));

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
      return names.flatMap((name) => {
        if (isVariableName(name.value)) return this.supply(name, list, scalarAt(item, "value"));
        return this.templating ? [] : -1;
      });
    });
  }

  envMap(map: YamlNode | undefined, isKey: (name: string) => boolean): number[] {
    return entriesOf(map).flatMap(({ key, value }) => {
      if (!isKey(key.value)) return [];
      this.taken.add(value);
      return this.supply(key, map);
    });
  }

  envFrom(list: YamlNode | undefined): EnvReference[] {
    this.taken.add(list);
    return itemsOf(list).flatMap((item) => {
      const prefix = textAt(item, "prefix");
      return Object.entries({ ConfigMap: "configMapRef", Secret: "secretRef" }).flatMap(
        ([kind, field]) => {
          const name = scalarAt(item, field, "name");
          if (!name) return [];
          const at = this.#span(name);
          return { kind: "object" as const, name: objectName(kind, name.value), prefix, at };
        },
      );
    });
  }

  container(node: YamlNode): Receiver {
    const name = scalarAt(node, "name");
    const env = get(node, "env");
    const directed = (directive: string): YamlNode[] =>
      itemsOf(env).filter((item) => textAt(item, "$patch") === directive);
    const resets: Env["resets"] = {
      keys: directed("delete").flatMap((item) => textAt(item, "name") ?? []),
      ...((directed("replace").length > 0 || isNull(env)) && { supplies: true }),
      // A patch merges `env` by name, but replaces `envFrom` whole.
      ...(get(node, "envFrom") && { references: true }),
    };
    return {
      ...(name && { at: this.#span(name) }),
      ...(name && !name.value.includes("{{") && { name: name.value }),
      supplies: this.envList(env),
      references: [
        ...this.envFrom(get(node, "envFrom")),
        ...(this.templating?.referencesIn(node) ?? []),
      ],
      ...imageFields(textAt(node, "image")),
      imageAt: IMAGE_IN_VALUES.exec(textAt(node, "image") ?? "")?.[1],
      entrypoint: this.command(get(node, "command")),
      command: this.command(get(node, "args")),
      workdir: textAt(node, "workingDir"),
      volumes: itemsOf(get(node, "volumeMounts")).map((item) => textAt(item, "mountPath") ?? "/"),
      resets,
      ...(textAt(node, "$patch") === "delete" && { deleted: true }),
      blind: this.#blindIn(node),
    };
  }

  command(node: YamlNode | undefined): StartCommand | undefined {
    if (!node) return undefined;
    const command = commandIn(this.out, node, this.source);
    // Text that is inside other text, or is no YAML yet, cannot be read again.
    const isLost = this.source !== this.out.source || node.kind === "scalar";
    return isLost ? { ...command, syntax: "unknown", parts: [] } : command;
  }

  supply(name: YamlScalar, group: object | undefined, value?: YamlScalar): number {
    const written = value && this.source.part(value);
    return this.out.supply(name.value, this.source.part(name), 0, { group, value: written });
  }

  #span(scalar: YamlScalar): Span {
    return this.out.span(scalar.value, this.source.part(scalar));
  }

  #blindIn(node: YamlNode): Blind | undefined {
    return this.templating ? this.templating.blindIn(node) : this.#filledIn();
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
        if (get(node, "env")?.kind === "scalar") continue;
        const parts = [node, ...entriesOf(node).map(({ value }) => value)];
        const image = firstOf(parts, (part) => textAt(part, "image"));
        this.out.receiver({ ...this.container(node), ...imageFields(image) });
      }
    }
    const isWorkload = /^(?:Deployment|StatefulSet|DaemonSet|Job|CronJob|Pod)$/.test(kind);
    if (receivers.length === 0 && isWorkload && this.templating) {
      const [references, blind] = [this.templating.referencesIn(root), this.#blindIn(root)];
      receivers.push({ supplies: [], references, image: "*", blind });
    }
    const name = scalarAt(root, "metadata", "name") ?? scalarAt(root, "metadata", "generateName");
    const isChartTest = textAt(root, "metadata", "annotations", "helm.sh/hook")?.startsWith("test");
    if (!name || receivers.length === 0 || isChartTest) {
      for (const receiver of receivers) this.out.receiver(receiver);
      return;
    }
    const service: ServiceFacts = {
      ...namesOf(name.value, receivers),
      ...this.#span(name),
      kind,
      receivers,
    };
    (this.out.deploymentFacts("kubernetes").services ??= []).push(service);
  }

  #bundle(root: YamlNode, kind: string): void {
    const maps = [get(root, "data"), get(root, "stringData"), get(root, "spec", "encryptedData")];
    const name = textAt(root, "spec", "target", "name") ?? textAt(root, "metadata", "name") ?? "";
    // In a patch, a null removes its key.
    const removed = maps.flatMap(entriesOf).filter(({ value }) => isNull(value));
    // Other keys name files, or are picked out singly by `valueFrom`.
    const env: Env = {
      supplies: maps.flatMap((map) => this.envMap(map, isKeyShaped)),
      references: this.templating?.referencesIn(root) ?? [],
      resets: { keys: removed.map(({ key }) => key.value) },
      blind: get(root, "spec", "dataFrom")
        ? {
            ...this.out.lines.span(root.start, root.start),
            reason: "it copies a whole external secret",
          }
        : this.#blindIn(root),
    };
    for (const key of itemsOf(get(root, "spec", "data")).flatMap(
      (item) => scalarAt(item, "secretKey") ?? [],
    )) {
      if (isKeyShaped(key.value)) env.supplies.push(this.supply(key, root));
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

/** A written `null`. In a template, nothing at all is where an action's output goes. */
function isNull(node: YamlNode | undefined): boolean {
  return node?.kind === "scalar" && node.isNull && node.end > node.start;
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
