import { spawnSync } from "node:child_process";
import { gitCall } from "#sources/git";
import { InputError } from "#support/errors";

/** The files that differ from where this branch left `ref`, committed or not, and new ones. */
export function changedFiles(root: string, ref: string): Set<string> {
  const git = (...args: string[]): string => {
    const run = spawnSync(...gitCall(root, ...args));
    if (run.status === 0) return run.stdout;
    const cause = run.error?.message ?? (run.stderr.trim().split("\n")[0] || "no common commit");
    throw new InputError(`--changed cannot compare with ${ref}: ${cause}`);
  };
  const base = git("merge-base", "--end-of-options", ref, "HEAD").trim();
  const edited = git("diff", "--name-only", "--no-renames", "--relative", "-z", base, "--");
  const added = git("ls-files", "--others", "--exclude-standard", "-z");
  return new Set((edited + added).split("\0").filter((file) => file !== ""));
}

const STRING_OR_LAYOUT = /(["'])((?:\\.|(?!\1)[^\\\n])*)\1|,(?=\s*[)\]}])|[;\s]+/g;

/** Code without a formatter's choices: space, quotes, semicolons and trailing commas. */
export function withoutLayout(code: string): string {
  return code.replace(STRING_OR_LAYOUT, (_, quote?: string, text?: string) =>
    quote ? `"${text ?? ""}"` : "",
  );
}
