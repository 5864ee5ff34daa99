import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { BIN, livegate } from "../support/cli.js";
import { committedProject, git } from "../support/git.js";
import { createProject } from "../support/project.js";

const OLD_SLIP = 'process.env.SHOP_QUEUE_NAM = "a";\n';
const NEW_SLIP = 'process.env.SHOP_RETRY_LIMT = "1";\n';
const SHOP = {
  "src/queue.js": "use(process.env.SHOP_QUEUE_NAME, process.env.SHOP_RETRY_LIMIT);\n",
  "src/mail.js": "use(process.env.MAIL_SENDER);\n",
  "test/old.test.js": OLD_SLIP,
  ".env.example": "MAIL_SENDER=\n",
};
const ADDED = { "test/new.test.js": NEW_SLIP };
const BROUGHT = [1, "test/new.test.js:1 SHOP_RETRY_LIMT"];
const LEFT = [1, ".env.example:1 MAIL_SENDER"];

/** The exit status, and then each finding and what was not checked. */
async function check(root: string, ...args: string[]) {
  const { status, json } = await livegate(root, "check", "--format", "json", ...args);
  const { findings, unchecked } = json();
  return [
    status,
    ...findings.map(({ file, line, key }) => `${file}:${line} ${key}`),
    ...unchecked.map(({ reason }) => reason),
  ];
}

describe("--base", () => {
  test("reports what is new, committed or not, and says what it left out", async () => {
    const project = committedProject(SHOP);
    project.git("switch", "--create", "work");
    expect(await check(project.root, "--base", "main")).toEqual([0]);
    project.write(ADDED);
    expect(await check(project.root, "--base", "main")).toEqual(BROUGHT);
    project.commit();
    expect(await check(project.root, "--base", "main", "--no-cache")).toEqual(BROUGHT);
    const { stdout } = await livegate(project.root, "check", "--base", "main");
    expect(stdout).toContain("1 error, 0 warnings, 1 from before this change left out.");
    expect(await check(project.root)).toHaveLength(3);
  });

  test("a finding that moved, in its file or with it, is not new; a copy is", async () => {
    const project = committedProject(SHOP);
    project.remove("test/old.test.js");
    project.write({ "test/moved.test.js": `\n${OLD_SLIP.replace('"a"', '"b"')}` });
    expect(await check(project.root, "--base", "HEAD")).toEqual([0]);
    project.commit();
    project.write({ "test/copy.test.js": OLD_SLIP });
    expect(await check(project.root, "--base", "HEAD")).toEqual([
      1,
      "test/copy.test.js:1 SHOP_QUEUE_NAM",
    ]);
  });

  test("a deleted file leaves its key, and a renamed one does not", async () => {
    const project = committedProject(SHOP);
    project.git("mv", "src/mail.js", "src/post.js");
    expect(await check(project.root, "--base", "HEAD")).toEqual([0]);
    project.remove("src/post.js");
    expect(await check(project.root, "--base", "HEAD")).toEqual(LEFT);
  });

  test("binary, huge, linked and oddly named files, and other line ends, change nothing", async () => {
    const project = committedProject({
      ...SHOP,
      "a.dat": Buffer.from([0, 255, 10, 0]),
      "é \t.js": "",
      "big.txt": "a".repeat(11 << 20),
    });
    fs.symlinkSync(".env.example", project.path(".env.sample"));
    project.commit();
    project.remove("big.txt");
    project.write({
      "a.dat": Buffer.from([0, 1]),
      "é \t.js": "a();",
      "test/old.test.js": OLD_SLIP.replace("\n", "\r\n"),
      ...ADDED,
    });
    expect(await check(project.root, "--base", "HEAD")).toEqual(BROUGHT);
  });

  test("what the base has gained since, or was merged from it, is not this branch's", async () => {
    const project = committedProject(SHOP);
    project.git("branch", "work");
    project.commit({ ...ADDED, "src/mail.js": "" });
    project.git("switch", "work");
    project.commit({ "src/other.js": "" });
    expect(await check(project.root, "--base", "main")).toEqual([0]);
    project.git("merge", "--no-commit", "main");
    expect(await check(project.root, "--staged")).toEqual([0]);
    expect(await check(project.root, "--base", "main")).toEqual([0]);
    project.commit();
    expect(await check(project.root, "--base", "main")).toEqual([0]);
    expect(await check(project.root, "--base", "HEAD^1")).toEqual([...LEFT, BROUGHT[1]]);
  });

  test("works in a worktree, and with a root below git's", async () => {
    const below = Object.fromEntries(
      Object.entries(SHOP).map(([file, text]) => [`shop/${file}`, text]),
    );
    const project = committedProject({ ...below, "other/a.js": "" });
    project.git("worktree", "add", "tree");
    project.write({ "tree/shop/src/mail.js": "" });
    const tree = project.path("tree");
    expect(await check(tree, "--root", "shop", "--base", "main")).toEqual(LEFT);
    expect(await check(tree, "--root", "shop", "--staged")).toEqual([0]);
    git(tree, "add", "--all");
    expect(await check(tree, "--root", "shop", "--staged")).toEqual(LEFT);
  });

  test("a shallow clone is exit 2, with the cure", async () => {
    const origin = committedProject(SHOP);
    origin.git("switch", "--create", "work");
    origin.commit(ADDED);
    const clone = createProject({}).path("clone");
    origin.git("clone", "--depth=1", `file://${origin.root}`, clone);
    const refusal = (cause: string) => [
      2,
      expect.stringMatching(`${cause}.*git fetch --unshallow`),
    ];
    expect(await check(clone, "--base", "origin/main")).toEqual(
      refusal("does not know origin/main"),
    );
    git(clone, "fetch", "--depth=1", "origin", "main:base");
    expect(await check(clone, "--base", "base")).toEqual(refusal("no commit in common"));
    git(clone, "fetch", "--unshallow");
    expect(await check(clone, "--base", "base")).toEqual(BROUGHT);
  });

  test("so are a folder outside git, an option for a name, and flags that clash", async () => {
    const { root } = committedProject(SHOP);
    for (const [folder, args, cause] of [
      [createProject(SHOP).root, ["--base", "main"], "not a git repository"],
      [root, ["--base=--all"], "does not know --all"],
      [root, ["--base", "main", "--staged"], "cannot be used together"],
      [root, ["--staged", "--fix"], "cannot be used together"],
    ])
      expect(await check(folder, ...args)).toEqual([2, expect.stringContaining(cause)]);
  });

  test("a file that could not be read before still cannot pass", async () => {
    const { root } = committedProject({ ...SHOP, "compose.yaml": "services: [" });
    expect(await check(root, "--base", "HEAD")).toEqual([2, expect.stringContaining("YAML")]);
  });
});

describe("--staged", () => {
  test("judges what is staged, not what is on disk", async () => {
    const project = committedProject(SHOP);
    project.write(ADDED);
    expect(await check(project.root, "--staged")).toEqual([0]);
    project.git("add", "test");
    project.write({
      "test/new.test.js": "",
      "livegate.config.jsonc": "{",
      "livegate-suppressions.json": "{",
    });
    expect(await check(project.root, "--staged")).toEqual(BROUGHT);
    expect((await livegate(project.root, "check", "--staged")).stdout).toContain(
      "1 | process.env.SHOP_RETRY_LIMT",
    );
  });

  test("in a first commit, everything is new", async () => {
    const { root } = createProject(SHOP, { git: true });
    git(root, "add", "--all");
    expect(await check(root, "--staged")).toEqual([1, "test/old.test.js:1 SHOP_QUEUE_NAM"]);
  });

  test("a hook that names the staged files gets the change; one that names more gets all of theirs", async () => {
    const project = committedProject(SHOP);
    project.write({ "src/mail.js": "" });
    project.git("add", "src");
    expect(await check(project.root, "--staged", "src/mail.js")).toEqual(LEFT);
    expect(await check(project.root, "--staged", ...Object.keys(SHOP))).toEqual([
      ...LEFT,
      "test/old.test.js:1 SHOP_QUEUE_NAM",
    ]);
  });

  test("as git's own hook, it sees what `commit --all` adds", () => {
    const project = committedProject(SHOP);
    project.write({
      ".git/hooks/pre-commit": `#!/bin/sh\nexec node ${BIN} check --staged\n`,
      "src/mail.js": "",
    });
    fs.chmodSync(project.path(".git/hooks/pre-commit"), 0o755);
    expect(() => project.git("commit", "--all", "--message", "a")).toThrow("MAIL_SENDER is still");
  });

  test("a conflict is exit 2", async () => {
    const project = committedProject(SHOP);
    project.git("branch", "work");
    project.commit({ "src/mail.js": "a();" });
    project.git("switch", "work");
    project.commit({ "src/mail.js": "b();" });
    expect(() => project.git("merge", "main")).toThrow();
    expect(await check(project.root, "--staged")).toEqual([
      2,
      expect.stringMatching(/src.mail.js.*conflict/),
    ]);
  });
});

test("a leftover can be disabled or suppressed, and neither is stale in a plain check", async () => {
  const project = committedProject({
    ...SHOP,
    "test/old.test.js": "",
    "README.md": "Set MAIL_SENDER=made-up-value.\n",
  });
  project.write({ "src/mail.js": "" });
  const { stdout } = await livegate(project.root, "check", "--base", "HEAD");
  expect(stdout).toContain("README.md:1:5");
  expect(stdout).not.toContain("made-up");
  project.write({
    ".env.example": "# eslint-disable-next-line livegate/no-leftover-env-key\nMAIL_SENDER=\n",
    "livegate-suppressions.json":
      '{ "README.md": { "livegate/no-leftover-env-key": { "count": 1 } } }',
  });
  expect(await check(project.root, "--base", "HEAD")).toEqual([0]);
  expect(await check(project.root)).toEqual([0]);
});
