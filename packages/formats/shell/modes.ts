// The settings of a shell that decide what becomes of a failure, and what a glob matches.

export interface ShellMode {
  /** In an `unknown` one, nothing is said of a failure. */
  dialect: "sh" | "bash" | "powershell" | "unknown";
  /** `-e`. It is `"off"` once a script has turned it off on purpose. */
  errexit?: boolean | "off";
  pipefail?: boolean;
  /** `**` crosses folders. */
  globstar?: boolean;
}

/** As package scripts and Make recipes are run. */
export const PLAIN_SH: ShellMode = { dialect: "sh" };

/** Of the shell that a shebang or a command line such as `/usr/bin/env bash -eo pipefail` starts. */
export function modeOfInterpreter(line: string): ShellMode {
  const words = line.trim().split(/\s+/);
  const at = words.findIndex((word) => /(?:^|\/)(?:(?:ba|da|a)?sh|pwsh|powershell)$/.test(word));
  const name = words[at];
  if (name === undefined) return { dialect: "unknown" };
  if (/(?:pwsh|powershell)$/.test(name)) return { dialect: "powershell" };
  return withFlags({ dialect: name.endsWith("bash") ? "bash" : "sh" }, words.slice(at + 1));
}

/** The mode after a command, which most leave as it is. */
export function modeAfter(mode: ShellMode, [program, ...args]: readonly string[]): ShellMode {
  switch (program) {
    case "set":
      return args.some((word) => word.includes("$")) && args[0] !== "--"
        ? { ...mode, dialect: "unknown" }
        : withFlags(mode, args);
    case "shopt":
      return args.includes("globstar") ? { ...mode, globstar: args.includes("-s") } : mode;
    case "trap":
      // Its handler may end the script, or keep count.
      return args.includes("ERR") ? { ...mode, dialect: "unknown" } : mode;
    default:
      return mode;
  }
}

function withFlags(mode: ShellMode, words: readonly string[]): ShellMode {
  const next = { ...mode };
  for (const [index, word] of words.entries()) {
    if (word === "--") break;
    const [, sign, letters = ""] = /^([-+])([a-zA-Z]+)$/.exec(word) ?? [];
    const named = /o/i.test(letters) ? words[index + 1] : undefined;
    if (letters.includes("e") || named === "errexit") next.errexit = sign === "-" || "off";
    if (named === "pipefail" || named === "globstar") next[named] = sign === "-";
  }
  return next;
}
