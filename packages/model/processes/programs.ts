// Follows a command that runs one of the repository's own files.
import { isScript } from "#languages/javascript/parse";
import type { Place } from "#sources/facts";
import { isNamedAsTest } from "#sources/test-paths";
import { baseName } from "#support/paths";
import { type Invocation, speaksOfTests } from "#tools/invocations";
import { textOf } from "../texts.js";
import { followCommand, giveUp } from "./commands.js";
import { UNKNOWN, withMentions } from "./environment.js";
import {
  fileScript,
  followScript,
  isDoingChore,
  type Job,
  MAX_NESTING,
  type Shell,
} from "./shell.js";
import { joinPath } from "./workspace.js";

const STARTS_PROCESSES =
  /child_process|\bexeca\b|\bzx\b|tinyexec|vitest\/node|node:test|runCLI|Mocha/;

export function followFile(
  shell: Shell,
  { path, words }: Extract<Invocation, { kind: "file" }>,
  at: () => Place,
): void {
  const { registry } = shell.job;
  const file = joinPath(shell.cwd, path) ?? "";
  const inner = { ...shell, trail: [...shell.trail, path.replace("#", "")] };
  if (/\.(?:[cm]?[jt]s|py)$/.test(path)) followExports(shell.job, file);
  if (/\.[cm]?[jt]s$/.test(path) && (isDoingChore(shell) || isDoingChore(inner))) return;
  const text = registry.has(file) ? registry.text(file) : undefined;
  if (text === undefined) {
    if (!isDoingChore(shell)) giveUp(inner, !/\.[cm]?js$/.test(path) || speaksOfTests(path));
  } else if (/\.(?:ba|z)?sh$/.test(file) || /^#!.*\b(?:ba|z)?sh\b/.test(text)) {
    if (shell.trail.includes(file) || shell.trail.length > MAX_NESTING) return;
    const script = { ...shell, trail: [...shell.trail, file] };
    followScript(script, fileScript(registry, file));
    // A script that ends by running its arguments.
    if (/^\s*(?:exec\s+)?"?\$(?:@|\{@\})/m.test(text))
      followCommand({ ...script, cwd: shell.cwd }, words, at);
  } else if (
    (isNamedAsTest(file) || baseName(file).startsWith("test.")) &&
    !STARTS_PROCESSES.test(text.replaceAll("node:test", ""))
  ) {
    shell.job.runs.push({
      folder: "",
      paths: [file],
      environment: shell.environment,
      at: shell.step,
    });
  } else if (!isDoingChore(shell) && (STARTS_PROCESSES.test(text) || !isScript(file, text))) {
    const given = words.map(({ value }) => value).join(" ");
    const environment = withMentions(shell.environment, () => `${text} ${given}`);
    const startsRunner =
      /["'`\s](?:vitest|jest|mocha|playwright|cypress|--test|(?:npm|pnpm|yarn)(?: run)? test)\b/;
    giveUp({ ...inner, environment }, speaksOfTests(`${file} ${given}`) || startsRunner.test(text));
  }
}

/** A program may leave variables for the job's later steps. It is read only if it names the key. */
function followExports(job: Job, file: string): void {
  const { registry, environment } = job;
  job.environment = (key) => {
    const text = registry.words(file).includes(key) ? textOf(registry, file) : "";
    return /GITHUB_ENV|exportVariable|\.env["'`.]/.test(text.replaceAll("process.env.", ""))
      ? UNKNOWN
      : environment(key);
  };
}
