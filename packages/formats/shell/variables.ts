import { groupBy } from "#support/collections";
import type { ShellContext, ShellUse } from "./commands.js";

/** A place where a script gives a variable a value. */
export interface ShellBinding extends Pick<ShellContext, "holdsUntil" | "inFunction"> {
  name: string;
  /** The range of `NAME=value`. */
  start: number;
  end: number;
  /** `own`: for this shell alone. `exported`: for its children too. `child`: for one command. */
  reach: "own" | "exported" | "child";
}

/** Variables that the shell sets itself. */
const BUILT_IN =
  /^(?:_|BASH\w*|COMP_\w+|COMPREPLY|ZSH_\w+|E?UID|PPID|FUNCNAME|IFS|LINENO|OLDPWD|PWD|OPT(?:ARG|ERR|IND)|OSTYPE|MACHTYPE|HOSTTYPE|PIPESTATUS|S?RANDOM|REPLY|SECONDS|SHLVL|MAPFILE|EPOCH\w+|PS[0-4])$/;

export interface Variable {
  name: string;
  /** Its uses, without those that only pass it on under its own name. */
  uses: ShellUse[];
  bindings: ShellBinding[];
  /** Whether a use may see the value that the script was started with. */
  inherited: boolean;
  /** Whether it may all the same, because the assignment before it need not have run. */
  showsThrough: boolean;
}

/** Tells the variables that a script takes from its environment from those that are its own. */
export function variablesOf(
  uses: readonly ShellUse[],
  bindings: readonly ShellBinding[],
): Variable[] {
  const usesOf = groupBy(uses, ({ name }) => name);
  const bindingsOf = groupBy(bindings, ({ name }) => name);
  const names = [...new Set([...usesOf.keys(), ...bindingsOf.keys()])];
  return names
    .filter((name) => !BUILT_IN.test(name))
    .map((name) => {
      const own = (bindingsOf.get(name) ?? []).sort((a, b) => a.end - b.end);
      const all = usesOf.get(name) ?? [];
      const isExported = own.some(({ reach }) => reach === "exported");
      const passings = own.filter(({ reach }) => isExported || reach === "child");
      const first = own.find(({ reach }) => reach !== "child");
      return {
        name,
        uses: all.filter(
          (use) => !passings.some((at) => at.start <= use.start && use.start < at.end),
        ),
        bindings: own,
        inherited: all.some((use) => !first || comesBefore(use, first)),
        showsThrough: all.some(
          (use) =>
            !own.some(
              ({ holdsUntil = Infinity, end }) =>
                use.start < holdsUntil && (end <= use.start || holdsUntil === Infinity),
            ),
        ),
      };
    });
}

/** A function's body runs when it is called, which is usually after the script's assignments. */
function comesBefore(use: ShellUse, binding: ShellBinding): boolean {
  const inOtherFunction = use.inFunction !== undefined && use.inFunction !== binding.inFunction;
  return !inOtherFunction && use.start < binding.end;
}
