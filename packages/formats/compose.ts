import { baseName } from "#support/paths";
import { type Collector, defineFormat } from "./collector.js";
import { imageFields } from "./deployment/image.js";
import type { Receiver, ServiceFacts } from "./deployment/types.js";
import { readInterpolations } from "./interpolation.js";
import { Unreadable } from "./unreadable.js";
import { collectEnv } from "./yaml/env.js";
import { scalarsLeft, type Taken } from "./yaml/mentions.js";
import {
  entriesOf,
  get,
  itemsOf,
  scalarsIn,
  textAt,
  type YamlEntry,
  type YamlNode,
} from "./yaml/nodes.js";
import { parseYamlOrTemplate } from "./yaml/templated.js";

const YAML_FILE = /\.ya?ml(?:\.(?:j2|tpl|tmpl|template|example|sample|dist))?$/;
const STANDARD_NAME = /^(?:docker-)?compose(?:\.override)?\.ya?ml$/;
const NAME = /^(?:(?:docker|podman)[-_.])?compose(?:[-_.]|$)|[-_.]compose\./i;
/** A map of services at the top, as against the lists of GitLab, Travis and Render. */
const SERVICES = /^["']?services["']?:(?:\s|#.*$)*^[ \t]+["']?\w[\w.-]*["']?:/m;
const SERVICE_SETTING = /^[ \t]+(?:image|build|extends|env_file|environment):/m;
const OTHER_TOOL = /^(?:apiVersion|openapi|swagger|kind|steps|pipeline|stages|parameters):/m;

function claims(file: string, text: string): boolean {
  if (!YAML_FILE.test(file)) return false;
  if (STANDARD_NAME.test(baseName(file))) return true;
  if (NAME.test(baseName(file))) return /(?:^|[\s{"'])(?:services|include)["']?\s*:/.test(text);
  return SERVICES.test(text) && SERVICE_SETTING.test(text) && !OTHER_TOOL.test(text);
}

export const compose = defineFormat({
  name: "compose",
  claims,
  resembles: (file, head) => claims(file, `${head}\nservices:`),
  collect(out) {
    const services: ServiceFacts[] = [];
    const includes: string[] = [];
    const ownImages: string[] = [];
    out.deployment = { format: "compose", services, includes, ownImages };
    for (const root of parseYamlOrTemplate(out.source.value)) {
      const taken: Taken = new Set();
      for (const entry of entriesOf(get(root, "services"))) {
        services.push(serviceOf(out, entry, taken));
        const image = textAt(entry.value, "image");
        if (get(entry.value, "build")) ownImages.push(...[imageFields(image).image ?? []].flat());
      }
      includes.push(...pathsIn(get(root, "include")));
      for (const scalar of scalarsLeft(root, taken)) {
        readInterpolations(out, out.source.part(scalar));
        out.mentionWordsIn(scalar.value.replace(/\$\{[^}]*\}|\$\w+/g, " "));
      }
    }
  },
});

function serviceOf(out: Collector, { key, value: service }: YamlEntry, taken: Taken): ServiceFacts {
  const environment = get(service, "environment");
  // A missing or non-breaking space after `KEY:` turns the map into text.
  if (environment?.kind === "scalar" && /^\w+[:=]/.test(environment.value)) {
    const line = out.lines.lineAt(environment.start);
    throw new Unreadable(`the environment at line ${line} is text, not a map or a list`);
  }
  const envFile = get(service, "env_file");
  const build = get(service, "build");
  const context = textAt(build) ?? textAt(build, "context") ?? ".";
  const dockerfile = textAt(build, "dockerfile") ?? "Dockerfile";
  const receiver: Receiver = {
    supplies: collectEnv(out, environment, readInterpolations, taken),
    references: pathsIn(envFile).map((path) => ({ kind: "file", path })),
    ...(build
      ? { ours: true, runs: [`${context}/${dockerfile}`] }
      : imageFields(textAt(service, "image"))),
  };
  const keys = entriesOf(environment).filter(({ value }) => value.tag === "!reset");
  if (isReplaced(environment) || isReplaced(envFile) || keys.length > 0) {
    receiver.resets = {
      ...(isReplaced(environment) && { supplies: true }),
      ...(isReplaced(envFile) && { references: true }),
      keys: keys.map((entry) => entry.key.value),
    };
  }
  const base = textAt(service, "extends") ?? textAt(service, "extends", "service");
  const container = textAt(service, "container_name");
  return {
    name: key.value,
    ...out.lines.span(key.start, key.end),
    aliases: container === undefined || container.includes("$") ? [] : [container],
    receivers: [receiver],
    ...(base && { extends: { service: base, path: textAt(service, "extends", "file") } }),
  };
}

function isReplaced(node: YamlNode | undefined): boolean {
  return node?.tag === "!reset" || node?.tag === "!override";
}

/** A path, a list of them, or a list of `path:` maps. `${NAME:-default}` is taken as its default. */
function pathsIn(node: YamlNode | undefined): string[] {
  return itemsOf(node)
    .flatMap((item) => scalarsIn(item.kind === "map" ? get(item, "path") : item))
    .map(({ value }) =>
      value.replace(/\$\{\w+:?-([^${}]*)\}/g, "$1").replace(/^\$\{?PWD\}?\//, ""),
    );
}
