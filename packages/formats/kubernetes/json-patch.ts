import { isKeyShaped } from "#sources/key-names";
import { imageFields } from "../deployment/image.js";
import type { Receiver } from "../deployment/types.js";
import { get, itemsOf, scalarAt, textAt, type YamlNode } from "../yaml/nodes.js";
import type { ManifestReader } from "./manifest.js";

const IN_CONTAINER = /\/(containers|initContainers)\/(\d+|-)(?:\/(\w+)(?:\/(\d+|-)(?:\/(.+))?)?)?$/;

/** `- { op: add, path: /spec/.../env/-, value: { name: KEY } }`, as a patch that names no service. */
export function readJsonPatch(reader: ManifestReader, operations: YamlNode): void {
  const receivers = itemsOf(operations).flatMap((operation): Receiver | [] => {
    const change = textAt(operation, "op") === "test" ? undefined : changeOf(reader, operation);
    return change ? { supplies: [], references: [], ...change } : [];
  });
  const at = reader.out.span("", reader.source, 0);
  const patch = { name: "", ...at, aliases: [], receivers, patch: true as const };
  (reader.out.deploymentFacts("kubernetes").services ??= []).push(patch);
}

function changeOf(reader: ManifestReader, operation: YamlNode): Partial<Receiver> | undefined {
  const [op, path, value] = [
    textAt(operation, "op"),
    scalarAt(operation, "path"),
    get(operation, "value"),
  ];
  if (!path) return undefined;
  const key = /^\/(?:data|stringData)\/(\w+)$/.exec(path.value)?.[1];
  if (key !== undefined && isKeyShaped(key)) {
    if (op === "remove") return { resets: { keys: [key] } };
    const offset = path.value.length - key.length;
    return { supplies: [reader.out.supply(key, reader.source.part(path), offset)] };
  }
  const [, containers, position, field, index, inner] = IN_CONTAINER.exec(path.value) ?? [];
  if (position === undefined) return undefined;
  const container = {
    position: position === "-" ? -1 : Number(position),
    ...(containers !== "containers" && { init: true as const }),
  };
  if (op === "move" || op === "copy") {
    const reason = `livegate does not follow a patch's "${op}"`;
    return {
      ...container,
      blind: { ...reader.out.span(path.value, reader.source.part(path)), reason },
    };
  }
  switch (field) {
    case undefined:
      if (!value) return { ...container, deleted: true };
      if (op === "add") return { ...reader.container(value), init: container.init };
      return {
        ...reader.container(value),
        ...container,
        resets: { supplies: true, references: true },
      };
    case "image":
      return { ...container, ...imageFields(textAt(value)) };
    case "command":
    case "args": {
      const command = reader.command(index === undefined && value ? value : path);
      return { ...container, [field === "args" ? "command" : "entrypoint"]: command };
    }
    case "env":
    case "envFrom": {
      const name = inner === "name" ? scalarAt(value) : undefined;
      if (inner !== undefined && !name) return undefined;
      const list = field === "env" ? "supplies" : "references";
      const supplies = name
        ? [reader.supply(name, operation)]
        : field === "env"
          ? reader.envList(value)
          : [];
      const entries = {
        ...container,
        supplies,
        references: field === "env" ? [] : reader.envFrom(value),
      };
      if (index === undefined) return { ...entries, resets: { [list]: true } };
      const drops = op === "add" && !name ? 0 : 1;
      return { ...entries, splice: { list, index: index === "-" ? -1 : Number(index), drops } };
    }
    default:
      return undefined;
  }
}
