import { expect, test } from "vitest";
import {
  frameworkReading,
  isHostFact,
  knownKey,
  namesCiService,
  publicPrefixOf,
} from "#tools/keys";
import { registryOf } from "../support/registry.js";

test("what a CI service or the machine provides is a host fact, and a secret is not", () => {
  const facts = ["GITHUB_API_URL", "CI_ENVIRONMENT_URL", "Path", "npm_lifecycle_event", "CI"];
  expect(facts.filter(isHostFact)).toEqual(facts);
  expect(facts.filter(namesCiService)).toEqual(["CI"]);
  expect(["GITHUB_TOKEN", "CI_SLOW_TESTS", "path"].filter(isHostFact)).toEqual([]);
});

test("a key is known by its very name or by a pattern", () => {
  expect(knownKey("AWS_REGION")).toEqual({ tool: "an AWS SDK", isExact: true });
  expect(knownKey("AWS_REGOIN")).toEqual({ tool: "an AWS SDK", isExact: false });
  expect(knownKey("port")).toBeUndefined();
  expect(["VITE_A", "NEXT_PUBLIC_A", "NEXT_A"].map(publicPrefixOf)).toEqual([
    "VITE_",
    "NEXT_PUBLIC_",
    undefined,
  ]);
});

const nuxt = (config) => ({
  "web/nuxt.config.ts": `export default defineNuxtConfig({ ${config} });`,
});
const adapter = (options) => ({
  "web/svelte.config.js": `export default { kit: { adapter: node(${options}) } };`,
  "web/vite.config.js": 'export default defineConfig({ envPrefix: "WEB_" });',
});

test.each([
  [
    "nuxt",
    nuxt('runtimeConfig: { public: { mapStyle: "" } }'),
    "NUXT_PUBLIC_MAP_STYLE",
    "NUXT_MAP_STYLE",
  ],
  ["nuxt", nuxt("runtimeConfig: { mail: defaults }"), "NUXT_MAIL_HOST", "NUXT_SMTP_HOST"],
  ["nuxt", nuxt('modules: ["sessions"]'), "NUXT_SESSION_PASSWORD", "SESSION_PASSWORD"],
  ["@auth/express", {}, "AUTH_OKTA_ISSUER", "AUTH_OKTA_DOMAIN"],
  ["@sveltejs/adapter-node", adapter(""), "BODY_SIZE_LIMIT", "WEB_BODY_SIZE_LIMIT"],
  ["@sveltejs/adapter-node", adapter('{ envPrefix: "SHOP_" }'), "SHOP_ORIGIN", "ORIGIN"],
  ["@sveltejs/adapter-node", adapter("{ envPrefix }"), "ANY_ORIGIN", "ANY_ORIGINS"],
  ["react-scripts", {}, "BUILD_PATH", "BUILD_DIR"],
])("%s reads keys only in a unit that depends on it (%#)", (name, files, read, unread) => {
  const registry = registryOf({
    ...files,
    "web/package.json": JSON.stringify({ dependencies: { [name]: "*" } }),
  });
  expect(frameworkReading(registry, "web", read)).toBeDefined();
  expect(frameworkReading(registry, "web", unread)).toBeUndefined();
  expect(frameworkReading(registry, "api", read)).toBeUndefined();
});
