import fc from "fast-check";
import { expect, test } from "vitest";
import { FORMATS } from "#formats/all";
import { readFacts } from "#model/registry/read-facts";
import { factsOf } from "./marked.js";

const bomb = Array.from(
  { length: 12 },
  (_, level) => `x-${level + 1}: &a${level + 1} [${Array(9).fill(`*a${level}`).join()}]`,
);
const chain = Array.from(
  { length: 250 },
  (_, level) => `x-${level + 1}: &a${level + 1} [*a${level}]`,
);

test.each([
  [
    "compose.yaml",
    "services:\n  a:\n    environment: [A=HUNTER_2\n  b: 1\n",
    /^invalid YAML at line 4 /,
  ],
  [
    "compose.yaml",
    "services:\n  a: *HUNTER_2\n",
    /^invalid YAML at line 2 \(an alias without its anchor\)$/,
  ],
  ["compose.yaml", "services: &a\n  b: *a\n", /an alias without its anchor/],
  [
    "compose.yaml",
    `x-0: &a0 x\n${bomb.join("\n")}\nservices: *a12\n`,
    /aliases expand to more than/,
  ],
  [
    "compose.yaml",
    `services: ${"[".repeat(20_000)}${"]".repeat(20_000)}`,
    /nested more than 200 levels/,
  ],
  ["compose.yaml", `services:\n${"- ".repeat(20_000)}a`, /nested more than 200 levels/],
  [
    "compose.yaml",
    `x-0: &a0 x\n${chain.join("\n")}\nservices: *a250\n`,
    /nested more than 200 levels/,
  ],
  [
    "kustomization.yaml",
    "patches:\n  - patch: |\n      a: [HUNTER_2\n      b: 1\n",
    /^the patch at line \d is not valid YAML$/,
  ],
  ["templates/a.yaml", `{{ .Values.a }}\n${"- ".repeat(20_000)}a`, /nested more than 200 levels/],
  [
    "k8s.yaml",
    "kind: Role\napiVersion: v1\n---\nkind: Pod\nenv: 'HUNTER_2\n",
    /^invalid YAML at line [56] /,
  ],
  ["compose.yaml", 'services:\n  a:\n    tag: "{{.Name}}"\n   b: 1\n', /^invalid YAML at line 4 /],
  ["compose.yaml", "services:\n  a:\n    environment:\n      A_B:HUNTER_2\n", /line 4 is text/],
  [
    "compose.yaml",
    "x-a: &a\n  A_B:\u00a0HUNTER_2\nservices:\n  <<: *a\n",
    /line 4 \(a merge of text/,
  ],
  ["package.json", '{"scripts": {\n"a": "A=HUNTER_2" "b"}}', /^invalid JSON at line 2$/],
  ["turbo.json", "[".repeat(100_000), /too deeply/],
  ["fly.toml", "[env]\nA = HUNTER_2\n", /^invalid TOML at line 2$/],
  ["fly.toml", `a = ${"[".repeat(50_000)}${"]".repeat(50_000)}`, /too deeply/],
  ["a.sh", `echo ${"$(".repeat(5000)}${")".repeat(5000)}`, /nested too deeply|invalid shell/],
])("%s, case %#, has a problem that quotes nothing", (file, content, problem) => {
  const facts = readFacts(file, content);
  expect(facts.problem).toMatch(problem);
  expect(facts.problem).not.toContain("HUNTER_2");
});

test("YAML that Docker, Kubernetes and GitHub accept is read, though the standard forbids it", () => {
  const content =
    'services:\n  a:\n    command: [\n    "x",\n  ]\n    label: "one\ntwo"\n    environment:\n      A_B: "1"# note\n';
  const { problem, sites } = factsOf("compose.yaml", content);
  expect(problem).toBeUndefined();
  expect(sites).toMatchObject([{ key: "A_B", start: content.indexOf("A_B") }]);
});

test("no reader throws on scraps of its syntax, and every site spells its key", () => {
  const unit = fc.constantFrom(
    ...[
      "A_B",
      "=",
      ": ",
      "- ",
      "\n",
      "\r\n",
      "  ",
      '"',
      "'",
      "{{",
      "}}",
      "$",
      "{",
      "}",
      "[",
      "]",
      "\\",
      "#",
      "|",
      "&a ",
      "*a",
      "<<",
      "EOF",
    ],
    ...[
      "env",
      "name",
      "services",
      "environment",
      "ENV ",
      "RUN ",
      "export ",
      "[Service]\n",
      "Environment=",
      'define "a"',
      "os.environ",
    ],
  );
  const holds = fc.property(fc.string({ unit, minLength: 5, maxLength: 40 }), (content) => {
    for (const format of FORMATS) {
      for (const { key, start, end } of format.read("a.service", content).sites) {
        // An escape or a quote may split a name.
        if (!/[\\"']/.test(content)) expect(content.slice(start, end)).toBe(key);
      }
    }
  });
  fc.assert(holds, { seed: 6, numRuns: 400 });
});
