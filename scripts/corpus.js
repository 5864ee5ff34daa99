// Shows which findings a change adds and loses, on every repository in a folder. It exits with 1
// if there are any.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { forTerminal } from "../dist/packages/support/plain-text.js";

const USAGE = "npm run corpus -- FOLDER --before BUILD [--after BUILD] [--strict]";

/** npm runs a script in the package's folder, and says where the user was. */
const given = (place) => path.resolve(process.env.INIT_CWD ?? ".", place);

function binOf(build) {
  const manifest = path.join(build, "package.json");
  const bin =
    fs.existsSync(manifest) && JSON.parse(fs.readFileSync(manifest, "utf8")).bin?.livegate;
  if (bin && fs.existsSync(path.join(build, bin))) return path.join(build, bin);
  throw new Error(`${build} is no built checkout of livegate. Run npm ci there.`);
}

/** Each message by its place, so that one that is only reworded is told apart. */
function findingsOf(bin, root, flags) {
  const args = [bin, "check", "--root", root, "--no-cache", "--format", "json", ...flags];
  const run = spawnSync(process.execPath, args, { encoding: "utf8", maxBuffer: Infinity });
  if (run.stdout === "") return new Map([["crash", run.stderr.trim().split("\n")[0]]]);
  const { findings, unchecked } = JSON.parse(run.stdout);
  return new Map([
    ...findings.map((it) => [`${it.rule} ${it.file}:${it.line}:${it.column}`, it.message]),
    ...unchecked.map(({ file, reason }) => [`unchecked ${file}`, reason]),
  ]);
}

function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { before: { type: "string" }, after: { type: "string" }, strict: { type: "boolean" } },
  });
  if (positionals.length !== 1 || !values.before) throw new Error(`Usage: ${USAGE}`);
  const folder = given(positionals[0]);
  const after = values.after ? given(values.after) : path.dirname(import.meta.dirname);
  const bins = [given(values.before), after].map(binOf);
  const names = fs
    .readdirSync(folder)
    .filter((name) => !name.startsWith(".") && fs.statSync(path.join(folder, name)).isDirectory());
  if (names.length === 0) throw new Error(`${folder} holds no repository.`);

  const counts = { "+": 0, "-": 0, "~": 0 };
  for (const name of names) {
    const flags = values.strict ? ["--strict"] : [];
    const [old, fresh] = bins.map((bin) => findingsOf(bin, path.join(folder, name), flags));
    console.log(`${forTerminal(name)}: ${old.size} before, ${fresh.size} after`);
    for (const place of new Set([...old.keys(), ...fresh.keys()])) {
      if (old.get(place) === fresh.get(place)) continue;
      const sign = !old.has(place) ? "+" : fresh.has(place) ? "~" : "-";
      counts[sign] += 1;
      console.log(forTerminal(`  ${sign} ${place}  ${fresh.get(place) ?? old.get(place)}`));
    }
  }
  console.log(`${counts["+"]} added, ${counts["-"]} lost, ${counts["~"]} reworded.`);
  return counts["+"] + counts["-"] > 0 ? 1 : 0;
}

try {
  process.exitCode = main();
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
