import { createRequire } from "node:module";
import path from "node:path";
import { expect, test } from "vitest";
import { guards as declare } from "../../packages/test/guards.js";
import { run } from "../support/cli.js";
import { CHECKOUT, createProject } from "../support/project.js";

const body = () => true;

test("returns the very function that it was given", () => {
  expect(declare("./a.js#f", body)).toBe(body);
  expect(declare(body, { mustKill: ["return-true"] }, body)).toBe(body);
});

test("throws without a body, which a runner would take for a todo", () => {
  expect(() => declare("./a.js#f", { mustKill: ["return-true"] })).toThrow("the test's body");
});

test("can be required", () => {
  const required = createRequire(import.meta.url)("../../dist/cjs/index.js");
  expect(required.guards("./a.js#f", body)).toBe(body);
});

test("leaves fixtures, rows, contexts and done callbacks their types", async () => {
  const project = createProject(
    `
    -- package.json --
    { "type": "module" }
    -- tsconfig.json --
    { "compilerOptions": { "strict": true, "noEmit": true, "module": "nodenext", "skipLibCheck": true, "types": ["node"] } }
    -- typed.ts --
    import { test as nodeTest } from "node:test";
    import { test as jestTest } from "@jest/globals";
    import { test } from "vitest";
    import { guards } from "eslint-plugin-livegate/test";
    const allows = (user: string) => user === "owner";
    test.extend<{ user: string }>({ user: "guest" })("a", guards(allows, ({ user }) => {
      // @ts-expect-error: a string, not any
      user.toFixed();
    }));
    test.each([{ size: 1 }])("b", guards("./a.js#f", { replace: [["a", "b"]] }, ({ size }) => void size.toFixed()));
    jestTest("c", guards(allows, (done: () => void) => done()));
    nodeTest("d", guards(allows, { mustKill: ["return-true"] }, (t, done) => done(t.name)));
    // @ts-expect-error: no such option
    test("e", guards(allows, { must_kill: [] }, () => {}));
    `,
    { link: ["eslint-plugin-livegate", "vitest", "@jest/globals", "@types/node"] },
  );
  const tsc = path.join(CHECKOUT, "node_modules/typescript/bin/tsc");
  expect(await run(project.root, process.execPath, [tsc])).toMatchObject({ stdout: "", status: 0 });
});
