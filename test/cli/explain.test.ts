import { expect, test } from "vitest";
import { livegate } from "../support/cli.js";
import { createProject } from "../support/project.js";

const SHOP = `
  -- api/main.js --
  connect(process.env.SHOP_URL, process.env.MAIL_PWD);
  -- Dockerfile --
  FROM node
  COPY . .
  CMD ["node", "api/main.js"]
  -- compose.yaml --
  services:
    api:
      build: .
      environment:
        SHOP_URL: hidden-value
    worker:
      build: .
      env_file: .env
    bare:
      build: .
  -- package.json --
  { "name": "shop", "scripts": { "smoke": "node api/main.js" } }
  -- turbo.json --
  { "tasks": { "smoke": {} } }
  -- .github/workflows/ci.yml --
  jobs:
    smoke:
      env: { SHOP_URL: hidden-value }
      steps:
        - run: npx turbo run smoke
`;

test("says who is given a key, who reads it, and what is not known", async () => {
  const { stdout } = await livegate(createProject(SHOP).root, "explain", "SHOP_URL");
  const section = (title) => stdout.split("\n\n").find((part) => part.startsWith(title));
  expect(section("Given to")).toContain("service api (compose.yaml:2): by compose.yaml:5");
  expect(section("Given to")).toMatch(/job smoke .*Turborepo.* removes it, since turbo\.json:1/);
  expect(section("Read by")).toContain(
    "service bare (compose.yaml:9): at api/main.js:1, and no committed file gives it",
  );
  expect(section("Not known")).toMatch(/^.*\n {2}service worker .*\.env.*\(compose\.yaml:\d+\)$/);
  expect(stdout).not.toContain("hidden-value");
});

test("gives the same as JSON, without values", async () => {
  const result = await livegate(
    createProject(SHOP).root,
    "explain",
    "SHOP_URL",
    "--format",
    "json",
  );
  expect(result.json().processes).toContainEqual({
    name: "service api",
    file: "compose.yaml",
    line: 2,
    given: [{ file: "compose.yaml", line: 5 }],
    removed: [],
    unknown: [],
    read: { file: "api/main.js", line: 1, certain: true },
  });
  expect(result.stdout).not.toContain("hidden-value");
});

test("offers the key that an unknown name abbreviates or spells out", async () => {
  const { status, stderr } = await livegate(createProject(SHOP).root, "explain", "MAIL_PASSWORD");
  expect(status).toBe(2);
  expect(stderr).toContain("Did you mean MAIL_PWD?");
});
