import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { FIXED_WORKER, SHOP } from "../server/shop.js";
import { BIN, run } from "../support/cli.js";
import { CHECKOUT, createProject } from "../support/project.js";
import { program } from "./programs.js";

test("Neovim, set up as the manual says, shows findings and applies the fix", async () => {
  const manual = fs.readFileSync(path.join(CHECKOUT, "docs/editors.md"), "utf8");
  const home = createProject({ "init.lua": /```lua\n([^]*?)```/.exec(manual)[1] });
  const project = createProject(SHOP, { git: true });
  fs.mkdirSync(project.path("node_modules/.bin"));
  fs.symlinkSync(BIN, project.path("node_modules/.bin/livegate"));

  const script = path.join(import.meta.dirname, "neovim.lua");
  const args = ["--headless", "--clean", "-n", "-l", script, home.path("init.lua")];
  const result = await run(project.root, program("nvim"), args, { XDG_STATE_HOME: home.root });
  expect(result.status, result.stderr).toBe(0);
  expect(result.json()).toEqual({
    worker: ["no-retyped-env-key"],
    compose: ["no-drifted-env-key"],
  });
  expect(project.read("src/worker.ts")).toMatch(FIXED_WORKER);
});
