// Writes a monorepo whose files and keys grow with `packages`. The same number gives the same text.
import fs from "node:fs";
import path from "node:path";

const MODULES = 100;
const KEYS = 40;
const SUBJECTS = "QUEUE CACHE MAIL SEARCH BILLING UPLOAD REPORT SESSION".split(" ");
const SETTINGS = "URL TIMEOUT_MS BATCH_SIZE RETRY_LIMIT ENABLED".split(" ");

export function generate(root, packages) {
  const write = (file, text) => {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), text);
  };
  write("package.json", JSON.stringify({ name: "generated", workspaces: ["packages/*"] }));
  write(
    ".github/workflows/ci.yml",
    "on: push\njobs:\n  test:\n    steps:\n      - run: npm test -ws\n",
  );
  for (let index = 0; index < packages; index++) {
    const name = nameOf(index);
    for (const [file, text] of filesOf(name)) write(`packages/${name}/${file}`, text);
  }
}

/** A word of its own for each package: keys that differ only in a number are never compared. */
function nameOf(index) {
  const syllables = "ka lo mi ru sen tav wob yul zed pha gri".split(" ");
  const digits = [1, 11, 121].map((place) => Math.floor(index / place) % 11);
  return [...digits, digits.reduce((sum, digit) => sum + digit) % 11]
    .map((digit) => syllables[digit])
    .join("");
}

function* filesOf(name) {
  const keys = Array.from(
    { length: KEYS },
    (_, index) => `${name.toUpperCase()}_${SUBJECTS[index % 8]}_${SETTINGS[index % 5]}`,
  );
  const [first] = keys;
  yield [
    "package.json",
    JSON.stringify({ name: `@generated/${name}`, scripts: { test: "vitest run" } }),
  ];
  yield [".env.example", keys.map((key) => `${key}=1\n`).join("")];
  yield [
    "compose.yaml",
    `services:\n  ${name}:\n    build: .\n    environment:\n${keys.map((key) => `      ${key}: 1\n`).join("")}`,
  ];
  yield [
    "src/env.ts",
    `export const FIRST_ENV = "${first}";\nexport const getEnv = (key: string) => process.env[key];\n`,
  ];
  // One of each finding, so that reporting is measured too.
  yield [
    "test/env.test.ts",
    `import { test, vi } from "vitest";\nvi.stubEnv("${first}", "1");\nvi.stubEnv("${first}L", "1");\n` +
      `test.skipIf(!process.env.${keys[1]})("reaches the service", () => {});\n`,
  ];
  for (let index = 0; index < MODULES; index++) {
    // As in real repositories, about one module in ten uses the environment.
    const own = index % 10 === 0 ? keys.slice((index / 10) * 4, (index / 10) * 4 + 4) : [];
    yield [`src/module-${index}.ts`, moduleOf(index, own)];
  }
}

function moduleOf(index, keys) {
  const reads = keys.map((key, at) =>
    at % 2
      ? `export const setting${at} = process.env.${key};`
      : `export const setting${at} = getEnv("${key}");`,
  );
  const functions = Array.from(
    { length: 16 },
    (_, at) => `
export async function settle${at}(rows: readonly Row[], limit = ${at + index}): Promise<Map<string, number>> {
  const totals = new Map<string, number>();
  for (const { id, amount, tags } of rows.slice(0, limit)) {
    if (amount <= 0 || tags.includes("void")) continue;
    totals.set(id, (totals.get(id) ?? 0) + (await Promise.resolve(amount)));
  }
  if (totals.size === 0) throw new Error(\`Nothing to settle among \${rows.length} rows\`);
  return totals;
}`,
  );
  return [
    keys.length > 0 ? 'import { getEnv } from "./env.js";' : "",
    "interface Row { id: string; amount: number; tags: string[] }",
    ...reads,
    ...functions,
    "",
  ].join("\n");
}
