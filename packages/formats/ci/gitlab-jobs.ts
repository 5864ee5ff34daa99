import type { Lines } from "#support/lines";
import {
  entriesOf,
  get,
  itemsOf,
  scalarsIn,
  textAt,
  type YamlEntry,
  type YamlNode,
} from "../yaml/nodes.js";
import { excerptOf } from "./excerpts.js";
import type { CiEnv, CiVariable, GitLabFile, GitLabJob, GitLabLine } from "./types.js";

const NOT_JOBS = new Set(["include", "stages", "variables", "workflow", "spec", "image", "cache"]);
const JOB_KEYS = new Set(
  `after_script allow_failure artifacts before_script cache coverage dast_configuration dependencies
  environment except extends hooks id_tokens identity image inherit interruptible manual_confirmation
  needs only pages parallel release resource_group retry rules script secrets services stage start_in
  tags timeout trigger variables when`.split(/\s+/),
);
const SECTIONS = ["before_script", "script"];

export function readGitLab(lines: Lines, pipeline: YamlNode): GitLabFile {
  const entries = entriesOf(pipeline).filter(
    ({ key, value }) => value.kind === "map" && !NOT_JOBS.has(key.value),
  );
  const jobs = entries.map((entry) => readJob(lines, entry));
  // The older way to give every job a `before_script`.
  if (get(pipeline, "before_script")) {
    const sections = readSections(lines, pipeline);
    jobs.push({ name: "default", ...lines.span(0, 0), env: NO_ENV, extends: [], sections });
  }
  const includes = itemsOf(get(pipeline, "include"));
  const isRemote = (node: YamlNode): boolean => !localPath(node) && !get(node, "template");
  return {
    kind: "gitlab",
    env: readEnv(lines, pipeline, get(pipeline, "workflow", "rules")),
    jobs,
    includes: includes.flatMap((node) => localPath(node) ?? []),
    ...(includes.some(isRemote) && { includesRemote: true }),
  };
}

const NO_ENV: CiEnv = { variables: [] };

function localPath(include: YamlNode): string | undefined {
  const path = textAt(include) ?? textAt(include, "local");
  return path?.includes("://") ? undefined : path?.replace(/^\.?\//, "");
}

function readJob(lines: Lines, { key, value: job }: YamlEntry): GitLabJob {
  const inherited = get(job, "inherit", "variables");
  const triggers = itemsOf(get(job, "trigger", "include"));
  return {
    name: key.value,
    ...lines.span(key.start, key.end),
    env: readEnv(lines, job, get(job, "rules")),
    extends: scalarsIn(get(job, "extends")).map(({ value }) => value),
    sections: readSections(lines, job),
    ...(get(job, "artifacts", "reports", "dotenv") && { exportsEnv: true }),
    ...(inherited &&
      textAt(inherited) !== "true" && {
        inherits: inherited.kind === "list" ? scalarsIn(inherited).map(({ value }) => value) : [],
      }),
    ...(triggers.length > 0 && { triggers: triggers.map((node) => localPath(node) ?? "") }),
    ...(textAt(job, "inherit", "default") === "false" && { hasNoDefault: true }),
    ...(textAt(job, "trigger", "forward", "yaml_variables") === "false" && {
      keepsVariables: true,
    }),
    ...(entriesOf(job).some((entry) => !JOB_KEYS.has(entry.key.value)) && { isUnknown: true }),
    ...(textAt(job, "allow_failure") === "true" && { ignored: true }),
  };
}

function readSections(lines: Lines, job: YamlNode): GitLabJob["sections"] {
  const read = (node: YamlNode): GitLabLine[] => {
    if (node.kind === "scalar") return [excerptOf(lines, node)];
    if (node.kind === "map") return [];
    if (node.tag !== "!reference") return node.items.flatMap(read);
    const [name = "", section = ""] = scalarsIn(node).map(({ value }) => value);
    return [{ job: name, section }];
  };
  return Object.fromEntries(
    SECTIONS.flatMap((name) => {
      const section = get(job, name);
      return section ? [[name, read(section)]] : [];
    }),
  );
}

function readEnv(lines: Lines, owner: YamlNode, rules: YamlNode | undefined): CiEnv {
  const named = ({ key }: YamlEntry): CiVariable => ({
    key: key.value,
    ...lines.span(key.start, key.end),
  });
  const declared = get(owner, "variables");
  const fixed = entriesOf(declared).map((entry) => {
    // One with a description is offered for change whenever a pipeline is started by hand.
    const isOffered = get(entry.value, "description") !== undefined;
    const value = get(entry.value, "value") ?? entry.value;
    const isKnown = !isOffered && value.kind === "scalar" && !value.value.includes("$");
    return { ...named(entry), ...(isKnown && { value: excerptOf(lines, value) }) };
  });
  const varying = [
    ...itemsOf(rules).map((rule) => get(rule, "variables")),
    ...itemsOf(get(owner, "parallel", "matrix")),
    get(owner, "secrets"),
    get(owner, "id_tokens"),
  ].flatMap(entriesOf);
  return {
    variables: [...fixed, ...varying.map(named)],
    references: [declared, rules, ...itemsOf(rules)].flatMap((node) =>
      node?.tag === "!reference" ? (scalarsIn(node)[0]?.value ?? []) : [],
    ),
  };
}
