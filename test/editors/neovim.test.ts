import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { FIXED_PYTHON_WORKER, FIXED_WORKER, PYTHON_SHOP, SHOP } from "../server/shop.js";
import { BIN, run } from "../support/cli.js";
import { CHECKOUT, createProject } from "../support/project.js";
import { program } from "./programs.js";

async function inNeovim(files, lua) {
  const manual = fs.readFileSync(path.join(CHECKOUT, "docs/editors.md"), "utf8");
  const home = createProject({ "init.lua": /```lua\n([^]*?)```/.exec(manual)[1] });
  const project = createProject(files, { git: true });
  fs.mkdirSync(project.path("node_modules/.bin"));
  fs.symlinkSync(BIN, project.path("node_modules/.bin/livegate"));

  const script = path.join(import.meta.dirname, lua);
  const args = ["--headless", "--clean", "-n", "-l", script, home.path("init.lua")];
  const result = await run(project.root, program("nvim"), args, { XDG_STATE_HOME: home.root });
  expect(result.status, result.stderr).toBe(0);
  return { project, result };
}

test("Neovim, set up as the manual says, shows findings and applies the fix", async () => {
  const { project, result } = await inNeovim(SHOP, "neovim.lua");
  expect(result.json()).toEqual({
    worker: ["no-retyped-env-key"],
    compose: ["no-drifted-env-key"],
  });
  expect(project.read("src/worker.ts")).toMatch(FIXED_WORKER);
});

test("in Python, Neovim has the hover, the references, the rename and the fix", async () => {
  const { project, result } = await inNeovim(PYTHON_SHOP, "neovim-python.lua");
  expect(result.json()).toEqual({
    hover: expect.stringContaining("compose.yaml:5"),
    references: 4,
  });
  expect(project.read("shop/worker.py")).toBe(FIXED_PYTHON_WORKER);
  for (const file of ["shop/keys.py", "compose.yaml"])
    expect(project.read(file)).toContain("SHOP_TOPIC_NAME");
});
