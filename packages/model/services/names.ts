import { baseName } from "#support/paths";
import type { Registry } from "../registry.js";
import { chartsOf } from "./charts.js";
import type { Definition } from "./deployments.js";

const KINDS = /[-_.]?(?:deployment|deploy|statefulset|daemonset|cronjob|job|pod|rollout)s?[-_.]?/gi;

/**
 * A Helm workload's name is partly the release's. Its fixed part stands for it; with none, its
 * template's name does, or else its chart's.
 */
export function namesOf(
  registry: Registry,
  { name, aliases, file, format }: Definition,
): { name: string; aliases: string[] } {
  const chart = format === "kubernetes" ? chartsOf(registry).of(file) : undefined;
  if (!chart?.templates.includes(file)) return { name, aliases };
  const inTemplates = file.slice(file.lastIndexOf("templates/") + "templates/".length);
  const stem = baseName(inTemplates)
    .replace(/\.\w+$/, "")
    .replace(KINDS, "");
  const folder = inTemplates.split("/").at(-2);
  const names = name ? [name, `${chart.name}-${name}`, stem, folder] : [stem, folder, chart.name];
  const [first = "", ...others] = new Set(
    [...names, ...aliases].filter((each): each is string => Boolean(each)),
  );
  return { name: first, aliases: others };
}
