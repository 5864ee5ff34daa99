// The yardstick: reads every script of the repository in the working folder, and gets its tree from oxc.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { parseSync } from "oxc-parser";

const listed = execFileSync("git", ["ls-files", "-z"], { encoding: "utf8", maxBuffer: Infinity });
let statements = 0;
for (const file of listed.split("\0").filter((name) => /\.[cm]?[jt]sx?$/.test(name))) {
  statements += parseSync(file, fs.readFileSync(file, "utf8")).program.body.length;
}
console.log(`${statements} statements`);
