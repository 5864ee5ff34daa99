// Checks the example project. It is faulty on purpose, so status 1 is what should happen.
import { spawnSync } from "node:child_process";

const args = ["dist/bundle/bin.js", "check", "--root", "example"];
const { status } = spawnSync(process.execPath, args, { stdio: "inherit" });
process.exitCode = status === 1 ? 0 : 1;
