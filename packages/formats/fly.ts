import type * as Toml from "toml-eslint-parser";
import { isVariableName } from "#sources/key-names";
import { defineFormat } from "./collector.js";
import { commandAt } from "./deployment/commands.js";
import { imageFields } from "./deployment/image.js";
import type { Receiver } from "./deployment/types.js";
import { tomlItems } from "./toml.js";

export const fly = defineFormat({
  name: "fly",
  claims: (file) => /(?:^|\/)(?:fly(?:[.-][\w.-]+)?|[\w.-]+\.fly)\.toml$/.test(file),
  collect(out) {
    const settings = settingsOf(tomlItems(out.source.value), []);
    const pairAt = (name: string): Toml.AST.TOMLKeyValue | undefined =>
      settings.find(({ path }) => path.join(".") === name)?.pair;
    const textAt = (name: string): string | undefined => stringOf(pairAt(name));
    const name = textAt("app") ?? "";
    const [first = -1, last = 1] = pairAt("app")?.value.range ?? [];
    const at = out.lines.span(first + 1, last - 1);
    const app: Receiver = {
      supplies: [],
      references: [],
      ...imageFields(textAt("build.image")),
      blind: { ...at, reason: "Fly.io keeps an app's secrets outside the repository" },
    };
    if (app.image === undefined)
      app.build = { dockerfile: textAt("build.dockerfile"), target: textAt("build.build-target") };
    const own: Partial<Receiver>[] = [];
    out.deployment = { format: "fly" };
    for (const { path, pair } of settings) {
      const [table, key = ""] = path;
      const [start, end] = pair.value.range;
      const value = stringOf(pair);
      const written = out.source.slice(...(pair.key.keys.at(-1) ?? pair.key).range);
      const offset = Math.max(0, written.value.indexOf(path.at(-1) ?? ""));
      if (table === "env") {
        if (!isVariableName(key) || path.length > 2) continue;
        const text = value === undefined ? undefined : out.source.part({ value, start, end });
        app.supplies.push(out.supply(key, written, offset, { group: app, value: text }));
      } else if (value && (table === "processes" || key === "release_command")) {
        own.push({
          name: key,
          at: out.span(key, written, offset),
          command: commandAt(out, "toml", [start, end], out.source.part({ value, start, end })),
          ...(table !== "processes" && { init: true }),
        });
      } else if (table === "build" && key === "args") {
        const [, , arg = ""] = path;
        out.mentionWordsIn(arg);
        if (app.build)
          (app.build.args ??= []).push({ key: arg, ...out.span(arg, written, offset) });
      } else if (table !== "app") {
        if (/^(?:cmd|entrypoint|exec)$/.test(key))
          app.entrypoint = { syntax: "unknown", parts: [], supplies: [] };
        out.mentionWordsIn(out.source.value.slice(start, end));
      }
    }
    if (own.every(({ init }) => init)) own.push({});
    const receivers = own.map((process) => ({ ...app, ...process }));
    out.deployment.services = [{ name, ...at, aliases: [], receivers }];
  },
});

/** Every value under its whole path, whether tables, dotted keys or inline tables spell it. */
function settingsOf(
  nodes: readonly (Toml.AST.TOMLTable | Toml.AST.TOMLKeyValue)[],
  above: readonly string[],
): { path: string[]; pair: Toml.AST.TOMLKeyValue }[] {
  return nodes.flatMap((node) => {
    const path = [
      ...above,
      ...node.key.keys.map((key) => (key.type === "TOMLBare" ? key.name : key.value)),
    ];
    if (node.type === "TOMLTable") return settingsOf(node.body, path);
    return node.value.type === "TOMLInlineTable"
      ? settingsOf(node.value.body, path)
      : { path, pair: node };
  });
}

function stringOf(pair: Toml.AST.TOMLKeyValue | undefined): string | undefined {
  return pair?.value.type === "TOMLValue" && pair.value.kind === "string"
    ? pair.value.value
    : undefined;
}
