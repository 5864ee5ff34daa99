import { describe, expect, test } from "vitest";
import { splitFiles } from "../support/project.js";
import { editorOn } from "./editor.js";
import { BACKENDS, GATE, RETYPED, SHOP } from "./shop.js";

const CONFIG = "livegate.config.jsonc";
const WORKER = "src/worker.ts";

describe("a retyped key", () => {
  test("has its constant imported, keeping CRLF", async () => {
    const { editor } = await editorOn(SHOP);
    await editor.openWith(WORKER, "export const a = ['🦀', process.env.SHOP_QUEUE_NAME];\r\n");
    const [first] = await editor.actions(WORKER, "QUEUE");
    expect(first).toMatchObject({
      title: "Import the constant QUEUE_ENV",
      kind: "quickfix",
      isPreferred: true,
    });
    expect(first.diagnostics).toEqual(await editor.pull(WORKER));
    await editor.apply(first.edit);
    expect(editor.text(WORKER)).toMatch(
      /^import \{ QUEUE_ENV \} from '\.\/keys(\.js)?';(\r\n)+export const a = \['🦀', process\.env\[QUEUE_ENV\]\];\r\n$/,
    );
    expect(await editor.pull(WORKER)).toEqual([]);
  });

  test("is fixed alone, or with all others, on request or on save", async () => {
    const { editor } = await editorOn({
      ...SHOP,
      [WORKER]: "export {};\n" + "process.env.SHOP_QUEUE_NAME;\n".repeat(3),
    });
    await editor.open(WORKER);
    await editor.choose(WORKER, "QUEUE_NAME", "Import the constant");
    expect(await editor.pulledMarks(WORKER)).toEqual([RETYPED, RETYPED]);
    const onSave = await editor.actions(WORKER, "import", ["source.fixAll"]);
    expect(onSave.map(({ kind }) => kind)).toEqual(["source.fixAll.livegate"]);
    const asked = (await editor.actions(WORKER, "QUEUE_NAME")).at(-1);
    expect(asked.edit).toEqual(onSave[0].edit);
    await editor.apply(asked.edit);
    expect(await editor.pull(WORKER)).toEqual([]);
    expect(await editor.actions(WORKER, "import", ["source.fixAll"])).toEqual([]);
  });

  test("is not fixed on save where its rule is off", async () => {
    const { editor } = await editorOn({
      ...SHOP,
      [CONFIG]: '{ "rules": { "no-retyped-env-key": "off" } }',
    });
    await editor.open(WORKER);
    expect(await editor.actions(WORKER, "QUEUE", ["source.fixAll"])).toEqual([]);
  });

  describe("whose constant is private", () => {
    const PRIVATE = {
      ...SHOP,
      "src/keys.ts": 'const QUEUE_ENV = "SHOP_QUEUE_NAME";\nexport {};\n',
    };

    test("has it exported first", async () => {
      const { editor } = await editorOn(PRIVATE);
      await editor.open(WORKER);
      await editor.choose(WORKER, "QUEUE", "Export QUEUE_ENV from src/keys.ts");
      expect(editor.text("src/keys.ts")).toMatch(/^export const QUEUE_ENV/);
      expect(editor.text(WORKER)).toContain("process.env[QUEUE_ENV]");
      expect(await editor.pull(WORKER)).toEqual([]);
    });

    test("is offered no edit to a file that is half typed", async () => {
      const { editor } = await editorOn(PRIVATE);
      await editor.open(WORKER, "src/keys.ts");
      await editor.replace("src/keys.ts", "const", "if ( const");
      expect((await editor.actions(WORKER, "QUEUE")).map(({ title }) => title)).toEqual([
        "Disable no-retyped-env-key for this line",
      ]);
    });
  });

  test("gets plain changes in an editor that knows no versioned ones", async () => {
    const { editor } = await editorOn(SHOP, { capabilities: {} });
    await editor.open(WORKER);
    const [{ edit }] = await editor.actions(WORKER, "export");
    expect(Object.keys(edit.changes)).toEqual([editor.uri(WORKER)]);
  });
});

test("a drifted key takes the right name, in YAML and dotenv", async () => {
  const files = { ...SHOP, ".env.example": "SHOP_RETRY_LIMT=3\r\n" };
  const { editor } = await editorOn(files);
  for (const file of ["compose.yaml", ".env.example"]) {
    await editor.open(file);
    await editor.choose(file, "LIMT", "Write SHOP_RETRY_LIMIT");
    expect(editor.text(file)).toBe(files[file].replace("LIMT", "LIMIT"));
  }
});

describe("the configuration", () => {
  test("loses a stale entry, and keeps an ambiguous one in one table", async () => {
    const { editor } = await editorOn(BACKENDS);
    await editor.open(CONFIG);
    await editor.choose(CONFIG, "SHOP_GONE", "Delete SHOP_GONE");
    await editor.choose(CONFIG, "SHOP_REGION", "knownGaps");
    expect(JSON.parse(editor.text(CONFIG)).parity.shop.keys).toEqual({
      byDesign: {},
      knownGaps: { SHOP_REGION: "not ported yet" },
    });
    expect(await editor.pull(CONFIG)).toEqual([]);
  });

  test.each([
    ["different by design", "byDesign"],
    ["a known gap", "knownGaps"],
  ])("declares a key as %s", async (title, table) => {
    const { editor } = await editorOn(BACKENDS);
    await editor.open("app/main.ts");
    await editor.choose("app/main.ts", "SHOP_BUCKET", title);
    expect(JSON.parse(editor.text(CONFIG)).parity.shop.keys[table].SHOP_BUCKET).toMatch(/^TODO/);
    expect(await editor.pull("app/main.ts")).toEqual([]);
  });

  test("is never edited by the positions of a text that has left the disk", async () => {
    const { editor, project } = await editorOn(BACKENDS);
    await editor.open("app/main.ts");
    await editor.actions("app/main.ts", "SHOP_BUCKET");
    project.write({ [CONFIG]: `\n\n\n${BACKENDS[CONFIG]}` });
    let offered;
    while (!offered) {
      const actions = await editor.actions("app/main.ts", "SHOP_BUCKET");
      offered = actions.find(({ title }) => title.includes("known gap"));
    }
    await editor.apply(offered.edit);
    expect(JSON.parse(editor.text(CONFIG)).parity.shop.keys.knownGaps).toHaveProperty(
      "SHOP_BUCKET",
    );
  });

  test("gains an entry for each key of a gate", async () => {
    const { editor } = await editorOn({
      [CONFIG]: '{ "gates": { "report": "all" } }',
      "a.test.ts": `import { test } from "vitest";
        test.skipIf(!process.env.MAIL_SANDBOX || !process.env.MAIL_TOKEN)("sends", () => {});`,
    });
    await editor.open("a.test.ts");
    await editor.choose("a.test.ts", "MAIL_SANDBOX", "opt-in");
    const { optIn } = JSON.parse(editor.text(CONFIG)).gates;
    expect(Object.keys(optIn)).toEqual(["MAIL_SANDBOX", "MAIL_TOKEN"]);
  });

  test("is created for an opt-in gate, and extended for an external key", async () => {
    const { editor } = await editorOn({ ...SHOP, ...GATE });
    await editor.open("test/mail.test.ts", "compose.yaml");
    await editor.choose("test/mail.test.ts", "MAIL_SANDBOX", "opt-in");
    await editor.choose("compose.yaml", "LIMT", "external");
    for (const file of ["test/mail.test.ts", "compose.yaml", CONFIG]) {
      expect(await editor.pull(file)).toEqual([]);
    }
    expect(Object.keys(JSON.parse(editor.text(CONFIG)))).toEqual(["$schema", "gates", "keys"]);
  });
});

test("a finding is disabled for its line wherever a comment can do that, and nowhere else", async () => {
  const possible = splitFiles(`
    -- src/plain.ts --
    process.env.SHOP_QUEUE_NAME;
    -- src/merged.ts --
    // eslint-disable-next-line no-console -- on purpose
    console.log(process.env.SHOP_QUEUE_NAME);
    -- src/markup.tsx --
    export const a = <p>
      {process.env.SHOP_QUEUE_NAME}
    </p>;
    -- .env.example --
    SHOP_RETRY_LIMT=
    -- Dockerfile --
    FROM node
    ENV A=1 \\
      SHOP_RETRY_LIMT=3
    -- ${CONFIG} --
    { "keys": { "external": {
      "SHOP_GONE": "left over"
    } } }
  `);
  const impossible = splitFiles(`
    -- src/text.ts --
    export const a = \`
    \${process.env.SHOP_QUEUE_NAME}\`;
    -- start.sh --
    env A=1 \\
      SHOP_RETRY_LIMT=3 node src/keys.ts
    -- render.sh --
    cat > settings.json <<END
    { "queue": "$SHOP_QUEUE_NAM" }
    END
    -- tool/package.json --
    { "scripts": { "start": "SHOP_RETRY_LIMT=3 node ../src/keys.ts" } }
    -- .github/workflows/ci.yml --
    jobs:
      test:
        steps:
          - run: >
              SHOP_RETRY_LIMT=3 node src/keys.ts
  `);
  const { editor } = await editorOn({ ...SHOP, ...possible, ...impossible });
  for (const file of Object.keys(possible)) {
    await editor.open(file);
    await editor.choose(file, "SHOP_", "Disable");
    expect(await editor.pull(file), file).toEqual([]);
  }
  expect(editor.text("src/merged.ts")).toContain(
    "no-console, livegate/no-retyped-env-key -- on purpose",
  );
  expect(editor.text("src/markup.tsx")).toContain(
    "\n  {/* eslint-disable-next-line livegate/no-retyped-env-key */}\n",
  );
  for (const file of Object.keys(impossible)) {
    expect(await editor.pull(file), file).toHaveLength(1);
    const titles = (await editor.actions(file, "SHOP_")).map(({ title }) => title);
    expect(titles.join(), file).not.toContain("Disable");
  }
});
