import type { Launch, ProgramCall } from "./launch.js";
import { FOLDER_OPTIONS, packageFilter, runOrExec } from "./npm/workspaces.js";
import { readOptions } from "./options.js";
import type { Tool } from "./types.js";

const FILTERS = ["--filter", "-F"];
const VALUED = [...FILTERS, "--workspace-concurrency", "--reporter", ...FOLDER_OPTIONS];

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
  if (options.has("-w", "--workspace-root") && !filter.filters) filter.atRoot = true;
  // Filters may also follow the script's name.
  filter.filters?.push(...readOptions(options.rest, VALUED).values(...FILTERS));
  return runOrExec(call, options.rest, filter);
}
