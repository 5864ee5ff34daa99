import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { committedProject } from "../support/git.js";
import { splitFiles, writeFiles } from "../support/project.js";
import { pythonWith } from "../support/python.js";
import { commitWorkingTree, install, MANIFEST, pack, prepare } from "./installation.js";
import { PYTHON_PROJECT, TYPED_FILES, USER_PROJECT } from "./user-project.js";

const NPM = ["npm", "install", "--no-audit", "--no-fund", "--prefer-offline"];
const DRIFT = { rule: "no-drifted-env-key", file: "src/harness.js", line: 1 };
const RETYPED = { rule: "no-retyped-env-key", file: "src/status.js", line: 1 };

let folder;
let repository;
let tarball;

beforeAll(async () => {
  folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "livegate-install-")));
  repository = path.join(folder, "repository");
  await commitWorkingTree(repository);
  tarball = await pack(repository);
});

afterAll(() => {
  fs.rmSync(folder, { recursive: true, force: true });
});

/** Installs once for the enclosing suite, and adds the tests that every installation must pass. */
function useInstallation(name, how) {
  const project = {};
  beforeAll(async () => {
    const { installer = NPM, packages } = await how();
    Object.assign(
      project,
      await install(path.join(folder, name), USER_PROJECT, installer, packages),
    );
  });

  test.each(["eslint.config.mjs", "eslint.config.cjs"])("ESLint runs with %s", async (config) => {
    expect(await lint(project, config)).toEqual([DRIFT, RETYPED]);
  });

  test("the command checks the project", async () => {
    const { status, stderr, json } = await project.bin("livegate", "check", "--format", "json");
    expect({ status, stderr }).toEqual({ status: 1, stderr: "" });
    expect(json().findings).toMatchObject([{ file: "compose.yaml", line: 5 }, DRIFT, RETYPED]);
    expect((await project.bin("livegate", "--version")).stdout).toContain(MANIFEST.version);
  });

  test("a gate skips a test, and the audit accepts it", async () => {
    const reporter = ["--test-reporter=junit", "--test-reporter-destination=report.xml"];
    expect(await project.node("--test", ...reporter, "test/climb.node.mjs")).toMatchObject({
      status: 0,
    });
    await expectAllowedSkip(project, "report.xml");
  });

  test("the command checks a guard", async () => {
    const { status, json } = await project.bin("livegate", "guards", "--format", "json");
    expect(json().guards).toMatchObject([{ test: "admits only pickers", verdict: "ok" }]);
    expect(status).toBe(0);
  });

  test("every other command runs", async () => {
    const ran = (...words) => project.bin("livegate", ...words);
    const commands = [["keys"], ["explain", "ORCHARD_PICK_DEADLINE"], ["tests"], ["parity"]];
    for (const words of [...commands, ["init", "--dry-run"], ["lsp", "--help"]])
      expect(await ran(...words), words[0]).toMatchObject({ status: 0, stderr: "" });
  });

  test("refusals, guards and --revert run, under pytest too", async () => {
    const { root, write, commit } = committedProject(PYTHON_PROJECT);
    const verdicts = async (...words) => {
      const options = ["--root", root, "--python", pythonWith("pytest"), "--format", "json"];
      const report = (await project.bin("livegate", ...words, ...options)).json();
      return (report.guards ?? report.refusals).map(({ verdict }) => verdict);
    };
    const { "gate.py": gate, "test_gate.py": tests } = splitFiles(PYTHON_PROJECT);
    commit({ "gate.py": "def admit(who): pass", "test_gate.py": "" });
    write({ "gate.py": gate, "test_gate.py": tests });
    expect(await verdicts("refusals")).toEqual(["defended"]);
    expect(await verdicts("guards")).toEqual(["ok"]);
    expect(await verdicts("guards", "--revert", "HEAD")).toEqual(["ok"]);
  });
  return project;
}

async function lint(project, config) {
  const { status, stderr, json } = await project.bin("eslint", "-c", config, "-f", "json", "src");
  expect({ status, stderr }).toEqual({ status: 1, stderr: "" });
  return json().flatMap(({ filePath, messages }) =>
    messages.map(({ ruleId, line }) => ({
      rule: ruleId?.replace("livegate/", ""),
      file: path.relative(project.root, filePath).replaceAll(path.sep, "/"),
      line,
    })),
  );
}

async function expectAllowedSkip(project, report) {
  const { status, json } = await project.bin("livegate", "skips", report, "--format", "json");
  expect(json().skips).toMatchObject([{ test: "climbs", allowedBy: "needs a ladder" }]);
  expect(status).toBe(0);
}

async function expectTypesToHold(project) {
  writeFiles(project.root, TYPED_FILES);
  expect(await project.bin("tsc")).toMatchObject({ stdout: "", status: 0 });
}

describe("the tarball", () => {
  let files;
  let tracked;
  beforeAll(async () => {
    const lines = async (...command) =>
      (await prepare(repository, ...command)).stdout.trim().split(/\r?\n/);
    files = (await lines("tar", "-tzf", tarball)).map((file) => file.replace(/^package\//, ""));
    tracked = await lines("git", "ls-files");
  });

  test("holds every entry point, with its types, and every page", () => {
    const targets = Object.values({ ...MANIFEST.exports, ...MANIFEST.bin })
      .flatMap((target) => (typeof target === "string" ? target : Object.values(target)))
      .map((target) => path.posix.normalize(target));
    const types = targets
      .filter((target) => !target.startsWith("dist/bundle/"))
      .map((target) => target.replace(/\.js$/, ".d.ts"));
    const pages = tracked.filter((file) => /^docs\/.*\.md$/.test(file));
    const wanted = [
      ...targets,
      ...types,
      ...pages,
      "README.md",
      "LICENSE",
      "dist/cjs/package.json",
      "dist/build.sha1",
    ];
    expect(wanted.filter((file) => !files.includes(file))).toEqual([]);
  });

  test("holds nothing else but compiled source", () => {
    const EXPECTED = [
      /^(package\.json|schema\.json|(README|CHANGELOG)\.md|LICENSE|dist\/(cjs\/package\.json|build\.sha1))$/,
      /^docs\/.*\.md$|^scripts\/prepare\.js$/,
      /^dist\/bundle\/[\w-]+\.LICENSE$/,
      /^dist\/(packages|rules|server|cjs|bundle)\/.*\.(c?js|d\.c?ts)$/,
      /^dist\/packages\/tools\/pytest\/launcher\/\w+\.py$/,
    ];
    expect(files.filter((file) => !EXPECTED.some((pattern) => pattern.test(file)))).toEqual([]);
  });

  test("names no folder of the machine that built it", () => {
    const leaking = files.filter((file) =>
      fs.readFileSync(path.join(repository, file), "utf8").includes(folder),
    );
    expect(leaking).toEqual([]);
  });
});

describe("with no TypeScript", () => {
  const project = useInstallation("plain", () => ({
    // Otherwise npm would add TypeScript, if any dependency names it as a peer.
    installer: [...NPM, "--legacy-peer-deps"],
    packages: [tarball, "eslint@10"],
  }));

  test("there is none, and ESLint is version 10", () => {
    expect(fs.existsSync(project.installed("typescript"))).toBe(false);
    expect(project.versionOf("eslint")).toMatch(/^10\./);
  });

  test("the install line that init gives works, from an installed copy", async () => {
    const root = path.join(folder, "newcomer");
    writeFiles(root, { "package.json": "{}" });
    const { stdout } = await project.bin("livegate", "init", "--root", root);
    await prepare(root, "sh", "-c", /^ +(npm pack .*)/m.exec(stdout)[1]);
    const version = await prepare(root, "npx", "--no-install", "livegate", "--version");
    expect(version.stdout).toContain(MANIFEST.version);
  });

  test("the test helpers are the same by import and by require", async () => {
    const names = (load) =>
      `console.log(Object.keys(${load}("eslint-plugin-livegate/test")).sort().join())`;
    const imported = await project.node("--input-type=module", "-e", names("await import"));
    // Jest cannot require an ES module, although Node can.
    const required = await project.node("--no-experimental-require-module", "-e", names("require"));
    expect([imported.stdout, required.stdout]).toEqual([
      "defineGate,guards\n",
      "defineGate,guards\n",
    ]);
  });
});

describe("beside TypeScript 7 and oxlint", () => {
  const project = useInstallation("typescript-7", () => ({
    packages: [tarball, "eslint@10", "typescript@7", "@types/node@20", "jiti@2", "oxlint@1"],
  }));

  test("the types of the plugin and the helpers hold", async () => {
    expect(project.versionOf("typescript")).toMatch(/^7\./);
    await expectTypesToHold(project);
    expect(await lint(project, "eslint.config.ts")).toEqual([DRIFT, RETYPED]);
  });

  test("oxlint runs the rules through jsPlugins", async () => {
    const { status, json } = await project.bin("oxlint", "--format", "json", "src");
    const findings = json().diagnostics.map(({ code, filename, labels }) => ({
      rule: /^livegate\((.*)\)$/.exec(code)?.[1],
      file: filename,
      line: labels[0]?.span.line,
    }));
    expect(findings.toSorted((a, b) => a.file.localeCompare(b.file))).toEqual([DRIFT, RETYPED]);
    expect(status).toBe(1);
  });

  test("oxlint passes what the command has accepted", async () => {
    const root = path.join(project.root, "only-oxlint");
    fs.cpSync(path.join(project.root, "src"), path.join(root, "src"), { recursive: true });
    fs.copyFileSync(path.join(project.root, ".oxlintrc.json"), path.join(root, ".oxlintrc.json"));
    writeFiles(root, { "livegate.config.json": "{}" });
    const oxlint = async () => (await project.bin("oxlint", "--deny-warnings", root)).status;
    expect(await oxlint()).toBe(1);
    await project.bin("livegate", "check", "--root", root, "--suppress-all");
    expect(await oxlint()).toBe(0);
  });
});

describe("under pnpm, with ESLint 9", () => {
  const project = useInstallation("pnpm", async () => {
    const tools = await install(path.join(folder, "tools"), { "package.json": "{}" }, NPM, [
      "pnpm@10",
    ]);
    return {
      // With nothing hoisted, a dependency that the package does not declare cannot be found.
      installer: [
        tools.installed(".bin/pnpm"),
        "add",
        "--config.hoist=false",
        `--store-dir=${tools.root}/store`,
      ],
      packages: [tarball, "eslint@9", "typescript@5", "@types/node@20", "jest@30"],
    };
  });

  test("the types hold there too", async () => {
    expect(project.versionOf("eslint")).toMatch(/^9\./);
    await expectTypesToHold(project);
  });

  test("the Jest environment finds Jest's own", async () => {
    const { status, stderr } = await project.bin(
      "jest",
      ...["--env=eslint-plugin-livegate/jest-environment", "--testRegex=jest\\.cjs$", "--no-cache"],
      ...["--json", "--outputFile=report.json"],
    );
    expect(status, stderr).toBe(0);
    await expectAllowedSkip(project, "report.json");
  });
});

describe("from a git URL", () => {
  useInstallation("git", () => ({
    packages: [`git+${pathToFileURL(repository).href}`, "eslint@10"],
  }));
});
