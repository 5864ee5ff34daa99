import { keysOf } from "#model/keys/keys";
import { keySummaryOf, type ServiceScope, serviceScopes } from "#model/keys/summary";
import type { Registry } from "#model/registry";
import { uncheckedFiles } from "#model/unchecked";
import { InputError } from "#support/errors";
import { nameMatcher } from "#support/globs";
import { editDistance } from "#support/nearest";
import { forTerminal } from "#support/plain-text";
import { counted, listOf } from "#support/wording";
import { type Command, exitStatus } from "../command.js";
import { keysAsMarkdown, keysAsText } from "../keys/table.js";
import { placesAsJson } from "../output/places.js";
import { describeProblems } from "../output/problems.js";
import { printReport } from "../output/report.js";

/** When the output is no terminal. */
const DEFAULT_WIDTH = 120;
const NAMES_OFFERED = 5;

export default {
  usage: "[GLOB...]",
  formats: ["text", "json", "markdown"],
  options: {
    service: {
      type: "string",
      value: "NAME",
      help: "Only the keys that this service's code reads or that it is given",
    },
  },

  async run(invocation) {
    const { positionals: globs, colours } = invocation;
    const registry = await invocation.registry();
    const service = invocation.string("service");
    const only = service === undefined ? undefined : servicesNamed(registry, service);
    const index = keysOf(registry);
    const summaries = index.keys
      .filter(nameMatcher(globs.length > 0 ? globs : ["*"]))
      .sort()
      .flatMap((key) => keySummaryOf(registry, key, only) ?? []);
    const unchecked = uncheckedFiles(registry);
    const problems = describeProblems(registry, [], unchecked, colours);
    if (invocation.format === "markdown") {
      const settings = summaries.filter(({ isInternal }) => !isInternal);
      invocation.print(keysAsMarkdown(settings, service).join("\n"));
      for (const line of problems) invocation.warn(line);
      return exitStatus(unchecked);
    }
    const width = process.stdout.isTTY ? process.stdout.columns : DEFAULT_WIDTH;
    printReport(invocation, {
      json: () => ({
        keys: summaries.map(({ key, need, hasDefault, default: shown, services }) => ({
          key,
          need,
          hasDefault,
          default: shown,
          services,
          places: placesAsJson(registry, index.everyPlaceOf(key)),
        })),
        unchecked,
      }),
      text: () =>
        [
          ...(summaries.length > 0 ? [...keysAsText(summaries, width, colours), ""] : []),
          ...problems,
          `${counted(summaries.length, "key")}. For every place of one, run livegate explain KEY.`,
        ].join("\n"),
    });
    return exitStatus(unchecked);
  },
} satisfies Command;

/** Several files may define a service of one name. */
function servicesNamed(registry: Registry, name: string): ServiceScope[] {
  const all = serviceScopes(registry);
  const named = all.filter((service) => service.name === name || service.aliases.includes(name));
  if (named.length > 0) return named;
  const distance = (other: string): number =>
    other.includes(name) ? 0 : editDistance(name, other);
  const near = [...new Set(all.map((service) => service.name))]
    .filter(Boolean)
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, NAMES_OFFERED);
  const offer = near.length > 0 ? `The nearest: ${listOf(near)}.` : "No file here defines one.";
  throw new InputError(forTerminal(`There is no service named ${name}. ${offer}`));
}
