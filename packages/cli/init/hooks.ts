// Adds the check to the commit hook that a project has. One with none is given none.
import { listsDependency, withLintStagedCommand } from "#fixes/setup/json-files";
import { lineBreakOf } from "#support/layout";
import type { PackageManager } from "./package-manager.js";
import type { SetupPlan } from "./plan-builder.js";

const ARGUMENTS = "check --staged --max-warnings 0";
const HUSKY = ".husky/pre-commit";
const LINT_STAGED = /^(?:\.lintstagedrc(?:\.\w+)?|lint-staged\.config\.\w+)$/;
const OTHERS = /^\.?(?:lefthook\.\w+|pre-commit-config\.ya?ml|simple-git-hooks\.\w+)$/;
/** A hook's first line, its comments, and the line that loads husky. */
const PREAMBLE = /^(?:(?:#.*|\. .*|)\r?\n)*/;

export function planHook(plan: SetupPlan, { livegate }: PackageManager): void {
  const { files } = plan.registry;
  const manifest = plan.text("package.json") ?? "{}";
  const configs = files.filter((file) => LINT_STAGED.test(file) || OTHERS.test(file));
  const texts = [manifest, ...[HUSKY, ...configs].map((file) => plan.text(file))];
  if (texts.some((text) => /livegate check --staged|id: livegate/.test(text ?? ""))) return;
  const command = `${livegate} ${ARGUMENTS}`;

  // The hook itself is better than lint-staged, which runs nothing for a commit that only deletes.
  const hook = plan.text(HUSKY);
  if (hook !== undefined) {
    plan.write(HUSKY, withCommand(hook, command));
    return;
  }
  const own = configs.find((file) => LINT_STAGED.test(file));
  const [file, path] = own === undefined ? ["package.json", ["lint-staged"]] : [own, []];
  const after = withLintStagedCommand(plan.text(file) ?? "", path, `livegate ${ARGUMENTS}`);
  const [other = listsDependency(manifest, "husky") ? HUSKY : undefined] = configs;
  if (after !== undefined) plan.write(file, after);
  else if (other !== undefined) plan.note(`To check each commit, have ${other} run:`, [command]);
}

/** Last, after whatever formats the files, unless the hook may end before that. */
function withCommand(hook: string, command: string): string {
  const lineBreak = lineBreakOf(hook);
  if (/\b(?:exit|exec)\b(?<!(?:npm|pnpm|yarn) exec)/.test(hook))
    return hook.replace(PREAMBLE, (preamble) => preamble + command + lineBreak);
  return hook + (hook === "" || hook.endsWith("\n") ? "" : lineBreak) + command + lineBreak;
}
