import { expect, test } from "vitest";
import { expectSites, text } from "./marked.js";

test("package scripts", () => {
  const { mentions } = expectSites(
    "app/package.json",
    "package-script",
    text`
      {
        "config": { "note": "NAMED_ELSEWHERE" },
        "scripts": {
          "a": "«s:PREFIX»=HUNTER_2 node . --port §{«r:PORT»:-80}",
          "b": "echo \"go\" && cross-env «s:CROSS»=\"a b\" «s:SECOND»=1 node .",
          "c": "dotenv -e .env -- env «s:BY_ENV»=1 node .",
          "d": "set «s:ON_WINDOWS»=1&& node . %READ_ON_WINDOWS%",
          "e": "concurrently \"«s:IN_QUOTES»=1 node a\" \"node b\"",
          "f": "eslint . --max-warnings=0"
        }
      }
    `,
  );
  expect(mentions.sort()).toEqual(["NAMED_ELSEWHERE", "READ_ON_WINDOWS"]);
});

test("turbo.json documents keys", () => {
  const { deployment, families } = expectSites(
    "turbo.json",
    "turbo",
    text`
      {
        // Comments are allowed.
        "globalEnv": ["«d:FOR_ALL»", "SHOP_*", "!SHOP_SECRET"],
        "globalDependencies": ["§«d:OLD_STYLE»", "LICENSE"],
        "tasks": { "test": { "passThroughEnv": ["«d:PASSED»"], "outputs": ["OUT_DIR"] } }
      }
    `,
  );
  expect(deployment.wildcards).toEqual(["SHOP_*"]);
  expect(families).toEqual([]);
});

test("render.yaml", () => {
  const { deployment } = expectSites(
    "render.yaml",
    "render",
    text`
      services:
        - name: web
          startCommand: node . §«r:FLAGS»
          envVars:
            - { key: «s:PLAIN», value: HUNTER_2 }
            - fromGroup: common
      envVarGroups:
        - name: common
          envVars: [{ key: «s:GROUPED», sync: false }]
    `,
  );
  expect(deployment.services).toMatchObject([
    { name: "web", receivers: [{ references: [{ name: "EnvGroup/common" }] }] },
  ]);
});

test("fly.toml", () => {
  const { deployment } = expectSites(
    "fly.staging.toml",
    "fly",
    text`
      app = "shop"
      [build.args]
      BUILD_ONLY = "HUNTER_2"
      [env]
        «s:PLAIN» = "HUNTER_2"
        "«s:QUOTED»" = 8080
      [processes]
      web = "node . §«r:FLAGS»"
    `,
  );
  expect(deployment.services).toMatchObject([{ name: "shop", line: 1 }]);
});
