import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { cacheFileOf } from "#sources/cache";
import { BIN, run } from "../support/cli.js";
import { eslint, eslintProject } from "../support/eslint.js";
import { createProject } from "../support/project.js";

// One value is an ordinary word and one looks like a key, which is the harder to tell apart.
test.each(["opensesame", "OPEN_SESAME"])(
  "no output and no cache holds the value %s",
  async (value) => {
    const files = {
      "livegate.config.json": JSON.stringify({
        rules: { "no-unread-env-key": "error", "no-undeclared-env-key": "error" },
        parity: {
          app: {
            payload: ["src"],
            backends: { a: { files: ["compose.yaml"] }, b: { files: ["app.service"] } },
          },
        },
      }),
      "src/app.ts": `
      export const TOKEN_ENV = "SHOP_TOKEN";
      export const a = process.env[TOKEN_ENV] ?? "${value}";
      export const { SHOP_PIN = "${value}" } = process.env; // was ${value}
      export const b = process.env.SHOP_MODE === "${value}";
      export const c = z.object({ SHOP_SALT: z.string().default("${value}") }).parse(process.env);
      v.parse(v.object({ SHOP_SEED: v.optional(v.string(), "${value}") }), process.env);
      cleanEnv(process.env, { SHOP_WORD: str({ default: "${value}" }) });
      config.get("SHOP_WORD", "${value}");`,
      "src/app.test.ts": `
      process.env.SHOP_TOKN = "${value}";
      vi.stubEnv("SHOP_TOKEN", \`${value}\`);
      spawn("a", { env: { SHOP_OTHER: "${value}", SHOP_PINN: '${value}' } });
      test.skipIf(process.env.SHOP_GATE !== "${value}")("a", () => {});
      test.skipIf(process.env.SHOP_SHUT)("b", () => {});`,
      ...Object.fromEntries(
        ["ts", "js"].map((extension) => [
          `src/template.${extension}`,
          `use(\`\npin=x${value}\${process.env.SHOP_TOKEN} x${value}\n\`); /*\n${value} */ use(process.env.SHOP_TOKEN);`,
        ]),
      ),
      "src/page.vue": `<p>\nx${value}</p><script>use(process.env.SHOP_TOKEN);</script>`,
      "src/deploy.js": `exec("SHOP_SEVENTH=${value} deploy --pin ${value}");`,
      "src/login.js": `exec("login --pin ${value}", { env: process.env });`,
      "settings.json": JSON.stringify({ password: value, list: [value] }),
      "deploy.sh": `login --password ${value}\n`,
      "src/broken.ts": `process.env.SHOP_TOKEN = "${value}" +;`,
      ".env.example": `SHOP_TOKNE=${value}\n# SHOP_SALTS="${value}"\n`,
      "compose.yaml": `services:\n  app:\n    build: .\n    environment: { SHOP_PIN: ${value}, SHOP_MODES: ${value} }\n`,
      "other/compose.yaml": `services:\n  app:\n    environment: [SHOP_PIN=${value}\n`,
      "app.service": `[Service]\nEnvironment=SHOP_FIRST=${value} "SHOP_SECOND=${value}"\n`,
      Dockerfile: `FROM node\nENV SHOP_THIRD ${value}\n`,
      "start.sh": `export SHOP_FOURTH=${value}\necho "\${SHOP_FIFTH:-${value}}"\n`,
      "package.json": `{ "scripts": { "start": "SHOP_SIXTH=${value} node . --pin ${value}" } }`,
      ".github/workflows/ci.yml": `on: push\njobs:\n  a:\n    steps:\n      - run: npx vitest\n        env:\n          SHOP_SHUT: ${value}\n`,
    };
    const { root } = eslintProject(files, "livegate.configs.strict, livegate.configs.deployment");
    expect((await eslint(root, "--cache")).found.join()).toContain("livegate/no-drifted-env-key");
    const commands = [
      ...["text", "json", "sarif", "github"].map((format) => ["check", "--format", format]),
      ...["text", "json", "markdown"].map((format) => ["keys", "--format", format]),
      ["explain", "SHOP_TOKN"],
      ["parity"],
    ];
    for (const args of commands) {
      const { stdout, stderr } = await run(root, process.execPath, [BIN, ...args], {
        SHOP_TOKEN: value,
      });
      expect(stdout).toContain("SHOP_");
      expect(stdout + stderr).not.toContain(value);
    }
    const folder = path.dirname(cacheFileOf(root));
    const cache = fs
      .readdirSync(folder)
      .map((name) => fs.readFileSync(path.join(folder, name)))
      .join();
    expect(cache).toContain("SHOP_TOKN");
    expect(cache.match(new RegExp(`.{0,80}${value}`, "g"))).toBeNull();
  },
);

test.each([2, 0])("init shows no value of a script, with an indent of %i", async (indent) => {
  const manifest = { scripts: { start: "SHOP_PIN=opensesame node ." } };
  const { root } = createProject({ "package.json": JSON.stringify(manifest, undefined, indent) });
  const { stdout } = await run(root, process.execPath, [BIN, "init", "--dry-run"]);
  expect(stdout).toContain('"livegate check"');
  expect(stdout).not.toContain("opensesame");
});
