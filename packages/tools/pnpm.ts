import type { ShellWord } from "#formats/shell/commands";
import type { Launch, ProgramCall } from "./launch.js";
import { managerSettings } from "./npm/script-shell.js";
import { FOLDER_OPTIONS, packageFilter, pickPackages, runOrExec } from "./npm/workspaces.js";
import { readOptions } from "./options.js";
import type { Repository } from "./repository.js";
import type { Tool } from "./types.js";

const FILTERS = ["--filter", "-F"];
const VALUED = [
  ...FILTERS,
  "--workspace-concurrency",
  "--reporter",
  "--loglevel",
  "--resume-from",
  "--elide-lines",
  ...FOLDER_OPTIONS,
];

export const pnpm: Tool = {
  name: "pnpm",
  keys: { reads: "PNPM_*" },
  programs: {
    pnpm: readPnpm,
    pnpx: ({ args }) => [{ kind: "command", words: readOptions(args, [], 1).rest }],
  },
};

export function readPnpm(call: ProgramCall): Launch[] {
  const hasVerb = /^(?:run|exec)$/.test(readOptions(call.args, VALUED, 1).rest[0]?.value ?? "");
  const options = readOptions(call.args, VALUED, hasVerb ? 2 : 1);
  const filter = packageFilter(options, FILTERS, ["-r", "--recursive", "--workspaces"]);
  if (options.has("-w", "--workspace-root")) {
    if (filter.filters) filter.withRoot = true;
    else filter.atRoot = true;
  }
  filter.passesEmpty =
    call.program === "pnpm" && !options.has("--fail-if-no-match") && !failsIfNoMatch(call);
  // Filters may also follow the script's name.
  filter.filters?.push(...readOptions(options.rest, VALUED).values(...FILTERS));
  return runOrExec(call, options.rest, filter);
}

function failsIfNoMatch({ repository }: ProgramCall): boolean {
  return repository.saved.memo(managerSettings).includes("failifnomatch");
}

/** The package's folder that `pnpm deploy` copies, and where to, as the command writes that. */
export function deployedByPnpm(
  repository: Repository,
  [program, ...args]: readonly ShellWord[],
): { source: string; target: string } | undefined {
  const options = readOptions(args, VALUED);
  const [verb, target] = options.rest;
  if (program?.value !== "pnpm" || verb?.value !== "deploy" || !target?.fixed) return undefined;
  const filters = options.values(...FILTERS).map((filter) => filter.replace(/\.\.\.$/, ""));
  const [picked, another] = pickPackages({ repository, resolve: () => "" }, { filters });
  return picked && !another ? { source: picked.folder, target: target.value } : undefined;
}
