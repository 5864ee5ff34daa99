import { expect, test } from "vitest";
import { parse } from "yaml";
import { parseYaml } from "#formats/yaml/parse";

const SERVICES = [
  (name) => `  ${name}:\n    image: app # a comment\n\n    ports:\n    - "80"\n    - - nested\n`,
  (name) =>
    `  ${name}: &${name}\n    command: |\n      run\n      more\n    environment: { A: b }\n`,
  (name) => `  ${name}:\n    <<: *base\n    labels: !override\n      - a: b\n`,
  (name, earlier) => `  ${name}: *${earlier}\n`,
];
const TEXT = `x-base: &base\n  user: app\nservices:\n${Array.from({ length: 6000 }, (_, index) =>
  SERVICES[index % 4](`s${index}`, `s${index - 2}`),
).join("")}`;

function plain(node) {
  if (node.kind === "list") return node.items.map(plain);
  if (node.kind === "scalar") return node.value;
  expect(node.entries.every(({ key }) => TEXT.slice(key.start, key.end) === key.value)).toBe(true);
  return Object.fromEntries(node.entries.map(({ key, value }) => [key.value, plain(value)]));
}

test("a text that is converted in parts gives what the library does for the whole", () => {
  expect(TEXT.length).toBeGreaterThan(300_000);
  const options = { merge: true, maxAliasCount: -1, uniqueKeys: false, logLevel: "error" };
  expect(parseYaml(TEXT).map(plain)).toEqual([parse(TEXT, options)]);
});

test("a fault in such a part is still told, with its line", () => {
  expect(() => parseYaml(TEXT.replace("image: app #", "image: a: b #"))).toThrow(/line 5 /);
});
