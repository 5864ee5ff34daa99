// What tsc cannot write.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { toJsonSchema } from "@valibot/to-json-schema";
import { build } from "esbuild";
import { configSchema } from "../dist/packages/config/schema.js";

fs.writeFileSync("dist/cjs/package.json", '{ "type": "commonjs" }\n');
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
  await build({
    entryPoints: {
      bin: "dist/packages/cli/bin.js",
      plugin: "dist/rules/plugin.js",
      "read-worker": "dist/packages/registry/disk/read-worker.js",
    },
    outdir: "dist/bundle",
    bundle: true,
    splitting: true,
    packages: "external",
    platform: "node",
    format: "esm",
    target: "node20.19",
    // The compiler's options are for the source, and would lead `imports` back to it.
    tsconfigRaw: {},
  });
  fs.chmodSync("dist/bundle/bin.js", 0o755);
}
