import { expect, test } from "vitest";
import { lookalikesOf } from "#checks/drift/lookalikes";
import { resemblanceOf } from "#checks/drift/resemblance";
import { registryOf } from "../../support/registry.js";

const PAIRS = [
  ["SHOP_TIMOUT", "SHOP_TIMEOUT", "typo"],
  ["SHOP_ULR", "SHOP_URL", "typo"],
  ["SHOP_SECERT_KEY", "SHOP_SECRET_KEY", "typo"],
  ["SHOP_QUEUENAM", "SHOP_QUEUE_NAME", "typo"],
  ["VERBOES", "VERBOSE", "typo"],
  ["SHOP_APIKEY", "SHOP_API_KEY", "separator"],
  ["SHOP__URL", "SHOP_URL", "separator"],
  ["shop_url", "SHOP_URL", "case"],
  ["SHOP_PROXIES", "SHOP_PROXY", "plural"],
  ["SHOP_CFG_DIR", "SHOP_CONFIG_DIR", "abbreviation"],
  ["DB_NAME", "DATABASE_NAME", "abbreviation"],
  ["URL_SHOP_API", "SHOP_API_URL", "word order"],
  ["SHOP_POOL_MIN", "SHOP_POOL_MAX", "words"],
  ["SHOP_HOST", "SHOP_PORT", "words"],
  ["SHOP_HTTP_URL", "SHOP_HTTPS_URL", "words"],
  ["SHOP_INTERNAL_URL", "SHOP_EXTERNAL_URL", "words"],
  ["SHOP_LOG_URL", "SHOP_LOGIN_URL", "words"],
  ["NEXT_PUBLIC_SHOP_URL", "SHOP_URL", "words"],
];

test.each([
  ...PAIRS,
  ["SHOP_A_B_URL", "SHOP_URL", undefined],
  ["HOST", "PORT", undefined],
  ["SHOP_URL_2", "SHOP_URL", undefined],
  ["SHOP_V2_URL", "SHOP_V3_URL", undefined],
])("%s and %s: %s", (a, b, expected) => {
  for (const found of [resemblanceOf(a, b), resemblanceOf(b, a)]) {
    expect(typeof found === "object" ? "words" : found).toBe(expected);
  }
});

test("the index finds every pair that resembles", () => {
  const registry = registryOf({ "a.ts": PAIRS.map(([, twin]) => `process.env.${twin};`).join("") });
  const missed = PAIRS.filter(
    ([key, twin]) => !lookalikesOf(registry, key).some((each) => each.twin === twin),
  );
  expect(missed).toEqual([]);
});
