// Builds the .vsix from the built package: `node extension/build.js [OUTPUT]`.
// The server is shipped unbundled, as npm installs it, since it loads libraries and starts workers
// by name. Its parser is oxc's WebAssembly build, so one .vsix serves every platform.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { copyLibraries, installed, manifestOf } from "./libraries.js";

const PARSER = "@oxc-parser/binding-wasm32-wasi";
/** Types, and the parts of typescript-eslint that need TypeScript, which livegate never loads. */
const UNUSED = /^@types\/|^@typescript-eslint\/typescript-estree$/;

const root = path.dirname(import.meta.dirname);
const product = manifestOf(root);
const output = path.resolve(process.argv[2] ?? `livegate-${product.version}.vsix`);
const stage = fs.mkdtempSync(path.join(os.tmpdir(), "livegate-vsix-"));

try {
  stageServer(path.join(stage, "server"));
  await stageClient();
  await createVSIX({
    cwd: stage,
    packagePath: output,
    dependencies: false,
    allowMissingRepository: true,
  });
} catch (error) {
  console.error(`The extension was not built: ${error.message}`);
  process.exitCode = 1;
} finally {
  fs.rmSync(stage, { recursive: true, force: true });
}

function stageServer(folder) {
  if (!fs.existsSync(path.join(root, "schema.json"))) throw new Error("run npm run build first.");
  const [native, portable] = ["oxc-parser", PARSER].map(
    (name) => manifestOf(installed(name, root)).version,
  );
  if (native !== portable)
    throw new Error(`oxc-parser is ${native}, but ${PARSER} is ${portable}.`);
  const filter = (file) => !/\.(?:d\.c?ts|tsbuildinfo)$/.test(file);
  for (const name of ["package.json", "schema.json", "dist", "docs"]) {
    fs.cpSync(path.join(root, name), path.join(folder, name), { recursive: true, filter });
  }
  const libraries = [
    ...Object.keys({ ...product.dependencies, ...product.peerDependencies }),
    PARSER,
  ];
  copyLibraries(libraries, root, folder, (name) => !UNUSED.test(name));
}

async function stageClient() {
  const manifest = { ...manifestOf(import.meta.dirname), version: product.version, files: ["**"] };
  fs.writeFileSync(path.join(stage, "package.json"), JSON.stringify(manifest, null, 2));
  fs.copyFileSync(path.join(import.meta.dirname, "README.md"), path.join(stage, "README.md"));
  fs.copyFileSync(path.join(root, "LICENSE"), path.join(stage, "LICENSE"));
  await build({
    absWorkingDir: root,
    entryPoints: ["extension/src/extension.ts"],
    outfile: path.join(stage, manifest.main),
    bundle: true,
    minify: true,
    platform: "node",
    target: "node22",
    external: ["vscode"],
    // Most of these packages keep their licence in a file, not in a comment.
    footer: { js: licencesOf(installed("vscode-languageclient", root)) },
  });
}

/** The licences of a package and of all that it needs, as comments. */
function licencesOf(start) {
  const folders = new Set([start]);
  for (const folder of folders) {
    for (const name of Object.keys(manifestOf(folder).dependencies ?? {}))
      folders.add(installed(name, folder));
  }
  const notice = (folder) => {
    const files = fs.readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
    const texts = files.map((name) => fs.readFileSync(path.join(folder, name), "utf8"));
    return [manifestOf(folder).name, ...texts].join("\n").replace(/^/gm, "// ");
  };
  return [...folders].map(notice).join("\n");
}
