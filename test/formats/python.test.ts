import { expect, test } from "vitest";
import { expectSites, text } from "./marked.js";

test("reads and sets", () => {
  const { mentions, families } = expectSites(
    "worker/main.py",
    "python",
    text`
      """Reads os.environ["IN_DOCSTRING"]."""
      import os
      from os import environ as variables, getenv
      URL_KEY = "«r:BY_CONSTANT»"
      a = os.environ["«r:INDEXED»"] == os.environ.get('«r:GOT»', "HUNTER_2")  # os.getenv("IN_COMMENT")
      b = getenv(
          "«r:WRAPPED»",
      ) or variables["«r:ALIASED»"] or os.getenv(URL_KEY) or f"#{os.getenv('«r:IN_F_STRING»')}"
      if "«r:TESTED»" not in os.environ:
          os.environ["«w:ASSIGNED»"] = "HUNTER_2"
      os.environ.setdefault("«w:DEFAULTED»", "HUNTER_2")
      run(env={"FOR_CHILD": "HUNTER_2"}, a=getenv("«r:NAMED»", default="HUNTER_2"))
      del os.environ["«w:DELETED»"]
      c = os.environ[f"STORE_{name}_URL"] + os.getenv("PLUGIN_" + name) + require("BY_WRAPPER")
    `,
  );
  expect(mentions).toContain("BY_WRAPPER");
  expect(mentions).not.toContain("ASSIGNED");
  expect(families).toEqual(["STORE_*_URL", "PLUGIN_*"]);
});

test("a settings class keeps its fields' keys alive", () => {
  const { mentions } = expectSites(
    "settings.py",
    "python",
    text`
      class Settings(BaseSettings):
          model_config = SettingsConfigDict(env_prefix="shop_")
          queue_url: str
    `,
  );
  expect(mentions).toContain("SHOP_QUEUE_URL");
});
