import { describe, expect, test } from "vitest";
import { SERVICE, unsupplied } from "./support.js";

describe("documented, and never passed", () => {
  const compose = (more = "") =>
    `${SERVICE["compose.yaml"]}    environment: [SHOP_URL, "SHOP_NAME=\${SHOP_NAME}"]\n${more}`;
  const SHOP = {
    ...SERVICE,
    "compose.yaml": compose(),
    ".env.example": "SHOP_URL=\nSHOP_NAME=\n# SHOP_MOTTO=\n",
    "src/main.ts": 'export const load = () => import("./motto.js");',
    "src/motto.ts": "export const motto = process.env.SHOP_MOTTO;",
  };
  const FOUND = ["compose.yaml:2 documented SHOP_MOTTO"];
  const worker =
    "  worker:\n    build: .\n    command: node src/worker.ts\n    environment: [SHOP_MOTTO]\n";

  test("is found", () => expect(unsupplied(SHOP)).toEqual(FOUND));

  test("is found where the command cannot be followed", () => {
    const Dockerfile = 'FROM node:22\nCOPY src src\nCMD ["launcher"]\n';
    expect(unsupplied(SHOP, { Dockerfile })).toEqual(FOUND);
  });

  test("is found though another service gets it for other code", () => {
    const files = { "compose.yaml": compose(worker), "src/worker.ts": "process.env.SHOP_MOTTO;" };
    expect(unsupplied(SHOP, files)).toEqual(FOUND);
  });

  test("is not held against a service that only depends on the reader's package", () => {
    const service = (name: string) =>
      `  ${name}:\n    build: { context: ., dockerfile: ${name}/Dockerfile }\n    environment: [SHOP_URL, SHOP_NAME]\n`;
    const image = (name: string, command: string) =>
      `FROM node:22\nCOPY . /app\nWORKDIR /app/${name}\nCMD ${command}\n`;
    const files = {
      ".env.example": SHOP[".env.example"],
      "compose.yaml": `services:\n${service("api")}${service("web")}`,
      "package.json": '{ "workspaces": ["api", "web"] }',
      "api/package.json": '{ "name": "api" }',
      "api/Dockerfile": image("api", "node main.js"),
      "api/main.js": "use(process.env.SHOP_MOTTO);",
      "web/package.json": '{ "name": "web", "dependencies": { "api": "*" } }',
      "web/Dockerfile": image("web", "node build/index.js"),
    };
    expect(unsupplied(files)).toEqual(FOUND);
  });

  test("is found in the one package that pnpm deploy puts in an image", () => {
    const stage = (name: string) =>
      `FROM node:22 AS ${name}\nCOPY --from=build /out/${name} /app\nWORKDIR /app\nCMD ["npm", "start"]\n`;
    const service = (name: string) =>
      `  ${name}:\n    build: { context: ., target: ${name} }\n    environment: [SHOP_URL, SHOP_NAME]\n`;
    const manifest = (name: string) => JSON.stringify({ name, scripts: { start: "node main.js" } });
    const files = {
      ".env.example": SHOP[".env.example"],
      "compose.yaml": `services:\n${service("api")}${service("bot")}`,
      Dockerfile: `FROM node:22 AS build\nWORKDIR /src\nCOPY . .
RUN pnpm --filter=api --prod deploy ../out/api && pnpm deploy -F bot /out/bot\n${stage("api")}${stage("bot")}`,
      "api/package.json": manifest("api"),
      "api/main.js": "use(process.env.SHOP_MOTTO);",
      "bot/package.json": manifest("bot"),
      "bot/main.js": "",
    };
    expect(unsupplied(files)).toEqual(FOUND);
  });

  test.each([
    ["the service loads the file", { "compose.yaml": compose("    env_file: .env\n") }],
    [
      "Compose uses the key itself",
      { "compose.yaml": compose('    labels: ["a=${SHOP_MOTTO}"]\n') },
    ],
    [
      "an overlay passes it",
      { "compose.override.yaml": "services:\n  api:\n    environment: [SHOP_MOTTO]\n" },
    ],
    ["the example is for something else", { ".env.example": "SHOP_URL=\nA_B=\nSHOP_MOTTO=\n" }],
    ["only other code reads it", { "src/main.ts": "" }],
    [
      "the code may load the file",
      { "src/main.ts": 'import "dotenv/config"; import "./motto.js";' },
    ],
    [
      "the shared code gets it in another service",
      { "compose.yaml": compose(worker), "src/worker.ts": 'import "./motto.js";' },
    ],
  ])("is not where %s", (_, files) => expect(unsupplied(SHOP, files)).toEqual([]));
});

describe("stripped by Turborepo", () => {
  const workflow = (steps: string) =>
    `jobs:\n  ship:\n    runs-on: ubuntu-latest\n    env: { CDN_HOST: a }\n    steps:\n${steps}`;
  const BUILD = "      - run: npm run build\n";
  const SITE = {
    "package.json": '{ "workspaces": ["site"], "scripts": { "build": "turbo run build" } }',
    "turbo.json": '{\n"tasks": { "build": {} } }',
    "site/package.json": '{ "name": "site", "scripts": { "build": "vite build" } }',
    "site/vite.config.ts": "export default { base: process.env.CDN_HOST };",
    ".github/workflows/ci.yml": workflow(BUILD),
  };
  const FOUND = ["turbo.json:2 stripped CDN_HOST"];
  const inSource = { "site/vite.config.ts": "", "site/src/a.ts": "process.env.CDN_HOST;" };
  const uploading = {
    ".github/workflows/ci.yml": workflow(`${BUILD}      - run: upload "$CDN_HOST"\n`),
  };

  test("is found in a bundler's configuration, whatever else uses the key", () => {
    expect(unsupplied(SITE, uploading)).toEqual(FOUND);
  });

  test("is found in code that it may run, only if nothing else uses the key", () => {
    expect(unsupplied(SITE, inSource)).toEqual(FOUND);
    expect(unsupplied(SITE, inSource, uploading)).toEqual([]);
  });

  test.each([
    '{ "tasks": { "build": { "env": ["CDN_*"] } } }',
    '{ "globalPassThroughEnv": ["CDN_HOST"], "tasks": { "build": {} } }',
    '{ "envMode": "loose", "tasks": { "build": {} } }',
    '{ "pipeline": { "build": {} } }',
  ])("is not with %s", (turbo) => expect(unsupplied(SITE, { "turbo.json": turbo })).toEqual([]));

  test("is not in code that the task only compiles", () => {
    const nest = {
      "site/package.json": '{ "name": "site", "scripts": { "build": "nest build" } }',
    };
    expect(unsupplied(SITE, inSource, nest)).toEqual([]);
    const bundled = { "site/webpack.config.js": "process.env.CDN_HOST;" };
    expect(unsupplied(SITE, inSource, nest, bundled)).toEqual(FOUND);
  });

  test("is not where another package reads it", () => {
    const files = {
      "site/vite.config.ts": "",
      "api/package.json": "{}",
      "api/a.ts": "process.env.CDN_HOST;",
    };
    expect(unsupplied(SITE, files)).toEqual([]);
  });
});

describe("too late for the bundle", () => {
  const dockerfile = (before = "", after = "") =>
    `FROM node:22 AS build\nWORKDIR /src\nCOPY . .\n${before}\nRUN npm run build\nFROM nginx\nCOPY --from=build /src/dist /usr/share/nginx/html\n${after}\n`;
  const compose = (args = "{}", key = "VITE_SHOP_URL") =>
    `services:\n  web:\n    build: { context: ., args: ${args} }\n    environment: { ${key}: a }\n`;
  const WEB = {
    "package.json": '{ "scripts": { "build": "vite build" } }',
    "src/a.ts": "fetch(import.meta.env.VITE_SHOP_URL);",
    Dockerfile: dockerfile(),
    "compose.yaml": compose(),
  };
  const FOUND = ["compose.yaml:2 tooLate VITE_SHOP_URL"];
  const ARG = "ARG VITE_SHOP_URL\nENV VITE_SHOP_URL=$VITE_SHOP_URL";

  test.each([
    ["the build has nothing", {}],
    ["the argument is not passed", { Dockerfile: dockerfile(ARG) }],
    ["the argument is not declared", { "compose.yaml": compose("{ VITE_SHOP_URL: a }") }],
    [
      "only the last stage sets it",
      { Dockerfile: dockerfile("", "ENV VITE_SHOP_URL=a"), "compose.yaml": compose("{}", "TZ") },
    ],
  ])("is found where %s", (_, files) => expect(unsupplied(WEB, files)).toEqual(FOUND));

  test.each([
    [
      "the build gets it",
      { Dockerfile: dockerfile(ARG), "compose.yaml": compose("{ VITE_SHOP_URL: a }") },
    ],
    ["a committed env file has it", { ".env.production": "VITE_SHOP_URL=a\n" }],
    ["the operator's env file may be copied", { ".env.example": "VITE_SHOP_URL=\n" }],
    ["an earlier command writes it", { Dockerfile: dockerfile("RUN cp settings .env") }],
    [
      "the bundle is rewritten",
      {
        Dockerfile: dockerfile("", "COPY fill.sh /docker-entrypoint.d/"),
        "fill.sh": "sed -i s/a/b/ *.js",
      },
    ],
    [
      "the container builds it",
      { Dockerfile: "FROM node:22\nCOPY . .\nRUN npm run build\nCMD npx vite" },
    ],
    ["nothing reads it", { "src/a.ts": "" }],
  ])("is not where %s", (_, files) => expect(unsupplied(WEB, files)).toEqual([]));

  test("in a schema, is found only if Vite's own object fills that", () => {
    const parsing = (source: string) => ({
      "src/a.ts": `import { z } from "zod";
        const env = z.object({ VITE_SHOP_URL: z.string().optional() }).parse(${source});
        fetch(env.VITE_SHOP_URL);`,
    });
    expect(unsupplied(WEB, parsing("import.meta.env"))).toEqual(FOUND);
    expect(unsupplied(WEB, parsing("process.env"))).toEqual([]);
  });

  test("in Next.js, is found only for code that goes to the browser", () => {
    const next = (page: string) =>
      unsupplied(WEB, {
        "package.json": '{ "scripts": { "build": "next build" } }',
        "compose.yaml": compose("{}", "NEXT_PUBLIC_SHOP_URL"),
        "src/a.ts": "export const url = process.env.NEXT_PUBLIC_SHOP_URL;",
        "app/page.tsx": `${page} import { url } from "../src/a"; export default () => url;`,
      });
    expect(next('"use client";')).toEqual(["compose.yaml:2 tooLate NEXT_PUBLIC_SHOP_URL"]);
    expect(next("")).toEqual([]);
  });
});
