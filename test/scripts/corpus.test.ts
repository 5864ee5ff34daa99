import path from "node:path";
import { expect, test } from "vitest";
import { BIN, run } from "../support/cli.js";
import { CHECKOUT, createProject } from "../support/project.js";

test("it lists what one build finds and the other does not", async () => {
  const { root } = createProject({
    "repositories/shop/a.js": "use(process.env.SHOP_QUEUE_NAME);",
    "repositories/shop/.env.example": "SHOP_QUEUE_NAM=\n",
    // This build has only one rule.
    "old/package.json": JSON.stringify({ bin: { livegate: "bin.mjs" } }),
    "old/bin.mjs": `process.argv.push("--rule=no-unrun-test"); await import(${JSON.stringify(BIN)});`,
  });
  const corpus = (before) =>
    run(
      root,
      process.execPath,
      [path.join(CHECKOUT, "scripts/corpus.js"), "repositories", "--before", before],
      { INIT_CWD: root },
    );
  expect(await corpus("old")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/\+ no-drifted-env-key .env.example:1[^]*1 added, 0 lost/),
  });
  expect((await corpus(CHECKOUT)).status).toBe(0);
  expect((await corpus("missing")).status).toBe(2);
});
