import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { livegate } from "../support/cli.js";
import { createProject } from "../support/project.js";
import { editorOn, eventually, PUSHING, startEditor } from "./editor.js";
import { BACKENDS, DRIFTED, GATE, RETYPED, SHOP } from "./shop.js";

const CONFIG = "livegate.config.jsonc";

test("a finding has its rule, its page and the place that it is about", async () => {
  const { editor } = await editorOn(SHOP);
  await editor.open("src/worker.ts");
  const [diagnostic, ...others] = await editor.pull("src/worker.ts");
  expect(others).toEqual([]);
  expect(diagnostic).toMatchObject({ source: "livegate", code: "no-retyped-env-key", severity: 2 });
  expect(diagnostic.codeDescription.href).toMatch(/docs\/rules\/no-retyped-env-key\.md$/);
  expect(diagnostic.relatedInformation.map(({ location }) => editor.describe(location))).toEqual([
    "src/keys.ts:1 SHOP_QUEUE_NAME",
  ]);
});

test("a drifted key points at its twin, and an ambiguous entry at the other", async () => {
  const { editor } = await editorOn({ ...SHOP, ...BACKENDS });
  const related = async (file, rule) =>
    (await editor.pull(file))
      .filter(({ code }) => code === rule)
      .map(({ relatedInformation: [{ location }] }) => editor.describe(location));
  expect(await related("compose.yaml", "no-drifted-env-key")).toEqual([
    "src/keys.ts:3 SHOP_RETRY_LIMIT",
  ]);
  expect(await related(CONFIG, "no-ambiguous-exception")).toEqual([
    `${CONFIG}:12 SHOP_REGION`,
    `${CONFIG}:8 SHOP_REGION`,
  ]);
});

test("the server and the command agree, with disable comments and bulk suppressions", async () => {
  const read = "process.env.SHOP_QUEUE_NAME;\n";
  const accepted = { "livegate/no-retyped-env-key": { count: 1 } };
  const files = {
    ...{ ...SHOP, ...BACKENDS, ...GATE },
    "src/disabled.ts": `// eslint-disable-next-line livegate/no-retyped-env-key\n${read}${read}`,
    "src/accepted.ts": read,
    "src/exceeded.ts": read + read,
    ".env.example": "# eslint-disable-next-line livegate/no-drifted-env-key\nSHOP_RETRY_LIMT=\n",
    "eslint-suppressions.json": JSON.stringify({
      "src/accepted.ts": accepted,
      "src/exceeded.ts": accepted,
    }),
  };
  const { editor, project } = await editorOn(files);
  const { findings } = (await livegate(project.root, "check", "--format=json")).json();
  const expected = findings.map((it) =>
    [
      it.file,
      it.line,
      it.column,
      it.endLine,
      it.endColumn,
      it.rule,
      it.severity,
      it.message,
    ].join(),
  );
  const rows = (file, diagnostics = []) =>
    diagnostics.map(({ range: { start, end }, code, severity, message }) => {
      const place = [start.line + 1, start.character + 1, end.line + 1, end.character + 1];
      return [file, ...place, code, severity === 1 ? "error" : "warning", message].join();
    });
  const names = Object.keys(files);
  expect(new Set(findings.map(({ rule }) => rule)).size).toBe(6);
  expect(findings.filter(({ file }) => /disabled|accepted|example/.test(file))).toHaveLength(1);

  await eventually(() => names.flatMap((file) => rows(file, editor.pushed(file))).sort()).toEqual(
    expected.sort(),
  );
  await editor.open(...names);
  const pulled = await Promise.all(names.map(async (file) => rows(file, await editor.pull(file))));
  expect(pulled.flat().sort()).toEqual(expected);
  expect(names.flatMap((file) => editor.pushed(file) ?? [])).toEqual([]);
});

describe("an unsaved edit to a constant", () => {
  test("is pushed to the other open files", async () => {
    const { editor } = await editorOn(SHOP, { capabilities: PUSHING });
    expect(editor.capabilities.diagnosticProvider).toBeUndefined();
    await editor.open("src/keys.ts", "src/worker.ts");
    await eventually(() => editor.pushedMarks("src/worker.ts")).toEqual([RETYPED]);
    await editor.replace("src/keys.ts", "SHOP_QUEUE_NAME", "OTHER_THING");
    await eventually(() => editor.pushedMarks("src/worker.ts")).toEqual([]);
    await editor.close("src/keys.ts");
    await eventually(() => editor.pushedMarks("src/worker.ts")).toEqual([RETYPED]);
  });

  test("has an editor that pulls ask again", async () => {
    const { editor } = await editorOn(SHOP);
    expect(editor.capabilities.diagnosticProvider.interFileDependencies).toBe(true);
    await editor.open("src/keys.ts", "src/worker.ts");
    expect(await editor.pulledMarks("src/worker.ts")).toEqual([RETYPED]);
    editor.received.length = 0;
    await editor.replace("src/keys.ts", "SHOP_QUEUE_NAME", "OTHER_THING");
    await eventually(() => editor.all("workspace/diagnostic/refresh")).not.toEqual([]);
    expect(await editor.pulledMarks("src/worker.ts")).toEqual([]);
  });

  test("reaches closed files, unless they are turned off", async () => {
    const { editor } = await editorOn(SHOP);
    await eventually(() => editor.pushedMarks("compose.yaml")).toEqual([DRIFTED]);
    await editor.open("src/keys.ts");
    await editor.replace("src/keys.ts", "LIMIT", "LIMT");
    await eventually(() => editor.pushedMarks("compose.yaml")).toEqual([]);
    expect(editor.pushedMarks("src/worker.ts")).toEqual([RETYPED]);
    const settings = { livegate: { reportClosedFiles: false } };
    await editor.notify("workspace/didChangeConfiguration", { settings });
    await eventually(() => editor.pushedMarks("src/worker.ts")).toEqual([]);
  });
});

describe("half-typed code", () => {
  test("keeps its last good facts for other files", async () => {
    const { editor } = await editorOn(SHOP);
    await editor.open("src/keys.ts", "src/worker.ts");
    await editor.replace("src/worker.ts", "SHOP_QUEUE_NAME", "SHOP_TOPIC_ID");
    await editor.replace("src/keys.ts", "SHOP_QUEUE_NAME", "SHOP_TOPIC_ID");
    expect(await editor.pull("src/worker.ts")).toHaveLength(1);
    await editor.replace("src/keys.ts", "export", "if (\n\nexport");
    const [{ relatedInformation }] = await editor.pull("src/worker.ts");
    expect(editor.describe(relatedInformation[0].location)).toBe("src/keys.ts:3 SHOP_TOPIC_ID");
  });

  test("keeps its own squiggles on their text, and offers no edit", async () => {
    const { editor } = await editorOn(SHOP);
    await editor.open("src/worker.ts");
    await editor.replace("src/worker.ts", "export", "call(\n  export");
    expect(await editor.pulledMarks("src/worker.ts")).toEqual([RETYPED]);
    expect(await editor.actions("src/worker.ts", "QUEUE")).toEqual([]);
    await editor.replace("src/worker.ts", "QUEUE", "Q");
    expect(await editor.pulledMarks("src/worker.ts")).toEqual([]);
  });

  test("is said to be unchecked once it is saved", async () => {
    const { editor } = await editorOn(SHOP);
    await editor.open("src/keys.ts");
    await editor.replace("src/keys.ts", "export", "if (export");
    expect(await editor.pull("src/keys.ts")).toEqual([]);
    await editor.save("src/keys.ts");
    const unchecked = [{ code: "unchecked", message: expect.stringContaining("syntax error") }];
    expect(await editor.pull("src/keys.ts")).toMatchObject(unchecked);
    await editor.close("src/keys.ts");
    await eventually(() => editor.pushed("src/keys.ts")).toMatchObject(unchecked);
  });
});

describe("the disk", () => {
  test("is followed with no word from the editor, into new folders", async () => {
    const { editor, project } = await editorOn(SHOP, { capabilities: PUSHING });
    await editor.open("src/worker.ts");
    await eventually(() => editor.pushedMarks("src/worker.ts")).toEqual([RETYPED]);
    project.remove("src/keys.ts");
    fs.mkdirSync(project.path("lib/env"), { recursive: true });
    await eventually(() => editor.pushedMarks("src/worker.ts")).toEqual([]);
    project.write({ "lib/env/keys.ts": SHOP["src/keys.ts"] });
    await eventually(() => editor.pushedMarks("src/worker.ts")).toEqual([RETYPED]);
  });

  test("is followed through a branch switch and back", async () => {
    const project = createProject(SHOP, { git: true });
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
        cwd: project.root,
        stdio: "ignore",
      });
    git("add", ".");
    git("commit", "-m", "one");
    git("switch", "-c", "empty");
    git("rm", "-r", "src");
    git("commit", "-m", "two");
    git("switch", "-");
    const editor = await startEditor(project.root, { capabilities: PUSHING });
    await editor.open("compose.yaml");
    for (const expected of [[DRIFTED], [], [DRIFTED], []]) {
      await eventually(() => editor.pushedMarks("compose.yaml")).toEqual(expected);
      git("switch", "-");
    }
    await eventually(() => editor.pushedMarks("compose.yaml")).toEqual([DRIFTED]);
    project.write({ "src/keys.ts": "process.env.SHOP_RETRY_LIMT;\n" });
    await eventually(() => editor.pushedMarks("compose.yaml")).toEqual([]);
  });

  test("is read before the next answer when the editor reports a change", async () => {
    const { editor, project } = await editorOn(SHOP);
    await editor.open("src/worker.ts");
    expect(await editor.pulledMarks("src/worker.ts")).toEqual([RETYPED]);
    project.write({ [CONFIG]: '{ "rules": { "no-retyped-env-key": "error" } }' });
    await editor.notify("workspace/didChangeWatchedFiles", {
      changes: [{ uri: editor.uri(CONFIG), type: 1 }],
    });
    expect(await editor.pull("src/worker.ts")).toMatchObject([{ severity: 1 }]);
  });

  test("need not hold a file yet", async () => {
    const { editor } = await editorOn(SHOP);
    await editor.openWith("src/new.ts", SHOP["src/worker.ts"]);
    expect(await editor.pulledMarks("src/new.ts")).toEqual([RETYPED]);
  });
});

describe("a bad configuration", () => {
  test("is a diagnostic on that file, while the last good one stays in force", async () => {
    const { editor } = await editorOn({ ...SHOP, [CONFIG]: "{}" });
    await editor.open(CONFIG, "src/worker.ts");
    await editor.replace(CONFIG, "{}", '{ "rules": { "no-retyped-env-key": "off" } }');
    expect(await editor.pull("src/worker.ts")).toEqual([]);
    await editor.replace(CONFIG, "rules", "rulez");
    expect(await editor.pulledMarks(CONFIG)).toEqual(['configuration "rulez"']);
    const [{ codeDescription }] = await editor.pull(CONFIG);
    expect(fs.readFileSync(new URL(codeDescription.href), "utf8")).toMatch(/^# Configuration/);
    expect(await editor.pull("src/worker.ts")).toEqual([]);
  });

  test("is reported though closed, and cleared before it is saved", async () => {
    const initializationOptions = { reportClosedFiles: false, statusNotifications: true };
    const { editor } = await editorOn(
      { ...SHOP, [CONFIG]: '{ "rulez": {} }' },
      { initializationOptions },
    );
    await eventually(() => editor.pushedMarks(CONFIG)).toEqual(['configuration "rulez"']);
    expect(editor.all("livegate/status").at(-1).state).toBe("error");
    await editor.open(CONFIG);
    await editor.replace(CONFIG, "rulez", "rules");
    expect(await editor.pull(CONFIG)).toEqual([]);
    await eventually(() => editor.all("livegate/status").at(-1).state).toBe("ready");
  });

  test("of suppressions is reported, and suppresses nothing", async () => {
    const { editor } = await editorOn({ ...SHOP, "livegate-suppressions.json": "{" });
    await eventually(() => editor.pushed("livegate-suppressions.json")).toMatchObject([
      { code: "unchecked" },
    ]);
    expect(await editor.pulledMarks("src/worker.ts")).toEqual([RETYPED]);
  });
});

test.each([
  ["CRLF", "// one\r\n// two\r\n"],
  ["astral characters", "/* 🦀🦀 */ "],
  ["a line separator, which ends no line in an editor", "/* \u2028 */ "],
  ["a byte-order mark", "\uFEFF"],
])("positions hold with %s", async (_, head) => {
  const { editor } = await editorOn(SHOP);
  await editor.openWith("src/worker.ts", head + SHOP["src/worker.ts"]);
  expect(await editor.pulledMarks("src/worker.ts")).toEqual([RETYPED]);
  expect((await editor.ask("hover", "src/worker.ts", "NAME|")).contents.value).toContain(
    "QUEUE_ENV",
  );
});

test("deferToEslint leaves open scripts to ESLint, and keeps their actions", async () => {
  const { editor } = await editorOn(SHOP, { initializationOptions: { deferToEslint: true } });
  await editor.open("src/worker.ts", "compose.yaml");
  expect(await editor.pulledMarks("src/worker.ts")).toEqual([]);
  expect(await editor.pulledMarks("compose.yaml")).toEqual([DRIFTED]);
  expect(await editor.actions("src/worker.ts", "QUEUE")).not.toEqual([]);
});
