// Being slow is not being caught.
import { expect, test } from "vitest";
import { checkGuards, projectWith, RUNNERS } from "./support.js";

test.each(RUNNERS)(
  "under $name, a late variant is a kill only by the project's own time-out",
  async ({ name, packages, script, type, head, load, give }) => {
    const limited = (title: string, limit: number, wait: string) => {
      const body = `guards(send, { replace: [['user !== "owner"', "false"]] }, async () => { await send("guest", ${wait}); })`;
      const rest = name === "node:test" ? `{ timeout: ${limit} }, ${body}` : `${body}, ${limit}`;
      return `test("${title}", ${rest});`;
    };
    const project = projectWith(
      packages,
      `
      -- package.json --
      ${JSON.stringify({ type, scripts: { test: script } })}
      -- src/send.js --
      async function send(user, wait) {
        if (user !== "owner") return false;
        await new Promise((resolve) => setTimeout(resolve, wait));
      }
      ${give("send")}
      -- test/send.test.js --
      ${head} ${load("send", "../src/send.js")}
      ${limited("patient", 120_000, "11_000")}
      ${limited("strict", 2000, "30_000")}
      `,
    );
    const { guard } = await checkGuards(project);
    expect(guard("patient").verdict).toBe("non-discriminating");
    expect(guard("strict")).toMatchObject({ verdict: "ok", variants: [{ outcome: "timeout" }] });
  },
);
