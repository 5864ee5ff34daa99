import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { RULE_NAMES } from "#config/rules";
import { lintProject } from "#lint/lint-project";
import { livegate } from "../support/cli.js";
import { CHECKOUT } from "../support/project.js";
import { registryAfter, registryOf } from "../support/registry.js";

const read = (file) => fs.readFileSync(path.join(CHECKOUT, file), "utf8");
const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  ...fs
    .readdirSync(path.join(CHECKOUT, "docs"), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => path.join("docs", name)),
];

/** The titled blocks under a heading, as a project. */
function exampleOf(rule: string, heading: string) {
  const section = read(`docs/rules/${rule}.md`)
    .split(/^## /m)
    .find((part) => part.startsWith(`${heading}\n`));
  if (section === undefined) return undefined;
  const blocks = [...section.matchAll(/^```\w+ title="(.+)"\n([^]*?)^```/gm)];
  expect(blocks).not.toEqual([]);
  return Object.fromEntries(blocks.map(([, file, text]) => [file, text]));
}

describe.each(RULE_NAMES)("the page of %s", (rule) => {
  const check = (heading) => {
    const [files, before] = [exampleOf(rule, heading), exampleOf(rule, "Before the change")];
    const registry = before ? registryAfter(before, files) : registryOf(files);
    const { linted, ...rest } = lintProject(registry, { severities: { [rule]: "error" } });
    const unchecked = [...rest.unread, ...rest.uncompared];
    expect(unchecked).toEqual([]);
    return linted.map(({ problem }) => problem.message);
  };

  test("shows code that is reported", () => expect(check("Incorrect")).not.toEqual([]));
  test("shows code that is not", () => expect(check("Correct")).toEqual([]));
  test("is in the table of rules", () =>
    expect(read("docs/eslint.md")).toContain(`(rules/${rule}.md)`));
});

test.each(PAGES)("the links in %s lead somewhere", (page) => {
  const anchorsOf = (file) =>
    [...read(file).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].filter(
    ([, target, anchor]) => {
      const file = target === "" ? page : path.join(path.dirname(page), target);
      return (
        !fs.existsSync(path.join(CHECKOUT, file)) || (anchor && !anchorsOf(file).includes(anchor))
      );
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the example has one finding of each kind, and the README shows its output", async () => {
  const check = (...args) =>
    livegate(CHECKOUT, "check", "--root", "example", "--no-cache", ...args);
  const { findings } = (await check("--format", "json")).json();
  expect(findings.map(({ rule }) => rule).sort()).toEqual([
    "backend-parity",
    "no-drifted-env-key",
    "no-empty-check",
    "no-host-env-gate",
    "no-ignored-failure",
    "no-retyped-env-key",
    "no-unrun-test",
  ]);
  const [, shown] = /^```text\n([^]*?)^```/m.exec(read("README.md"));
  expect((await check()).stdout).toContain(shown);
});
