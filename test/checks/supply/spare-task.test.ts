import { expect, test } from "vitest";
import { unsupplied } from "./support.js";

test.each([
  [{ build: "tsdown", e2e: "echo" }, ["turbo.json:1 stripped SHOP_TOKEN"]],
  [{ build: "tsdown" }, []],
])("a key is for a build only if the task that was asked for is there: %j", (scripts, found) => {
  const step = { run: "npx turbo run e2e", env: { SHOP_TOKEN: "1" } };
  expect(
    unsupplied({
      "package.json": '{ "workspaces": ["packages/*"], "devDependencies": { "turbo": "^2.5.0" } }',
      "turbo.json": '{ "tasks": { "build": {}, "e2e": { "dependsOn": ["build"] } } }',
      "packages/api/package.json": JSON.stringify({ name: "api", scripts }),
      "packages/api/src/index.ts": "use(process.env.SHOP_TOKEN);",
      ".github/workflows/ci.yml": JSON.stringify({ jobs: { a: { steps: [step] } } }),
    }),
  ).toEqual(found);
});
