// Before the build in an install from git. With --global, as pre-commit passes it, npm hands that
// flag to its own install of the build tools, which then never reach this folder.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

if (!existsSync("node_modules/typescript")) {
  const flags = ["--global=false", "--prefix=.", "--include=dev", "--ignore-scripts", "--no-save"];
  execFileSync(process.execPath, [process.env.npm_execpath, "install", ...flags], {
    stdio: ["ignore", "ignore", "inherit"],
  });
}
