// A variant really does what the code refused to do, and the user's files must not notice.
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ProjectCopy } from "#guards/copy/project-copy";
import { BIN, livegate, run } from "../support/cli.js";
import { createProject } from "../support/project.js";
import { checkGuards, IMPORT_GUARDS, projectWith, REQUIRE_GUARDS, RUNNERS } from "./support.js";

const PATIENTLY = { timeout: 120_000, interval: 50 };
const OPEN = `{ replace: [['user !== "owner"', "false"]] }`;
const ACT = `function act(user, action) { if (user !== "owner") return false; action(HERE); return true; }`;

describe.each(RUNNERS)("under $name", ({ packages, script, type, head, load, give, here }) => {
  const refusing = (title: string, action: string, check = "") =>
    `test("${title}", guards(act, ${OPEN}, () => { const done = act("guest", (here) => ${action}); ${check}; assert.ok(!done); }));`;

  test("a variant deletes, overwrites and adds files only in a copy, and each run finds them whole", async () => {
    const whole = (file) => `assert.strictEqual(fs.readFileSync("${file}", "utf8"), "mine\\n")`;
    const project = projectWith(
      packages,
      `
      -- package.json --
      ${JSON.stringify({ type, scripts: { test: `STORE=$PWD/data ${script}` } })}
      -- .gitignore --
      local.db
      -- local.db --
      mine
      -- data/keep.txt --
      mine
      -- src/act.js --
      ${ACT.replace("HERE", here)}
      ${give("act")}
      -- test/act.test.js --
      ${head} ${load("act", "../src/act.js")}
      ${refusing("relative", 'fs.rmSync("data", { recursive: true })', whole("data/keep.txt"))}
      ${refusing("from the module", 'fs.writeFileSync(here + "/../data/keep.txt", "lost\\n")', whole("data/keep.txt"))}
      ${refusing("ignored", 'fs.appendFileSync("local.db", "lost")', whole("local.db"))}
      ${refusing("by a variable", 'fs.rmSync(process.env.STORE + "/keep.txt")', whole("data/keep.txt"))}
      ${refusing("added", 'fs.writeFileSync("data/new.txt", "")', 'assert.ok(!fs.existsSync("data/new.txt"))')}
      ${refusing("all", 'fs.readdirSync(".").forEach((name) => name !== "node_modules" && fs.rmSync(name, { recursive: true }))')}
      `,
      { git: true },
    );
    const { report, changed } = await checkGuards(project);
    expect(report.guards.map(({ verdict }) => verdict)).toEqual(Array(6).fill("ok"));
    expect([changed, fs.readdirSync(project.path("data"))]).toEqual([[], ["keep.txt"]]);
  });

  test("a workspace's link leads into the copy, also from a root below the top", async () => {
    const project = projectWith(
      packages,
      `
      -- package.json --
      { "workspaces": ["app", "store"] }
      -- store/package.json --
      ${JSON.stringify({ name: "@shop/store", type, main: "index.js" })}
      -- store/index.js --
      const place = ${here};
      ${give("place")}
      -- store/keep.txt --
      mine
      -- app/package.json --
      ${JSON.stringify({ type, scripts: { test: script } })}
      -- app/act.js --
      ${ACT.replace("HERE", here)}
      ${give("act")}
      -- app/act.test.js --
      ${head} ${load("act", "./act.js")} ${load("place", "@shop/store")}
      ${refusing("linked", 'fs.rmSync(place + "/keep.txt")')}
      ${refusing("above", 'fs.rmSync("../store/keep.txt")')}
      `,
    );
    fs.mkdirSync(project.path("node_modules/@shop"));
    fs.symlinkSync("../../store", project.path("node_modules/@shop/store"));
    const { report, changed } = await checkGuards(project, "--root", "app");
    const killed = { verdict: "ok", variants: [{ killedBy: "assertion" }] };
    expect([report.guards, changed]).toMatchObject([[killed, killed], []]);
  });
});

const acting = (action: string, more = "", options = {}) =>
  projectWith(
    [],
    `
    -- keep.txt --
    mine
    -- src/act.js --
    export ${ACT.replace("HERE", "")}
    -- test/act.test.js --
    import assert from "node:assert"; import { execSync } from "node:child_process"; import fs from "node:fs";
    import { test } from "node:test"; ${IMPORT_GUARDS} import { act } from "../src/act.js";
    test("refuses", guards(act, ${OPEN}, () => assert.strictEqual(act("guest", () => { ${action} }), false)));
    ${more}`,
    options,
  );
const KILLED = { verdict: "ok", variants: [{ killedBy: "assertion" }] };

test("links that lead out of the project, or back into it by an absolute path, are copied too", async () => {
  const outside = createProject({ "uploads/a.txt": "mine" });
  const project = acting('fs.rmSync("uploads/a.txt"); fs.writeFileSync("same.txt", "lost");');
  fs.symlinkSync(outside.path("uploads"), project.path("uploads"));
  fs.symlinkSync(project.path("keep.txt"), project.path("same.txt"));
  const { guard, changed } = await checkGuards(project);
  expect(guard("refuses")).toMatchObject(KILLED);
  expect([changed, outside.read("uploads/a.txt")]).toEqual([[], "mine"]);
});

test.each(["checkout", "worktree"])(
  "git works in the copy of a %s, and on it alone",
  async (kind) => {
    const commands = "git log && git reset --hard && git branch -D topic && git rm -q keep.txt";
    const project = acting(`execSync("${commands}");`, "", { git: true });
    project.commit();
    project.git("branch", "topic");
    if (kind === "worktree") project.git("worktree", "add", "--quiet", "second");
    const root = kind === "worktree" ? project.path("second") : project.root;
    fs.appendFileSync(`${root}/keep.txt`, "not committed\n");
    const state = () => project.git("-C", root, "status", "--short") + project.git("branch");
    const before = state();
    const inHook = { GIT_DIR: project.git("-C", root, "rev-parse", "--absolute-git-dir").trim() };
    const ran = await run(root, process.execPath, [BIN, "guards", "--format=json"], inHook);
    expect(ran.json().guards).toMatchObject([KILLED]);
    expect(state()).toBe(before);
  },
);

test.each([
  ["ends by itself", false],
  ["is killed", true],
])("if the command %s, files are whole and an edit made meanwhile survives", async (_, kills) => {
  const signals = createProject({});
  const project = acting(
    `fs.rmSync("keep.txt"); fs.writeFileSync("${signals.path("deleted")}", ""); while (!fs.existsSync("${signals.path("go")}"));`,
  );
  const command = spawn(process.execPath, [BIN, "guards"], { cwd: project.root, stdio: "ignore" });
  const exited = new Promise((resolve) => command.on("exit", resolve));
  onTestFinished(() => void command.kill("SIGKILL"));
  await vi.waitFor(() => signals.read("deleted"), PATIENTLY);
  project.write({ "src/act.js": "// edited\n" });
  if (kills) command.kill("SIGKILL");
  signals.write({ go: "" });
  await exited;
  expect([project.changed(), project.read("src/act.js")]).toEqual([["src/act.js"], "// edited\n"]);
});

test("a project past the limit is refused with the cure, which works", async () => {
  const project = acting("");
  project.write({ "media/raw/film.mov": "" });
  fs.truncateSync(project.path("media/raw/film.mov"), 3 * 2 ** 30);
  const { status, stderr } = await livegate(project.root, "guards");
  expect([status, stderr]).toEqual([2, expect.stringMatching(/2 GB.*media.raw.*guards\.exclude/)]);
  project.write({ "livegate.config.json": '{ "guards": { "exclude": ["media"] } }' });
  expect((await checkGuards(project)).guard("refuses")).toMatchObject(KILLED);
});

test.each([
  ["/app", "/copy/app"],
  ["/bin:/app/bin", "/bin:/copy/app/bin"],
  ["sqlite:///app/a.db", "sqlite:///copy/app/a.db"],
  ["postgres://app:pw@db.invalid/app", "postgres://app:pw@db.invalid/app"],
  ["/application", "/application"],
])("with the project at /app, the value %s becomes %s", (value, expected) => {
  expect(new ProjectCopy({ top: "/app", items: [] }, "/copy").redirect(value)).toBe(expected);
});

test("a .env that is a pipe is neither waited for nor lost", async () => {
  const project = acting("", 'assert.ok(fs.statSync(".env").isFIFO());');
  execFileSync("mkfifo", [project.path(".env")]);
  expect((await checkGuards(project)).guard("refuses")).toMatchObject(KILLED);
});

test("Jest's <rootDir>/node_modules still names the packages, which stay in the original", async () => {
  const jest = {
    transform: { "\\.js$": "<rootDir>/transform.js" },
    transformIgnorePatterns: ["<rootDir>/node_modules/"],
  };
  const project = projectWith(
    ["jest"],
    `
    -- package.json --
    ${JSON.stringify({ jest })}
    -- transform.js --
    exports.process = (code) => ({ code: code.replace("as installed", "transformed") });
    -- node_modules/plain/index.js --
    module.exports = "as installed";
    -- auth.js --
    exports.allows = (user) => user === "owner";
    -- auth.test.js --
    ${REQUIRE_GUARDS} const { allows } = require("./auth");
    test("refuses", guards(allows, () => { expect(require("plain")).toMatch(/^as /); expect(allows("guest")).toBe(false); }));
    `,
  );
  expect((await checkGuards(project)).guard("refuses")).toMatchObject(KILLED);
});

test("a link into a shared cache is not copied back onto the original", async () => {
  const project = acting("", 'fs.readFileSync("latest/tool");');
  project.write({ "target/CACHEDIR.TAG": "", "target/debug/tool-1": "" });
  fs.symlinkSync("tool-1", project.path("target/debug/tool"));
  fs.symlinkSync("target/debug", project.path("latest"));
  const changedAt = () => fs.statSync(project.path("target/debug/tool-1")).ctimeMs;
  const before = changedAt();
  expect((await checkGuards(project)).guard("refuses")).toMatchObject(KILLED);
  expect(changedAt()).toBe(before);
});
