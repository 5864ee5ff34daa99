import { type Collector, defineFormat } from "../collector.js";
import { noteBuildActions } from "../deployment/builds.js";
import { imageFields } from "../deployment/image.js";
import type { Excerpt } from "../excerpt.js";
import { collectShell } from "../shell/collect.js";
import { CI_EXPRESSION } from "../shell/commands.js";
import { collectEnv } from "../yaml/env.js";
import { scalarsLeft, type Taken } from "../yaml/mentions.js";
import {
  entriesOf,
  get,
  itemsOf,
  scalarAt,
  textAt,
  type YamlNode,
  type YamlScalar,
} from "../yaml/nodes.js";
import { parseYamlOrTemplate } from "../yaml/templated.js";
import { isWorkflow, readCiJobs } from "./jobs.js";

const WORKFLOW = /(?:^|\/)\.(?:github|gitea|forgejo)\/workflows\/[^/]+\.ya?ml$/;
const ENV_CONTEXT = /(?<![\w.-])env(?:\.|\[\s*')([A-Za-z_]\w*)/g;
/** `$env:KEY = ...` in PowerShell, and `core.exportVariable("KEY", ...)` in inline JavaScript. */
const OTHER_SETTERS =
  /(?<=\$env:)\w+(?=\s*=[^=])|(?<=exportVariable\(\s*["'`])\w+|(?<=["'])\w+(?==.*\$env:GITHUB_ENV)/gi;

export const githubWorkflow = defineFormat({
  name: "github-actions",
  claims: (file, text) =>
    WORKFLOW.test(file) || (/(?:^|\/)action\.ya?ml$/.test(file) && /^runs:/m.test(text)),
  collect(out, file) {
    const documents = parseYamlOrTemplate(out.source.value);
    for (const root of documents) new WorkflowReader(out).read(root);
    // GitHub runs only the workflows at the repository's root.
    if (isWorkflow(file) || !WORKFLOW.test(file))
      out.ci = readCiJobs(file, out.source.value, documents);
    out.markOwnKeysLocal();
  },
});

class WorkflowReader {
  readonly #taken: Taken = new Set();

  constructor(readonly out: Collector) {}

  read(root: YamlNode): void {
    this.#env(root);
    const jobs = entriesOf(get(root, "jobs")).map(({ value }) => value);
    for (const job of [...jobs, get(root, "runs")]) {
      this.#env(job);
      this.#env(get(job, "container"));
      this.#condition(job);
      for (const { value: service } of entriesOf(get(job, "services"))) {
        const supplies = this.#env(service);
        this.out.receiver({ supplies, references: [], ...imageFields(textAt(service, "image")) });
      }
      const shell =
        textAt(job, "defaults", "run", "shell") ?? textAt(root, "defaults", "run", "shell");
      const native = textAt(job, "runs-on")?.startsWith("windows") ? "pwsh" : "bash";
      for (const step of itemsOf(get(job, "steps"))) this.#step(step, shell ?? native);
      noteBuildActions(this.out, itemsOf(get(job, "steps")));
    }
    // A description or a title uses nothing.
    for (const unused of ["on", "inputs", "name", "description"])
      this.#taken.add(get(root, unused));
    for (const scalar of scalarsLeft(root, this.#taken)) this.#text(scalar);
  }

  #step(step: YamlNode, defaultShell: string): void {
    const supplies = this.#env(step);
    this.#condition(step);
    this.#taken.add(get(step, "name"));
    // Actions that retry a command, or give it a display, run the project's own code.
    const handedOn = scalarAt(step, "with", "command") ?? scalarAt(step, "with", "run");
    const script = scalarAt(step, "run") ?? handedOn;
    if (script && /^(?:\S*\/)?(?:ba|z)?sh\b|^\$/.test(textAt(step, "shell") ?? defaultShell)) {
      this.#taken.add(script);
      readExpressions(this.out, this.out.source.part(script));
      readOtherSetters(this.out, this.out.source.part(script));
      collectShell(this.out, this.out.source.part(script));
    }
    const action = textAt(step, "uses");
    if (action === undefined || action.startsWith(".") || handedOn) return;
    const name = action.startsWith("docker://")
      ? action.slice("docker://".length)
      : action.replace(/@.*/, "");
    this.out.receiver({ supplies, references: [], image: name });
  }

  #env(holder: YamlNode | undefined): number[] {
    return collectEnv(this.out, get(holder, "env"), readExpressions, this.#taken);
  }

  /** An `if` is an expression without the braces. */
  #condition(holder: YamlNode | undefined): void {
    const condition = scalarAt(holder, "if");
    if (!condition) return;
    this.#taken.add(condition);
    readEnvContext(this.out, this.out.source.part(condition));
  }

  #text(scalar: YamlScalar): void {
    const excerpt = this.out.source.part(scalar);
    readExpressions(this.out, excerpt);
    readOtherSetters(this.out, excerpt);
    const rest = scalar.value.replace(CI_EXPRESSION, " ").replace(OTHER_SETTERS, " ");
    this.out.mentionWordsIn(rest);
  }
}

function readExpressions(out: Collector, excerpt: Excerpt, key?: string): boolean {
  let passedOn = false;
  for (const { 0: expression, index } of excerpt.value.matchAll(CI_EXPRESSION)) {
    // `echo "KEY=${{ env.KEY }}"` passes it on as well.
    const assigned = /(\w+)=["']?$/.exec(excerpt.value.slice(Math.max(0, index - 200), index))?.[1];
    const isSupplied =
      assigned !== undefined && key === undefined && isExported(excerpt.value, index);
    const own = isSupplied ? assigned : key;
    if (readEnvContext(out, excerpt.slice(index, index + expression.length), own)) passedOn = true;
  }
  return passedOn;
}

function isExported(script: string, at: number): boolean {
  const lineEnd = script.indexOf("\n", at);
  const line = script.slice(script.lastIndexOf("\n", at) + 1, lineEnd < 0 ? undefined : lineEnd);
  return /GITHUB_ENV|\bexport |\s(?:-e|--env) /.test(line);
}

function readEnvContext(out: Collector, expression: Excerpt, key?: string): boolean {
  let passedOn = false;
  for (const { 0: whole, 1: name = "", index } of expression.value.matchAll(ENV_CONTEXT)) {
    if (name === key) passedOn = true;
    else out.site("read", name, expression, index + whole.length - name.length);
  }
  return passedOn;
}

function readOtherSetters(out: Collector, script: Excerpt): void {
  if (!/\$env:|exportVariable/i.test(script.value)) return;
  for (const { 0: key, index } of script.value.matchAll(OTHER_SETTERS))
    out.supply(key, script, index);
}
