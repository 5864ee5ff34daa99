import { projectWith, RUNNERS } from "../guards/support.js";
import { livegate } from "../support/cli.js";
import { splitFiles } from "../support/project.js";

export const [VITEST, , NODE] = RUNNERS;

/** Scripts in `src` export every function, and tests get `test`, `assert`, `fs` and those as `app`. */
export function scriptProject(runner, fixture: string) {
  const files = Object.entries(splitFiles(fixture)).map(([file, text]) => {
    return `-- ${file} --\n${scriptFor(runner, file, text)}`;
  });
  const manifest = { type: runner.type, scripts: { test: runner.script } };
  const all = `-- package.json --\n${JSON.stringify(manifest)}\n${files.join("\n")}`;
  return projectWith(runner.packages, all, { git: true });
}

export function scriptFor(runner, file: string, text: string) {
  const names = text.match(/(?<=^(?:async )?function )\w+/gm)?.join(", ");
  if (file.startsWith("src/") && names) return `${text}\n${runner.give(names)}`;
  const [, name] = /(\w+)\.test\.js$/.exec(file) ?? [];
  if (!name) return text;
  const module = `../src/${name.replace(/\d+$/, "")}.js`;
  const load =
    runner.type === "module"
      ? `import * as app from "${module}";`
      : `const app = require("${module}");`;
  return `${runner.head} ${load} ${text}`;
}

export async function refusals(project, ...args: string[]) {
  const ran = await livegate(project.root, "refusals", "--format", "json", ...args);
  if (ran.stdout === "") throw new Error(`No report: ${ran.stderr}`);
  const report = ran.json();
  const byName = (field: string) =>
    Object.fromEntries(report.refusals.map((it) => [it.target.replace(/.*#/, ""), it[field]]));
  const of = (name: string) => report.refusals.find(({ target }) => target.endsWith(`#${name}`));
  return { ...ran, report, of, verdicts: byName("verdict") };
}
