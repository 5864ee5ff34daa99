import fs from "node:fs";
import path from "node:path";
import { run } from "../support/cli.js";
import { CHECKOUT, type Files, writeFiles } from "../support/project.js";

export const MANIFEST = JSON.parse(fs.readFileSync(path.join(CHECKOUT, "package.json"), "utf8"));

// Under `npm run`, these describe the checkout, and would lead a package manager back to it.
const OUTSIDE_NPM = Object.fromEntries(
  Object.keys(process.env)
    .filter((name) => /^(npm_(package|lifecycle|config_local_prefix)|NODE_PATH$)/i.test(name))
    .map((name) => [name, undefined]),
);

/** Runs a step of the set-up, which has to succeed. */
export async function prepare(cwd: string, command: string, ...args: string[]) {
  const result = await run(cwd, command, args, OUTSIDE_NPM);
  if (result.status === 0) return result;
  throw new Error(`${command} ${args.join(" ")} failed:\n${result.stdout}${result.stderr}`);
}

/** Commits the working tree to a new repository, so that no earlier build can reach a package. */
export async function commitWorkingTree(repository: string) {
  const listing = await prepare(CHECKOUT, "git", "ls-files", "-coz", "--exclude-standard");
  for (const file of listing.stdout.split("\0")) {
    const source = path.join(CHECKOUT, file);
    if (file && fs.existsSync(source)) fs.cpSync(source, path.join(repository, file));
  }
  const settings = [
    "user.name=livegate",
    "user.email=livegate@example.test",
    "commit.gpgsign=false",
  ];
  const git = (...args) =>
    prepare(repository, "git", ...settings.flatMap((each) => ["-c", each]), ...args);
  await git("init", "--quiet");
  await git("add", "--all");
  await git("commit", "--quiet", "--no-verify", "--message", "Working tree");
}

/** Builds and packs a repository with the checkout's tools, and gives the tarball's path. */
export async function pack(repository: string) {
  fs.symlinkSync(
    path.join(CHECKOUT, "node_modules"),
    path.join(repository, "node_modules"),
    "junction",
  );
  await prepare(repository, "npm", "pack");
  return path.join(repository, `${MANIFEST.name}-${MANIFEST.version}.tgz`);
}

/** A user's project, in which `installer` has added `packages` as devDependencies. */
export async function install(
  root: string,
  files: Files | string,
  installer: string[],
  packages: string[],
) {
  writeFiles(root, files);
  const [command, ...args] = installer;
  await prepare(root, command, ...args, "--save-dev", ...packages);
  const installed = (name) => path.join(root, "node_modules", name);
  return {
    root,
    installed,
    versionOf: (name) =>
      JSON.parse(fs.readFileSync(installed(`${name}/package.json`), "utf8")).version,
    /** Runs a program through the link that the package manager made for it. */
    bin: (name, ...words) => run(root, installed(`.bin/${name}`), words, OUTSIDE_NPM),
    node: (...words) => run(root, process.execPath, words, OUTSIDE_NPM),
  };
}
