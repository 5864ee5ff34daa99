import type * as Jsonc from "jsonc-parser";
import { jsonc } from "#support/jsonc";

export type Node = Jsonc.Node;

/** One `"name": value` of an object. */
export interface JsonMember {
  name: string;
  property: Node;
  key: Node;
  value: Node;
}

/** An object's members in their order, repeated names included. Anything else has none. */
export function membersOf(node: Node | undefined): JsonMember[] {
  if (node?.type !== "object") return [];
  return (node.children ?? []).flatMap((property) => {
    const [key, value] = property.children ?? [];
    return key && value ? [{ name: String(key.value), property, key, value }] : [];
  });
}

export function memberAt(node: Node | undefined, path: readonly string[]): JsonMember | undefined {
  let member: JsonMember | undefined;
  for (const name of path) {
    member = membersOf(node).find((candidate) => candidate.name === name);
    node = member?.value;
  }
  return member;
}

export function endOf(node: Node): number {
  return node.offset + node.length;
}

/** How messages name a setting: `parity.api.keys`, or `skips.allow["needs a key"]`. */
export function settingName(path: readonly (string | number)[]): string {
  return path
    .map((step) =>
      typeof step === "string" && /^[\w$-]+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`,
    )
    .join("")
    .replace(/^\./, "");
}

/** The offset of the comma that follows a node, past any comments. */
export function commaAfter(text: string, node: Node): number | undefined {
  const scanner = jsonc().createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  const offset = scanner.getTokenOffset();
  return text[offset] === "," ? offset : undefined;
}
