import type * as Yaml from "yaml";
import { type Edit, insertion } from "#support/edits";
import { indentAt, lineBreakOf } from "#support/layout";
import { lazyModule } from "#support/lazy";

const yaml = lazyModule<typeof Yaml>("yaml");

type Collection = Yaml.YAMLMap.Parsed | Yaml.YAMLSeq.Parsed;

/**
 * Adds keys to the environment of the service whose name is at `start`. With no value, Compose
 * passes a key on only if it is set, so a default in the code still holds.
 */
export function passOnInCompose(
  text: string,
  start: number,
  keys: readonly string[],
): Edit[] | undefined {
  const { isMap, isSeq, parseDocument } = yaml();
  const services = parseDocument(text, { uniqueKeys: false }).get("services", true);
  const entry = (isMap(services) ? (services as Yaml.YAMLMap.Parsed).items : []).find(
    ({ key: { range } }) => range[0] <= start && start < range[1],
  );
  const service = entry?.value;
  if (!entry || !isMap(service) || service.flow) return undefined;
  const environment = service.get("environment", true) as Yaml.ParsedNode | undefined;
  if (!environment) {
    // An environment of its own would replace the one that is merged in.
    if (service.has("<<")) return undefined;
    const step = indentAt(text, service.range[0]).slice(indentAt(text, start).length);
    return appendLines(text, service, ["environment:", ...keys.map((key) => `${step}${key}:`)]);
  }
  // Other services may share one that has an anchor.
  if ((!isMap(environment) && !isSeq(environment)) || environment.anchor) return undefined;
  if (!environment.flow)
    return appendLines(
      text,
      environment,
      keys.map((key) => (isSeq(environment) ? `- ${key}` : `${key}:`)),
    );
  const added = keys.map((key) => (isSeq(environment) ? key : `${key}: null`)).join(", ");
  const opening = /^.[ ]*/.exec(text.slice(environment.range[0]))?.[0] ?? "";
  return [
    insertion(
      environment.range[0] + opening.length,
      environment.items.length > 0 ? `${added}, ` : added,
    ),
  ];
}

/** After the last line that is neither blank nor a comment. */
function appendLines(
  text: string,
  { range: [start, end] }: Collection,
  lines: readonly string[],
): Edit[] {
  const own = text.slice(start, end).replace(/(?:[\r\n]+[ \t]*(?:#.*)?)*$/, "");
  const offset = start + own.length + text.slice(start + own.length).search(/[\r\n]|$/);
  const margin = lineBreakOf(text) + indentAt(text, start);
  return [insertion(offset, lines.map((line) => margin + line).join(""))];
}
