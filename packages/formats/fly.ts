import type * as Toml from "toml-eslint-parser";
import { isVariableName } from "#sources/key-names";
import { lazyModule } from "#support/lazy";
import { type Collector, defineFormat } from "./collector.js";
import { imageFields } from "./deployment/image.js";
import type { Receiver, ServiceFacts } from "./deployment/types.js";
import { collectShell } from "./shell/collect.js";
import { Unreadable } from "./unreadable.js";

const toml = lazyModule<typeof Toml>("toml-eslint-parser");

export const fly = defineFormat({
  name: "fly",
  claims: (file) => /(?:^|\/)(?:fly(?:[.-][\w.-]+)?|[\w.-]+\.fly)\.toml$/.test(file),
  collect(out) {
    const settings = settingsOf(parse(out).body[0].body, []);
    const textAt = (name: string): string | undefined =>
      stringOf(settings.find(({ path }) => path.join(".") === name)?.pair);
    const receiver: Receiver = {
      supplies: [],
      references: [],
      ...imageFields(textAt("build.image") ?? ""),
    };
    const services: ServiceFacts[] = [];
    out.deployment = { format: "other", services };
    for (const { path, pair } of settings) {
      const [table, key = ""] = path;
      const [start, end] = pair.value.range;
      const value = stringOf(pair);
      if (table === "env") {
        const name = out.source.slice(...(pair.key.keys.at(-1) ?? pair.key).range);
        if (!isVariableName(key) || path.length > 2) continue;
        receiver.supplies.push(
          out.supply(key, name, Math.max(0, name.value.indexOf(key)), { group: receiver }),
        );
      } else if (table === "app" && value) {
        services.push({
          name: value,
          ...out.lines.span(start + 1, end - 1),
          aliases: [],
          receivers: [receiver],
        });
      } else if (value && (table === "processes" || key === "release_command")) {
        receiver.supplies.push(
          ...collectShell(out, out.source.part({ value, start, end })).supplies,
        );
      } else if (table === "build" && key === "args") out.mentionWordsIn(path.slice(2).join(" "));
      else out.mentionWordsIn(out.source.value.slice(start, end));
    }
    if (services.length === 0) out.receiver(receiver);
  },
});

function parse({ source }: Collector): Toml.AST.TOMLProgram {
  try {
    return toml().parseTOML(source.value, { tomlVersion: "latest" });
  } catch (error) {
    if (!(error instanceof toml().ParseError)) throw error;
    throw new Unreadable(`invalid TOML at line ${error.lineNumber}`);
  }
}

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
