import { describe, expect, test } from "vitest";
import { SERVICE, unsupplied } from "./support.js";

const FOUND = ["compose.yaml:2 required VAULT_PIN"];
const THROW = 'if (!process.env.VAULT_PIN) throw new Error("no");';
const ZOD = 'import { z } from "zod"; const schema = z.object({ VAULT_PIN: z.string() });';
const NEST = 'import { ConfigModule, ConfigService } from "@nestjs/config";';
const REQUIRE_ENV = `function need(name) {
  const value = process.env[name];
  if (value === undefined) throw new Error(name);
  return value;
}`;
const t3 = (
  options: string,
) => `import { createEnv } from "@t3-oss/env-core"; import { z } from "zod";
  export const env = createEnv({ server: { VAULT_PIN: z.string() }, ${options} });`;
const validated = (options: string) => `${NEST}
  import { plainToInstance } from "class-transformer"; import { IsString, validateSync } from "class-validator";
  class Variables { @IsString() VAULT_PIN: string; }
  function validate(config) {
    const parsed = plainToInstance(Variables, config);
    if (validateSync(parsed, ${options}).length > 0) throw new Error("no");
    return parsed;
  }
  @Module({ imports: [ConfigModule.forRoot({ validate })] }) class App {}`;
const inMain = (code: string, more = {}) => unsupplied(SERVICE, { "src/main.ts": code }, more);

describe("code that cannot start without a key", () => {
  test.each([
    THROW,
    "const pin = process.env.VAULT_PIN?.trim(); if (!pin) process.exit(1);",
    'const { VAULT_PIN } = process.env; if (typeof VAULT_PIN !== "string") throw new Error();',
    'import assert from "node:assert"; assert(process.env.VAULT_PIN);',
    `async function main() { ${THROW} } main().catch(console.error);`,
    `(async () => { ${THROW} })();`,
    `try { ${THROW} } catch (error) { console.error(error); process.exit(1); }`,
    'for (const name of ["VAULT_PIN"]) if (!process.env[name]) throw new Error(name);',
    'const NAMES = ["VAULT_PIN"]; const missing = NAMES.filter((name) => !process.env[name]); if (missing.length > 0) throw new Error();',
    `${REQUIRE_ENV} export const pin = need("VAULT_PIN");`,
    `${REQUIRE_ENV} const number = (name) => Number(need(name)); number("VAULT_PIN");`,
    `${ZOD} schema.parse(process.env);`,
    `${ZOD} schema.parse({ VAULT_PIN: process.env.VAULT_PIN });`,
    `${ZOD} const result = schema.safeParse(process.env); if (!result.success) { process.exit(1); }`,
    'import * as v from "valibot"; v.parse(v.object({ VAULT_PIN: v.string() }), process.env);',
    'import { cleanEnv, str } from "envalid"; cleanEnv(process.env, { VAULT_PIN: str() });',
    'import Joi from "joi"; const { error } = Joi.object({ VAULT_PIN: Joi.string().required() }).unknown().validate(process.env); if (error) throw error;',
    t3("runtimeEnv: process.env, skipValidation: !!process.env.SKIP_CHECKS"),
    validated("{}"),
    `${NEST} @Injectable() class Vault { constructor(private config: ConfigService) { this.config.getOrThrow("VAULT_PIN"); } }`,
    `${NEST} Queue.forRootAsync({ useFactory: (config: ConfigService) => config.getOrThrow("VAULT_PIN") });`,
  ])("%s", (code) => expect(inMain(code)).toEqual(FOUND));

  test.each([
    'import { load } from "./env.js"; load();',
    'import { load } from "./env.js"; function start() { listen(load()); } start();',
    'const { load } = await import("./env.js"); load();',
  ])("through another file: %s", (code) => {
    const env = `${ZOD} let kept; export function load() { if (kept) return kept; return (kept = schema.parse(process.env)); }`;
    expect(inMain(code, { "src/env.ts": env })).toEqual(FOUND);
  });
});

describe("code that may start without it", () => {
  test.each([
    `export function handle() { ${THROW} }`,
    `if (process.argv[2]) { ${THROW} }`,
    `try { ${THROW} } catch {}`,
    `function main() { if (process.argv[2]) return; ${THROW} } main();`,
    `if (process.argv[2]) process.exit(0); ${THROW}`,
    "if (!process.env.VAULT_PIN) process.exit(0);",
    "let pin = process.env.VAULT_PIN; if (!pin) pin = read(); if (!pin) throw new Error();",
    'if (!process.env.VAULT_PIN && !process.env.VAULT_FILE) throw new Error("no");',
    `process.env.VAULT_PIN ??= "1"; ${THROW}`,
    `Object.assign(process.env, await secrets()); ${THROW}`,
    `for (const [name, value] of await secrets()) process.env[name] = value; ${THROW}`,
    `import "some-secrets/register"; ${THROW}`,
    'function need(name, usual) { const value = process.env[name]; if (!value) { if (usual) return usual; throw new Error(); } } need("VAULT_PIN", "1");',
    ZOD,
    `${ZOD} const result = schema.safeParse(process.env); if (!result.success) console.warn(result);`,
    `${ZOD} schema.parse({ ...defaults(), ...process.env });`,
    `${ZOD} schema.parse({ VAULT_PIN: process.env.VAULT_PIN ?? "1" });`,
    `${ZOD} schema.partial().parse(process.env);`,
    t3("runtimeEnv: process.env, skipValidation: true"),
    t3("runtimeEnv: process.env, skipValidation: !process.env.CHECKS"),
    validated("{ skipMissingProperties: true }"),
    `${NEST} @Injectable() class Vault { constructor(private config: ConfigService) {} open() { this.config.getOrThrow("VAULT_PIN"); } }`,
    `${NEST} ConfigModule.forRoot({ load: [() => ({ VAULT_PIN: "1" })] }); Queue.forRootAsync({ useFactory: (config: ConfigService) => config.getOrThrow("VAULT_PIN") });`,
  ])("%s", (code) => expect(inMain(code)).toEqual([]));

  test.each([
    'import { Pin } from "./env.js"; let pin: Pin;',
    'if (process.argv[2]) require("./env.js");',
    'export const later = () => import("./env.js");',
  ])("since it need not load the check: %s", (code) => {
    expect(inMain(code, { "src/env.ts": THROW })).toEqual([]);
  });

  test("since the check is turned off", () => {
    const compose = `${SERVICE["compose.yaml"]}    environment: { SKIP_CHECKS: "1" }\n`;
    const code = t3("runtimeEnv: process.env, skipValidation: !!process.env.SKIP_CHECKS");
    expect(inMain(code, { "compose.yaml": compose })).toEqual([]);
  });
});

describe("an env file that the code loads", () => {
  const code = `import "dotenv/config"; ${THROW}`;
  const ignored = { ".dockerignore": "node_modules\n.env\n" };
  const mounted = { "compose.yaml": `${SERVICE["compose.yaml"]}    volumes: [./.env:/app/.env]\n` };

  test("may be copied in, unless Docker ignores it", () => {
    expect(inMain(code)).toEqual([]);
    expect(inMain(code, ignored)).toEqual(FOUND);
  });

  test("may be mounted", () => expect(inMain(code, { ...ignored, ...mounted })).toEqual([]));

  test("gives only its own keys, if it is committed", () => {
    expect(inMain(code, { ".env": "VAULT_PIN=1\n" })).toEqual([]);
    expect(inMain(code, { ".env": "OTHER=1\n" })).toEqual(FOUND);
  });

  test("may be named by the command", () => {
    const command = "    command: node --env-file-if-exists=.env src/main.ts\n";
    const compose = { "compose.yaml": SERVICE["compose.yaml"] + command };
    expect(inMain(THROW, compose)).toEqual([]);
    expect(inMain(THROW, { ...compose, ...ignored })).toEqual(FOUND);
  });

  test("is expected by a framework only beside an example", () => {
    expect(inMain(validated("{}"), { ".env.example": "VAULT_PIN=\n" })).toEqual([]);
  });
});

describe("the processes", () => {
  const main = { "src/main.ts": THROW };
  const deployment = (rest: string) => `apiVersion: apps/v1
kind: Deployment
metadata: { name: vault }
spec:
  template:
    spec:
      containers:
        - name: vault
          image: ghcr.io/example/vault:1
${rest}`;
  const published = `
    -- .github/workflows/publish.yml --
    jobs:
      image:
        steps:
          - run: docker build -t ghcr.io/example/vault:latest .
    -- Dockerfile --
    ${SERVICE.Dockerfile}`;

  test("an entry script, a package script and a build folder lead to the source", () => {
    expect(
      unsupplied(
        SERVICE,
        main,
        `
        -- package.json --
        { "scripts": { "start": "node dist/main.js" } }
        -- start.sh --
        exec npm start
        -- Dockerfile --
        FROM node:22 AS build
        WORKDIR /src
        COPY . .
        RUN npx tsc
        FROM node:22
        WORKDIR /app
        COPY --from=build --chown=node /src/dist dist
        COPY package.json start.sh ./
        ENTRYPOINT ["sh", "start.sh"]
      `,
      ),
    ).toEqual(FOUND);
  });

  test.each([
    'if [ "$ROLE" = vault ]; then node src/main.ts; fi',
    "export VAULT_PIN=$(cat /run/secrets/pin); node src/main.ts",
    ". /etc/vault/settings; node src/main.ts",
  ])("an entry script proves nothing with %s", (script) => {
    const Dockerfile = 'FROM node:22\nCOPY . .\nCMD ["sh", "start.sh"]\n';
    expect(unsupplied(SERVICE, main, { Dockerfile, "start.sh": script })).toEqual([]);
  });

  test("a Kubernetes container, unless a Secret from elsewhere may hold the key", () => {
    const secret = "          envFrom: [{ secretRef: { name: outside } }]\n";
    expect(unsupplied(main, published, { "k8s/a.yaml": deployment("") })).toEqual([
      "k8s/a.yaml:8 required VAULT_PIN",
    ]);
    expect(unsupplied(main, published, { "k8s/a.yaml": deployment(secret) })).toEqual([]);
  });

  test("a chart's container, unless the chart leaves a list to the operator", () => {
    const image = '"{{ .Values.image.repository }}:{{ .Values.image.tag }}"';
    const chart = (env: string) => ({
      "chart/Chart.yaml": "apiVersion: v2\nname: vault\nversion: 1.0.0\n",
      "chart/values.yaml": 'image:\n  repository: ghcr.io/example/vault\n  tag: "1"\n',
      "chart/templates/a.yaml": deployment(`          env:\n            ${env}\n`).replace(
        /ghcr.*/,
        image,
      ),
    });
    expect(unsupplied(main, published, chart("- name: LOG_LEVEL"))).toEqual([
      "chart/templates/a.yaml:8 required VAULT_PIN",
    ]);
    expect(unsupplied(main, published, chart("{{- toYaml .Values.env | nindent 12 }}"))).toEqual(
      [],
    );
  });

  test("a systemd unit", () => {
    const unit = "[Service]\nWorkingDirectory=/opt/vault\nExecStart=/usr/bin/node src/main.ts\n";
    expect(unsupplied(main, { "vault.service": unit })).toEqual([
      "vault.service:1 required VAULT_PIN",
    ]);
    expect(
      unsupplied(main, { "vault.service": `${unit}EnvironmentFile=/etc/vault.env\n` }),
    ).toEqual([]);
  });

  test("a stage of a build, but not the image that anyone may run", () => {
    const Dockerfile = (run: string) => `FROM node:22\nCOPY . .\n${run}\nCMD node src/main.ts\n`;
    expect(unsupplied(main, { Dockerfile: Dockerfile("RUN node src/main.ts") })).toEqual([
      "Dockerfile:1 required VAULT_PIN",
    ]);
    for (const run of [
      "",
      "ARG VAULT_PIN\nRUN node src/main.ts",
      "RUN --mount=type=secret,id=pin,env=VAULT_PIN node src/main.ts",
      "RUN --mount=type=secret,id=VAULT_PIN,env node src/main.ts",
    ])
      expect(unsupplied(main, { Dockerfile: Dockerfile(run) }), run).toEqual([]);
  });

  test("a CI step, when only another step has the key", () => {
    const workflow = `
      -- .github/workflows/ci.yml --
      jobs:
        seal:
          runs-on: ubuntu-latest
          steps:
            - run: node src/main.ts
              env: { VAULT_PIN: "1" }
            - run: node src/main.ts
    `;
    expect(unsupplied(main, workflow)).toEqual([".github/workflows/ci.yml:7 required VAULT_PIN"]);
  });

  test("Next.js's standalone server runs the root layout", () => {
    expect(
      unsupplied(
        SERVICE,
        { "web/env.ts": THROW },
        `
        -- web/package.json --
        { "name": "web" }
        -- web/app/layout.tsx --
        import "../env";
        -- Dockerfile --
        FROM node:22 AS build
        WORKDIR /src
        COPY . .
        FROM node:22
        WORKDIR /app
        COPY --from=build /src/web/.next/standalone ./
        CMD ["node", "web/server.js"]
      `,
      ),
    ).toEqual(FOUND);
  });

  test("keys.external excuses a key", () => {
    const config = '{ "keys": { "external": { "VAULT_*": "an agent injects it" } } }';
    expect(inMain(THROW, { "livegate.config.jsonc": config })).toEqual([]);
  });
});

test("an image that has only the first word of the project's name is not the project's", () => {
  const files = (image: string) => ({
    ...SERVICE,
    "package.json": '{ "name": "forge-mirror" }',
    "src/main.ts": 'if (!process.env.MIRROR_URL) throw new Error("no URL");',
    "compose.yaml": `services:\n  other:\n    image: ${image}\n  own:\n    build: .\n    image: acme/forge-mirror\n    environment: [MIRROR_URL]\n`,
    ".github/workflows/ship.yml":
      "jobs:\n  ship:\n    steps:\n      - run: docker build -t ghcr.io/${{ github.repository }} .\n",
  });
  expect(unsupplied(files("acme/forge-mirror"))).toEqual(["compose.yaml:2 required MIRROR_URL"]);
  expect(unsupplied(files("forge/forge"))).toEqual([]);
});
