// npm runs this for an install from git, and when it packs any folder, an installed copy's too.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

const npm = (...args) =>
  execFileSync(process.execPath, [process.env.npm_execpath, ...args], {
    stdio: ["ignore", 2, 2],
  });

// An installed copy is built, and has no source.
if (existsSync("tsconfig.json")) {
  // With --global, as pre-commit passes it, npm hands that flag to its own install of the build
  // tools, which then never reach this folder.
  if (!existsSync("node_modules/typescript"))
    npm(
      "install",
      "--global=false",
      "--prefix=.",
      "--include=dev",
      "--ignore-scripts",
      "--no-save",
    );
  npm("run", "build");
}
