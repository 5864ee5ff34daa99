import { baseName } from "#support/paths";
import { type Collector, defineFormat } from "./collector.js";
import { commandIn } from "./deployment/commands.js";
import { imageFields } from "./deployment/image.js";
import type { Blind, Build, Placed, Receiver, ServiceFacts } from "./deployment/types.js";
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
  type YamlScalar,
} from "./yaml/nodes.js";
import { parseYamlOrTemplate, templateLineIn } from "./yaml/templated.js";

const YAML_FILE = /\.ya?ml(?:\.(?:j2|tpl|tmpl|template|example|sample|dist))?$/;
const STANDARD_NAME = /^(?:docker-)?compose(?:\.override)?\.ya?ml$/;
const NAME = /^(?:(?:docker|podman)[-_.])?compose(?:[-_.]|$)|[-_.]compose\./i;
/** A map of services at the top, as against the lists of GitLab, Travis and Render. */
const SERVICES = /^["']?services["']?:(?:\s|#.*$)*^[ \t]+["']?\w[\w.-]*["']?:/m;
const SERVICE_SETTING = /^[ \t]+(?:image|build|extends|env_file|environment):/m;
const OTHER_TOOL = /^(?:apiVersion|openapi|swagger|kind|steps|pipeline|stages|parameters):/m;
/** The settings of a service that are read here, or that are known to give it no key. */
const UNDERSTOOD = new Set(
  `annotations attach build cap_add cap_drop cgroup cgroup_parent command configs container_name cpus
   cpu_shares cpuset depends_on deploy develop devices dns dns_search domainname entrypoint env_file
   environment expose extends external_links extra_hosts gpus group_add healthcheck hostname image init
   ipc labels links logging mem_limit mem_reservation memswap_limit network_mode networks pid pids_limit
   platform ports post_start pre_stop privileged profiles pull_policy read_only restart runtime scale
   secrets security_opt shm_size stdin_open stop_grace_period stop_signal sysctls tmpfs tty ulimits user
   userns_mode volumes volumes_from working_dir`.split(/\s+/),
);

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
    out.deployment = { format: "compose", services, includes };
    const filledIn = templateLineIn(out);
    for (const root of parseYamlOrTemplate(out.source.value)) {
      const taken: Taken = new Set();
      for (const entry of entriesOf(get(root, "services")))
        services.push(serviceOf(out, entry, taken, filledIn));
      includes.push(...pathsIn(get(root, "include")).map(({ value }) => withDefaults(value)));
      for (const scalar of scalarsLeft(root, taken)) {
        readInterpolations(out, out.source.part(scalar));
        out.mentionWordsIn(scalar.value.replace(/\$\{[^}]*\}|\$\w+/g, " "));
      }
    }
  },
});

function serviceOf(
  out: Collector,
  { key, value: service }: YamlEntry,
  taken: Taken,
  filledIn: Blind | undefined,
): ServiceFacts {
  const environment = get(service, "environment");
  // A missing or non-breaking space after `KEY:` turns the map into text.
  if (environment?.kind === "scalar" && /^\w+[:=]/.test(environment.value)) {
    const line = out.lines.lineAt(environment.start);
    throw new Unreadable(`the environment at line ${line} is text, not a map or a list`);
  }
  const envFile = get(service, "env_file");
  const [build, command, entrypoint] = ["build", "command", "entrypoint"].map((name) =>
    get(service, name),
  );
  const strange = entriesOf(service).find(
    ({ key: { value } }) => !UNDERSTOOD.has(value) && !value.startsWith("x-"),
  )?.key;
  const receiver: Receiver = {
    supplies: collectEnv(out, environment, readInterpolations, taken),
    references: pathsIn(envFile).map(({ value, start, end }) => ({
      kind: "file",
      path: withDefaults(value),
      at: out.lines.span(start, end),
    })),
    ...imageFields(textAt(service, "image")),
    ...(build && build.tag !== "!reset" && { build: buildOf(out, build) }),
    ...(command && { command: commandIn(out, command) }),
    ...(entrypoint && { entrypoint: commandIn(out, entrypoint) }),
    workdir: textAt(service, "working_dir"),
    mounts: itemsOf(get(service, "volumes")).flatMap(bindMountOf),
    volumes: ["volumes", "secrets", "configs"].flatMap((name) =>
      itemsOf(get(service, name)).flatMap(
        (item) => textAt(item, "target") ?? /:(\/[^:]*)/.exec(textAt(item) ?? "")?.[1] ?? [],
      ),
    ),
    ports: itemsOf(get(service, "ports")).flatMap(publishedPortOf),
    blind: strange
      ? {
          ...out.lines.span(strange.start, strange.end),
          reason: `livegate does not know what "${strange.value}" does`,
        }
      : filledIn,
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

function buildOf(out: Collector, build: YamlNode): Build {
  const setting = (name: string): string | undefined => {
    const text = textAt(build, name);
    return text && withDefaults(text);
  };
  if (build.kind === "scalar") return { context: withDefaults(build.value) };
  const args = get(build, "args");
  const names = args?.kind === "list" ? scalarsIn(args) : entriesOf(args).map(({ key }) => key);
  return {
    context: setting("context"),
    dockerfile: get(build, "dockerfile_inline") ? "-" : setting("dockerfile"),
    target: setting("target"),
    args: names.map((name) => {
      const [key = ""] = name.value.split("=", 1);
      return { key, ...out.span(key, out.source.part(name)) };
    }),
  };
}

/** `./src:/app/src:ro`, or its long form. A source that is no relative path is not the project's. */
function bindMountOf(volume: YamlNode): Placed[] {
  const written =
    textAt(volume) ?? `${textAt(volume, "source") ?? ""}:${textAt(volume, "target") ?? ""}`;
  const [source = "", target = ""] = withDefaults(written).split(":");
  const isBind =
    source.startsWith(".") || (textAt(volume, "type") === "bind" && /^\w/.test(source));
  return isBind && target.startsWith("/")
    ? [{ source, target: target.replace(/(?<=.)\/$/, "") }]
    : [];
}

function publishedPortOf(port: YamlNode): number[] {
  const published = withDefaults(textAt(port) ?? `${textAt(port, "published") ?? ""}:`)
    .split(":")
    .at(-2);
  return /^\d+$/.test(published ?? "") ? [Number(published)] : [];
}

/** A path, a list of them, or a list of `path:` maps. */
function pathsIn(node: YamlNode | undefined): YamlScalar[] {
  return itemsOf(node).flatMap((item) => scalarsIn(item.kind === "map" ? get(item, "path") : item));
}

/** `${NAME:-default}` is taken as its default. */
function withDefaults(text: string): string {
  return text.replace(/\$\{\w+:?-([^${}]*)\}/g, "$1").replace(/^\$\{?PWD\b\}?/, ".");
}
