// What tsc cannot write.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { toJsonSchema } from "@valibot/to-json-schema";
import { build } from "esbuild";
import { configSchema } from "../dist/packages/config/schema.js";

/** Every run needs it, and to load its many modules would be a tenth of a warm one. */
const INLINED = "@exodus/bytes";
const LAUNCHER = "packages/tools/pytest/launcher";

fs.writeFileSync("dist/cjs/package.json", '{ "type": "commonjs" }\n');
fs.rmSync(`dist/${LAUNCHER}`, { recursive: true, force: true });
fs.cpSync(LAUNCHER, `dist/${LAUNCHER}`, { recursive: true });
fs.writeFileSync("schema.json", `${JSON.stringify(toJsonSchema(configSchema), null, 2)}\n`);
fs.writeFileSync("dist/build.sha1", digestOf(["dist/packages", "dist/rules"]));
await bundle();

/** Names the code that fills the cache, so that another build's cache is never read. */
function digestOf(folders) {
  const files = folders.flatMap((folder) =>
    fs.readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`),
  );
  const digest = createHash("sha1");
  for (const file of files.filter((name) => name.endsWith(".js")).sort())
    digest.update(fs.readFileSync(file));
  return digest.digest("hex");
}

/** Node takes longer to load some three hundred modules than a warm check takes to run. */
async function bundle() {
  fs.rmSync("dist/bundle", { recursive: true, force: true });
  const { dependencies, peerDependencies } = JSON.parse(fs.readFileSync("package.json", "utf8"));
  const libraries = Object.keys({ ...dependencies, ...peerDependencies });
  const options = {
    outdir: "dist/bundle",
    bundle: true,
    external: libraries.filter((name) => name !== INLINED),
    platform: "node",
    format: "esm",
    target: "node20.19",
    minifyWhitespace: true,
    lineLimit: 200,
    // The compiler's options are for the source, and would lead `imports` back to it.
    tsconfigRaw: {},
  };
  const command = {
    bin: "dist/packages/cli/bin.js",
    "read-worker": "dist/packages/model/registry/read-worker.js",
  };
  await build({ ...options, entryPoints: command, splitting: true });
  // The plugin needs all of its code at once, which one file gives soonest.
  await build({ ...options, entryPoints: { plugin: "dist/packages/eslint/plugin.js" } });
  fs.copyFileSync(`node_modules/${INLINED}/LICENSE`, "dist/bundle/exodus-bytes.LICENSE");
  fs.chmodSync("dist/bundle/bin.js", 0o755);
}
