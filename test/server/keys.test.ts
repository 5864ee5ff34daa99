import { describe, expect, test } from "vitest";
import { splitFiles } from "../support/project.js";
import { editorOn, eventually } from "./editor.js";
import { SHOP } from "./shop.js";

const WORKER = "src/worker.ts";

describe("hover", () => {
  test("says who declares, reads and supplies a key, and never its value", async () => {
    const { editor } = await editorOn(SHOP);
    await editor.open("compose.yaml");
    const { contents } = await editor.ask("hover", "compose.yaml", "SHOP_QUEUE");
    expect(contents.value).toContain(`(<${editor.uri("src/keys.ts")}#L2>)`);
    expect(contents.value.replace(/\(<.*?>\)/g, "").split(/\n+/)).toEqual([
      "Env key `SHOP_QUEUE_NAME`",
      "Declared:",
      "- [src/keys.ts:1] `QUEUE_ENV`",
      "Read:",
      "- [src/keys.ts:2] `QUEUE_ENV`",
      "- [src/worker.ts:1] `process.env`",
      "Supplied:",
      "- [compose.yaml:5] `compose`",
    ]);
    expect(await editor.ask("hover", "compose.yaml", "s3cret")).toBeNull();
  });

  test("knows a schema's field by its path", async () => {
    const { editor } = await editorOn({
      "config.js": `import convict from "convict";
        export default convict({ mail: { host: { default: "", env: "MAIL_HOST" } } });`,
      "send.js": 'import config from "./config.js";\nconnect(config.get("mail.host"));',
    });
    await editor.open("send.js");
    const { contents } = await editor.ask("hover", "send.js", "mail.host");
    expect(contents.value).toMatch(/`MAIL_HOST`[^]*Declared:[^]*config.js:2[^]*Read:[^]*send.js:2/);
  });

  test("keeps a repository's text as text", async () => {
    const external = { "SHOP_*": "![x](https://example.com/x.png)" };
    const { editor } = await editorOn({
      "src/[id].ts": SHOP[WORKER],
      "livegate.config.json": JSON.stringify({ keys: { external } }),
    });
    const { contents } = await editor.ask("hover", "src/[id].ts", "QUEUE");
    expect(contents.value).toContain("[src/\\[id\\].ts:1]");
    expect(contents.value).toContain("In `keys.external`: !\\[x\\](https\\://example.com/x.png)");
  });
});

test("definition and references cross code and deployment files", async () => {
  const { editor } = await editorOn({ ...SHOP, ".env.example": "SHOP_RETRY_LIMIT=\n" });
  const places = async (...question) =>
    (await editor.ask(...question)).map((it) => editor.describe(it));
  expect(await places("definition", "compose.yaml", "QUEUE")).toEqual([
    "src/keys.ts:1 SHOP_QUEUE_NAME",
  ]);
  expect(await places("definition", "src/keys.ts", "LIMIT")).toEqual([
    ".env.example:1 SHOP_RETRY_LIMIT",
  ]);
  expect(await places("definition", ".env.example", "LIMIT")).toEqual([
    "src/keys.ts:3 SHOP_RETRY_LIMIT",
  ]);
  const uses = [
    "compose.yaml:5 SHOP_QUEUE_NAME",
    "src/keys.ts:2 QUEUE_ENV",
    "src/worker.ts:1 SHOP_QUEUE_NAME",
  ];
  const references = (includeDeclaration) =>
    places("references", WORKER, "QUEUE", { context: { includeDeclaration } });
  expect(await references(false)).toEqual(uses);
  expect(await references(true)).toEqual(uses.toSpliced(1, 0, "src/keys.ts:1 SHOP_QUEUE_NAME"));
});

test("completion offers keys where one is being typed, and nowhere else", async () => {
  const { editor } = await editorOn(SHOP);
  const offered = async (file, marked) => {
    await editor.openWith(file, marked.replace("|", ""));
    const items = await editor.ask("completion", file, marked);
    await editor.close(file);
    return items?.map(({ label }) => label).sort();
  };
  const KEYS = ["SHOP_QUEUE_NAME", "SHOP_RETRY_LIMIT", "SHOP_RETRY_LIMT"];
  const compose = (line) => `services:\n  api:\n    environment:\n      ${line}\n`;
  expect(await offered(WORKER, "call(process.env.|")).toEqual(KEYS);
  expect(await offered(WORKER, "process.env.SHOP_X|;")).toEqual(KEYS);
  expect(await offered(WORKER, 'import.meta.env["|"]')).toEqual(KEYS);
  expect(await offered(".env.example", "SH|")).toEqual(KEYS);
  expect(await offered("compose.prod.yaml", compose("- SH|"))).toEqual(KEYS);
  expect(await offered("compose.prod.yaml", compose("|"))).toBeUndefined();
  expect(await offered(".env.example", "SHOP_RETRY_LIMIT=SH|")).toBeUndefined();
  expect(await offered(WORKER, "config.|")).toBeUndefined();
});

describe("rename", () => {
  async function renamed(fixture: string, file: string, key: string, newName: string) {
    // `@@` is where the name changes.
    const files = splitFiles(fixture);
    const spelled = (name) =>
      Object.entries(files).map(([path, text]) => [path, text.replaceAll("@@", name)]);
    const { editor } = await editorOn(Object.fromEntries(spelled(key)));
    await editor.open(file);
    await editor.apply(await editor.ask("rename", file, key, { newName }));
    expect(Object.keys(files).map((path) => [path, editor.text(path)])).toEqual(spelled(newName));
    return editor;
  }

  test("changes every place of a key, and says what still has the old name", async () => {
    const editor = await renamed(
      `
      -- src/keys.ts --
      export const QUEUE_ENV = "@@";
      export const codes = { SHOP_QUEUE: 1 };
      export const all = [process.env[QUEUE_ENV], process.env.SHOP_QUEUE_SIZE, codes.SHOP_QUEUE];
      -- src/other.ts --
      export const names = ["@@", process.env["@@"]];
      -- compose.yaml --
      services:
        api:
          environment:
            @@: \${@@:-main}
      -- .github/workflows/ci.yml --
      env:
        @@: \${{ secrets.SHOP_QUEUE }}
      jobs:
        test:
          if: env.@@
          steps:
            - run: echo "$@@"
      -- .env.example --
      # @@=
      -- livegate.config.json --
      { "keys": { "external": { "@@": "set by the host" } } }
      -- README.md --
      Set SHOP_QUEUE.
      `,
      "compose.yaml",
      "SHOP_QUEUE",
      "SHOP_TOPIC",
    );
    await eventually(() => editor.messages()).toEqual([
      "livegate: The old name, SHOP_QUEUE, is still mentioned in .github/workflows/ci.yml, src/keys.ts and README.md.",
    ]);
  });

  test.each(["SHOP_PORT", "PORT"])(
    "follows %s through the object that a schema makes",
    async (key) => {
      await renamed(
        `
      -- src/env.ts --
      import { z } from "zod";
      export const env = z.object({ @@: z.string() }).parse(process.env);
      -- src/defaults.ts --
      export const ${key} = 80;
      -- src/main.ts --
      import * as defaults from "./defaults";
      import { env } from "./env";
      const { @@: port } = env;
      listen(env.@@ ?? env["@@"] ?? defaults.${key});
      `,
        "src/env.ts",
        key,
        "LISTEN_AT",
      );
    },
  );

  test("may give a drifted key the name of its twin", async () => {
    const { editor } = await editorOn(SHOP);
    const newName = "SHOP_RETRY_LIMIT";
    await editor.apply(await editor.ask("rename", "compose.yaml", "LIMT", { newName }));
    expect(editor.text("compose.yaml")).toBe(SHOP["compose.yaml"].replace("LIMT", "LIMIT"));
  });

  test("keeps the variable of a shorthand", async () => {
    const { editor } = await editorOn({
      "a.ts": "const { SHOP_QUEUE } = process.env;\nuse(SHOP_QUEUE);\n",
    });
    await editor.apply(await editor.ask("rename", "a.ts", "SHOP_QUEUE", { newName: "SHOP_TOPIC" }));
    expect(editor.text("a.ts")).toBe(
      "const { SHOP_TOPIC: SHOP_QUEUE } = process.env;\nuse(SHOP_QUEUE);\n",
    );
  });

  test("edits the text that is on disk now, not what was there at the last look", async () => {
    const { editor, project } = await editorOn(SHOP);
    await editor.open(WORKER);
    await editor.pull(WORKER);
    project.write({ "compose.yaml": `# moved\n${SHOP["compose.yaml"]}` });
    await editor.apply(await editor.ask("rename", WORKER, "QUEUE", { newName: "SHOP_TOPIC" }));
    expect(editor.text("compose.yaml")).toContain("  SHOP_TOPIC: s3cret-value");
  });

  test("leaves a constant's name to the language, and refuses what it cannot do whole", async () => {
    const { editor } = await editorOn(SHOP);
    const rename = (newName) => editor.ask("rename", WORKER, "QUEUE", { newName });
    await editor.open(WORKER, "src/keys.ts");
    expect(await editor.ask("prepareRename", "src/keys.ts", "[|QUEUE_ENV")).toBeNull();
    expect((await editor.ask("prepareRename", WORKER, "QUEUE")).placeholder).toBe(
      "SHOP_QUEUE_NAME",
    );
    await expect(rename("not a key")).rejects.toThrow("letters, digits");
    await expect(rename("SHOP_RETRY_LIMT")).rejects.toThrow("compose.yaml has SHOP_RETRY_LIMT");
    await editor.replace("src/keys.ts", "export", "if (export");
    await expect(rename("SHOP_TOPIC")).rejects.toThrow(
      "src/keys.ts names SHOP_QUEUE_NAME and has an error",
    );
  });
});
