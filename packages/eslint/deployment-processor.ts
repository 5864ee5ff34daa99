// Lets `eslint .` report in files that are not JavaScript. A parser or a language would do that
// too, but then every block of a user's configuration that has no `files` would run on them.
import fs from "node:fs";
import type { Linter } from "eslint";
import { severitiesOf } from "#config/rules";
import { parseScript } from "#languages/javascript/parse";
import { type Linted, lintFile } from "#lint/lint-file";
import { type Linting, openFile } from "#rules/support/projects";
import { groupBy } from "#support/collections";
import { stripBom } from "#support/lines";
import { VERSION } from "#support/product";
import { isGarbled } from "#support/text";
import { acceptedCount } from "#suppressions/in-rules";

export const DEPLOYMENT_FILES = [
  "**/*.{yaml,yml}",
  "**/{.env,.env.*,*.env,*.env.example,.dev.vars,.dev.vars.*}",
  "**/env[._-]{example,sample,template}*",
  "**/{Dockerfile,Containerfile,Dockerfile.*,*.Dockerfile,*.dockerfile}",
  "**/*.{service,sh,bash}",
  "**/{Makefile,makefile,GNUmakefile,*.mk}",
  "**/{package.json,project.json,turbo.json,turbo.jsonc,fly.toml}",
  "**/livegate.config.{json,jsonc}",
];
export const NOT_DEPLOYMENT_FILES = [
  "**/*.{js,cjs,mjs,jsx,ts,cts,mts,tsx}",
  "**/pnpm-lock.yaml",
  leadsToNoFile,
];

/** A committed link to an ignored `.env` is common, and ESLint stops at one that it cannot open. */
function leadsToNoFile(file: string): boolean {
  try {
    return (
      fs.lstatSync(file).isSymbolicLink() && !(fs.existsSync(file) && fs.statSync(file).isFile())
    );
  } catch {
    // A processor's fragment and an unsaved file are not on disk.
    return false;
  }
}

/** Texts that are sound in a format and no JavaScript. They show whether the user lints that format. */
const PROBES: [RegExp, string][] = [
  [/\.ya?ml$/, "# probe\nkey: value\n"],
  [/\.toml$/, "# probe\nkey = 1\n"],
  [/\.jsonc?$/, '{ "key": 1 }\n'],
];

const texts = new Map<string, string>();

export const deploymentProcessor: Linter.Processor = {
  meta: { name: "livegate/deployment", version: VERSION },
  supportsAutofix: true,

  /** Passes the text on, since a processor takes the file away from the user's own YAML or JSON rules. */
  preprocess(text, filename) {
    texts.set(filename, stripBom(text));
    const probe = PROBES.find(([name]) => name.test(filename))?.[1];
    if (probe === undefined) return [];
    if (!parseScript("text.ts", stripBom(text)).tree) return [probe, text];
    // Rules for JavaScript may crash on it, so a comment that is no JavaScript stops them.
    return probe.startsWith("#") ? [probe, `${text}${text.endsWith("\n") ? "" : "\n"}# end\n`] : [];
  },

  postprocess([ofProbe = [], ofText = []], filename) {
    const text = texts.get(filename) ?? "";
    texts.delete(filename);
    const theirs = ofProbe.some(({ fatal }) => fatal)
      ? []
      : ofText.filter((message) => isTheirs(message, text));
    return [...theirs, ...ourMessages(filename, text)].sort(
      (a, b) => a.line - b.line || a.column - b.column,
    );
  },
};

function isTheirs({ ruleId, message, line, fix }: Linter.LintMessage, text: string): boolean {
  const isWithinText =
    line <= text.trimEnd().split("\n").length && (fix?.range[1] ?? 0) <= text.length;
  return isWithinText && !(ruleId ?? message).includes("livegate/");
}

function ourMessages(filename: string, text: string): Linter.LintMessage[] {
  const { target, problem } = openFile(filename, text, { cwd: process.cwd() });
  const messages = target ? reportedIn(target, text) : [];
  const notChecked: Linter.LintMessage = {
    ruleId: null,
    severity: 2,
    line: 1,
    column: 1,
    message: `livegate could not check this file: ${problem ?? ""}`,
  };
  return [...(problem === undefined ? [] : [notChecked]), ...messages.map(({ eslint }) => eslint)];
}

/** Without what the suppressions accept. Disable comments have been applied already. */
function reportedIn({ registry, file, ask }: Linting, text: string): Linted[] {
  const options = { severities: severitiesOf(registry.config), withFixes: !isGarbled(text), ask };
  const linted = lintFile(registry, file, options);
  const counted = linted.filter(({ finding }) => finding.messageId !== "unchecked");
  const accepted = [...groupBy(counted, ({ problem }) => problem.rule)].flatMap(([rule, found]) =>
    found.length <= acceptedCount(registry, file, rule) ? found : [],
  );
  return linted.filter((each) => !accepted.includes(each));
}
