// The scratch folder: copies to measure, ESLint configurations, and the tools to compare with.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { listFiles } from "../dist/packages/sources/list-files.js";
import { generate } from "./generate.js";
import { writeGuarded } from "./python.js";

const RIVALS = ["dotenv-diff@latest", "eslint-plugin-turbo@latest"];

export function git(root, ...args) {
  // A large commit would start a collection in the background.
  execFileSync("git", ["-c", "gc.auto=0", ...args], { cwd: root, stdio: "ignore" });
}

export class Workbench {
  folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "livegate-bench-")));

  /** The benchmark edits a file and fills a cache, so it never works in the repository itself. */
  copyOf(source, name = "copy") {
    return this.#repository(name, (root) => {
      for (const file of listFiles(source).files) {
        const from = path.join(source, file);
        if (fs.lstatSync(from, { throwIfNoEntry: false })?.isFile())
          fs.cpSync(from, path.join(root, file));
      }
    });
  }

  generated(packages) {
    return this.#repository(`generated-${packages}`, (root) => generate(root, packages));
  }

  guarded() {
    return this.#repository("guarded", writeGuarded);
  }

  /** ESLint's arguments for the TypeScript parser and `blocks`, in which `plugin` is that module. */
  eslint(name, plugin, blocks) {
    const config = path.join(this.folder, `${name}.config.mjs`);
    const lines = [
      `import parser from ${JSON.stringify(import.meta.resolve("@typescript-eslint/parser"))};`,
      plugin ? `import plugin from ${JSON.stringify(pathToFileURL(plugin))};` : "",
      `export default [{ files: ["**/*.{js,cjs,mjs,jsx,ts,cts,mts,tsx}"], languageOptions: { parser } }, ${blocks ?? ""}];`,
    ];
    fs.writeFileSync(config, lines.join("\n"));
    return [
      path.join(import.meta.dirname, "../node_modules/eslint/bin/eslint.js"),
      "--config",
      config,
    ];
  }

  /** Installs the other tools, and gives each one's version and a way to its files. */
  installRivals() {
    execFileSync("npm", ["install", "--prefix", this.folder, "--ignore-scripts", ...RIVALS], {
      stdio: "ignore",
    });
    const installed = (name) => {
      const folder = path.join(this.folder, "node_modules", name);
      const { version, bin, main } = JSON.parse(
        fs.readFileSync(path.join(folder, "package.json"), "utf8"),
      );
      return { label: `${name} ${version}`, entry: path.join(folder, bin?.[name] ?? main) };
    };
    return { dotenvDiff: installed("dotenv-diff"), turbo: installed("eslint-plugin-turbo") };
  }

  remove() {
    fs.rmSync(this.folder, { recursive: true, force: true });
  }

  #repository(name, fill) {
    const root = path.join(this.folder, name);
    fs.mkdirSync(path.join(root, "node_modules"), { recursive: true });
    fill(root);
    git(root, "init");
    git(root, "add", "--all");
    git(root, "-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "-m", "All");
    fs.writeFileSync(path.join(root, ".git/info/exclude"), "node_modules\n");
    return root;
  }
}
