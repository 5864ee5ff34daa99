import { describe, expect, test } from "vitest";
import { maskerOf } from "#guards/secrets";
import { BIN, livegate, run } from "../support/cli.js";
import { IMPORT_GUARDS, projectWith, RUNNERS } from "./support.js";

describe.each(RUNNERS)("under $name", ({ packages, script, type, head, load, give }) => {
  test("no format shows a value that the run was given, whatever its key is called", async () => {
    const start = script.replace("node", "node --env-file=settings.ini");
    const project = projectWith(
      packages,
      `
      -- package.json --
      ${JSON.stringify({ type, scripts: { test: `FLAVOUR=madeup-script ${start}` } })}
      -- settings.ini --
      COLOUR=madeup-flag-${"and-longer-than-a-runner-prints-".repeat(9)}
      -- .env.test --
      SHAPE="madeup-file"
      -- src/size.js --
      const fits = (size) => size < 10;
      ${give("fits")}
      -- test/size.test.js --
      ${head} ${load("fits", "../src/size.js")}
      process.env.COLOUR ??= fs.readFileSync("settings.ini", "utf8").trim().slice(7);
      test("prints", guards(fits, () => {
        const { FLAVOUR, COLOUR, SMELL } = process.env;
        const all = ["a clue", FLAVOUR, SMELL, fs.readFileSync(".env.test", "utf8").trim(), COLOUR];
        console.log(all);
        throw new Error(all.join());
      }));
      `,
    );
    for (const format of ["text", "json", "sarif", "github"]) {
      const args = [BIN, "guards", "--format", format];
      const ran = await run(project.root, process.execPath, args, { SMELL: "madeup-shell" });
      expect(ran.stdout).toContain("a clue,***,***");
      expect(ran.stdout + ran.stderr).not.toMatch(/madeup|longer-than|livegate-guards-/);
    }
  });
});

test.each([
  ["a short value, as a word", "4711", "pin 4711 of 47110", "pin *** of 47110"],
  ["a value that is cut off", "madeup-hunter-42", "expected 'madeup-hun…'", "expected '***…'"],
  [
    "each line of one",
    "madeup-first\nmadeup-second",
    "- madeup-first\n- madeup-second",
    "- ***- ***",
  ],
  ["a URL's password", "db://app:pw1@host.invalid", "bad password pw1", "bad password ***"],
  ["no switch", "true", "expected true", "expected true"],
])("the mask covers %s", (_, value, text, masked) => {
  expect(maskerOf([value])(text)).toBe(masked);
});

test("a variant's diff shows no default of a key", async () => {
  const { root } = projectWith(
    [],
    `
    -- src/auth.ts --
    const setting = (name: string, fallback: string) => process.env[name] ?? fallback;
    export function allows(user: string, token: string) {
      const { SHOP_PIN = 471100 } = process.env, given = process.env.SHOP_WORD;
      if (user === "guest") return false;
      if (token === (given || \`madeup-alias\`)) return SHOP_PIN === token;
      if (token === setting("SHOP_CODE", "madeup-wrapper")) return true;
      return token === (process.env.SHOP_TOKEN ?? "madeup-default");
    }
    -- test/auth.test.js --
    import { test } from "node:test"; ${IMPORT_GUARDS}
    test("blind", guards("../src/auth.ts#allows", { replace: [["process.env.SHOP_TOKEN", "token"], ["given =", "given = 0 ||"]] }, () => {}));
    `,
  );
  const listed = await livegate(root, "guards", "--list-variants", "src/auth.ts#allows");
  expect(listed.stdout).toContain('+ if (user !== "guest")');
  expect(listed.stdout).toContain('setting("SHOP_CODE", "…")');
  const checked = await livegate(root, "guards", "--format", "json");
  expect(checked.json().guards[0].variants[0].change.after).toBe(
    'return token === (token ?? "…");',
  );
  expect(listed.stdout + checked.stdout).not.toMatch(/madeup|4711/);
});
