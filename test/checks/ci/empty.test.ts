import { expect, test } from "vitest";
import { suggestForEmptyCheck } from "#fixes/ci/suggest";
import { applyEdits } from "#support/edits";
import { registryOf } from "../../support/registry.js";
import { CI, reportsOf, TEST, workflow, workspace } from "./support.js";

const BASE = {
  ...workspace(["shop-web", "shop-api"]),
  "tsconfig.json":
    '{ "files": [], /* each has its own */ "references": [{ "path": "packages/shop-web" }] }',
  "packages/shop-web/tsconfig.json": "{}",
};
const empty = (steps, more = {}) =>
  reportsOf("no-empty-check", { ...BASE, ...workflow(steps), ...more });

test.each([
  ["npx tsc --noEmit", "tsc checks no file here: tsconfig.json lists none"],
  ["npx vue-tsc -p .", "vue-tsc checks no file"],
  ["cd packages/shop-api && npx tsc", "tsconfig.json lists none"],
  [
    "pnpm --filter shop-wbe test",
    "matches no package, so pnpm runs no test for it, and passes. Correct the filter or remove it. Did you mean shop-web?",
  ],
  ["pnpm -F shop-web -F gone build", "The filter gone matches"],
  ["pnpm --filter ./apps/* exec eslint .", "runs no eslint"],
  ["npx turbo run test --filter='@old/*'", "The filter @old/* matches"],
  ["yarn workspaces foreach -A --include gone run test", "The filter gone matches"],
  ["npm run lint --workspaces --if-present", "No package has a lint script"],
  [
    "npm test -w shop-web -- unit --passWithNoTests",
    "unit matches none of the package's test files",
  ],
])("%s", (step, words) => {
  expect(empty([step])).toMatchObject([{ at: `${CI}:5`, message: expect.stringContaining(words) }]);
});

test.each([
  ["npx tsc -b"],
  ["npx tsc -p packages/shop-web"],
  ["npx tsc --noEmit a.ts"],
  ["cd generated && npx tsc"],
  ["npx tsc", { "tsconfig.json": '{ "files": [], "include": ["src"], "references": [{}] }' }],
  [
    "npx tsc",
    { "tsconfig.json": '{ "extends": "./.kit/tsconfig.json", "files": [], "references": [{}] }' },
  ],
  ["pnpm --filter 'shop-*' --filter '!gone' --filter '...[origin/main]' test"],
  ["pnpm --filter ${{ steps.a.outputs.name }} test"],
  ["pnpm --fail-if-no-match --filter gone test"],
  ["pnpm --filter gone test", { ".npmrc": "fail-if-no-match=true" }],
  ["if [ -d packages/gone ]; then pnpm --filter gone test; fi"],
  [
    "pnpm --filter shop-api test",
    { "livegate.config.json": '{ "exclude": ["packages/shop-api"] }' },
  ],
  ["npm test -w gone"],
  ["npx turbo run test --filter=gone"],
  ["npm run build --if-present"],
  ["npm test --if-present"],
  ["npm test -w shop-web -- --passWithNoTests"],
  ["npm test -w shop-web -- dist/test --passWithNoTests"],
  ["npm test --workspaces -- unit --passWithNoTests", { "packages/shop-api/unit/b.test.ts": TEST }],
])("not %s", (step, more) => expect(empty([step], more)).toEqual([]));

test("a script that every package has may find nothing in one whose tests are run otherwise", () => {
  const scripts = (name) =>
    JSON.stringify({ name, scripts: { test: "vitest", "test:db": "vitest db --passWithNoTests" } });
  const files = {
    "packages/shop-web/package.json": scripts("shop-web"),
    "packages/shop-api/package.json": scripts("shop-api"),
  };
  expect(empty([], files)).toHaveLength(2);
  expect(empty([], { ...files, "packages/shop-api/db/b.test.ts": TEST })).toEqual([]);
});

test.each([
  ["npx tsc --noEmit", "npx tsc --build --noEmit"],
  ["pnpm --filter shop-wbe test", "pnpm --filter shop-web test"],
])("the suggestion for %s cures it", (step, cured) => {
  const files = { ...BASE, ...workflow([step]) };
  const [{ edits }] = suggestForEmptyCheck(registryOf(files), CI, empty([step])[0]);
  expect(applyEdits(files[CI], edits)).toBe(workflow([cured])[CI]);
  expect(empty([cured])).toEqual([]);
});
