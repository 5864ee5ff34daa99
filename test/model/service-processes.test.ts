import { describe, expect, test } from "vitest";
import { processesGiven } from "#model/processes/processes";
import { composeProject, composeService, serviceProcesses } from "#model/processes/services";
import { withDescendants } from "#model/processes/tree";
import { registryOf } from "../support/registry.js";

function project(fixture: string) {
  const registry = registryOf(fixture.replaceAll("§", "$"));
  const all = serviceProcesses(registry);
  const named = (name: string) =>
    all.find((each) => each.name === name || each.name === `service ${name}`);
  return {
    registry,
    all,
    /** What a process and its children run. */
    code: (name: string) =>
      withDescendants([named(name)])
        .flatMap(({ code }) => code ?? [])
        .map((code) => code.file ?? `${code.kind} ${code.name ?? (code.folder || ".")}`)
        .join(", "),
    /** What the last program of a process finds under a key. */
    has: (name: string, key: string) =>
      describeSupplies(
        withDescendants([named(name)])
          .at(-1)
          .environment(key),
      ),
  };
}

const describeSupplies = (supplies) =>
  supplies
    .map(({ state, place, value, reason }) =>
      [state, place && `${place.file}:${place.line}`, value ?? reason].filter(Boolean).join(" "),
    )
    .join("; ");

const APP = `
  -- package.json --
  { "name": "kiln", "scripts": { "start": "node src/api.js" } }
  -- src/api.js --
  -- src/worker.js --
  -- bin/enter.sh --
  #!/bin/sh
  export FROM_SCRIPT=1
  exec "§@"
`;
const pod = (container: string) =>
  `{ apiVersion: v1, kind: Pod, metadata: { name: api }, spec: { containers: [{ name: api, ${container} }] } }`;

describe("the code of a service", () => {
  test.each([
    ['WORKDIR /app\nCOPY . .\nCMD ["node", "src/api.js"]', "", "src/api.js"],
    ["WORKDIR /app\nCOPY . .\nCMD npm \\\n# the usual\n start", "", "src/api.js"],
    ['COPY . .\nCMD ["node", "src/api.js"]', "command: node src/worker.js", "src/worker.js"],
    ['COPY . /app\nENTRYPOINT ["node"]', "command: [/app/src/worker.js]", "src/worker.js"],
    ["COPY . .\nENTRYPOINT node src/api.js", "command: [src/worker.js]", "src/api.js"],
    ["COPY . /app\nCMD node worker.js", "working_dir: /app/src", "src/worker.js"],
    ["WORKDIR §{APP}\nCOPY src/ §APP/\nCMD node api.js", "", "src/api.js"],
    ['WORKDIR /app\nCOPY ["src/worker.js", "main.js"]\nCMD ["main.js"]', "", "src/worker.js"],
    ["WORKDIR /app\nCOPY package*.json ./\nCOPY src lib\nCMD node lib/api.js", "", "src/api.js"],
    [
      'WORKDIR /build\nCOPY . .\nFROM node\nWORKDIR /app\nCOPY --from=0 /build/dist ./out\nCMD ["node", "out/worker.js"]',
      "",
      "src/worker.js",
    ],
    [
      'COPY bin/enter.sh /usr/local/bin/\nWORKDIR /app\nCOPY . .\nENTRYPOINT ["enter.sh"]\nCMD ["npm", "start"]',
      "",
      "bin/enter.sh, src/api.js",
    ],
    ["WORKDIR /app\nCMD node worker.js", 'volumes: ["./src:/app:ro"]', "src/worker.js"],
    [
      "WORKDIR /w\nCOPY . .\nFROM node\nCOPY --from=0 /w/out/full/ .\nCOPY --from=0 /w/.made .\nCMD npm start",
      "",
      "src/api.js",
    ],
    ["COPY --from=busybox /bin /src\nCMD node src/api.js", "", "unknown ."],
    ["COPY . .", "", "unknown ."],
  ])("%j with %j is %s", (steps, settings, expected) => {
    const { code } = project(`${APP}
  -- Dockerfile --
  FROM node
  ${steps.replaceAll("\n", "\n  ")}
  -- compose.yaml --
  services: { api: { build: ., ${settings} } }
`);
    expect(code("api")).toBe(expected);
  });

  test.each([
    ["image: postgres:17", "foreign postgres:17"],
    ["image: maker/server, volumes: [./bin:/hooks]", "foreign maker/server"],
    ["image: node, working_dir: /w, volumes: [.:/w], command: npm start", "src/api.js"],
    ["image: maker/cms, volumes: [./src:/plugins]", "unknown src"],
    ["image: ghcr.io/maker/kiln-docs", "unknown ."],
    ['image: "§{IMAGE}"', "unknown ."],
    ["image: ghcr.io/us/other", "unknown ."],
    ["image: ghcr.io/us/jobs:2", "jobs/run.js"],
    ['image: "§{REGISTRY}/jobs"', "jobs/run.js"],
    ["image: ghcr.io/maker/kiln-jobs", "jobs/other.js"],
    ["image: by-script", "jobs/other.js"],
  ])("%s is %s", (settings, expected) => {
    const { code } = project(`${APP}
  -- jobs/Dockerfile --
  FROM node AS other
  COPY . .
  CMD node other.js
  FROM other
  CMD node run.js
  -- jobs/run.js --
  -- jobs/other.js --
  -- bin/build.sh --
  docker build --target other -t "§NAME" jobs
  docker build --pull --target=other -t by-script -f jobs/Dockerfile jobs
  -- .github/workflows/publish.yml --
  jobs:
    image:
      steps:
        - { id: meta, uses: docker/metadata-action@v5, with: { images: ghcr.io/us/jobs } }
        - uses: docker/build-push-action@v6
          with: { context: jobs, tags: "§{{ steps.meta.outputs.tags }}" }
  -- compose.yaml --
  services: { api: { ${settings} } }
`);
    expect(code("api")).toBe(expected);
  });

  test("is unknown if a template's command cannot be read again", () => {
    const { code } = project(`${APP}
  -- Dockerfile --
  FROM node
  COPY . .
  -- build.sh --
  docker build -t shop .
  -- chart/templates/api.yaml --
  {{- if .Values.enabled }}
  kind: Pod
  metadata: { name: api }
  spec:
    containers:
      - name: api
        image: shop
        command: [sh, -c, "echo \\"up\\"; node src/api.js"]
  {{- end }}
`);
    expect(code("api")).toBe("unknown .");
  });

  test("is followed in Kubernetes, systemd, Fly, Render and a Dockerfile that nothing builds", () => {
    const { code, all } = project(`${APP}
  -- Dockerfile --
  FROM node
  WORKDIR /app
  COPY . .
  CMD npm start
  -- docker/tools.Dockerfile --
  FROM node
  COPY src/worker.js .
  CMD node worker.js
  -- build.sh --
  docker build -t shop .
  -- pod.yaml --
  ${pod("image: shop, command: [node], args: [src/worker.js]")}
  -- units/by-folder.service --
  [Service]
  WorkingDirectory=/srv/current
  ExecStart=/usr/bin/npm \\
    start
  -- units/by-path.service --
  [Service]
  ExecStart=-/usr/bin/node /opt/shop/src/worker.js
  -- fly.toml --
  app = "flown"
  [processes]
  jobs = "node \\"src/worker.js\\""
  -- render.yaml --
  services:
    - { name: native, runtime: node, rootDir: src, startCommand: node worker.js }
    - { name: boxed, runtime: docker }
`);
    const names = all.filter(({ kind }) => kind === "service").map(({ name }) => name);
    expect(Object.fromEntries(names.map((name) => [name, code(name)]))).toEqual({
      "service api": "src/worker.js",
      "service by-folder": "src/api.js",
      "service by-path": "src/worker.js",
      "service flown (jobs)": "src/worker.js",
      "service native": "src/worker.js",
      "service boxed": "src/api.js",
      "image of docker/tools.Dockerfile": "src/worker.js",
    });
  });
});

describe("the environment of a service", () => {
  const IMAGE = `${APP}
  -- Dockerfile --
  FROM node AS build
  COPY . .
  ARG PASSED
  ARG NOT_PASSED
  ENV IN_BUILD=1
  RUN node src/worker.js
  ENV TOO_LATE=1
  FROM node
  ENV IN_IMAGE="image" IN_FILE=image
  COPY . .
  CMD node src/api.js
  -- app.env --
  IN_FILE=file
  OWN=file
`;

  test("is its image's, then its env files', its own and its command's", () => {
    const { has, registry } = project(`${IMAGE}
  -- compose.yaml --
  services:
    api:
      build: { context: ., args: [PASSED=1] }
      env_file: app.env
      environment: [OWN=own, "COMPUTED=§{OTHER}"]
      command:
        - sh
        - -c
        - echo 'it''s up' && BY_COMMAND=command node src/api.js
`);
    const of = (name: string, ...keys: string[]) => keys.map((key) => has(name, key));
    expect(
      of("api", "IN_IMAGE", "IN_FILE", "OWN", "COMPUTED", "BY_COMMAND", "IN_BUILD", "PASSED"),
    ).toEqual([
      "set Dockerfile:9 image",
      "set app.env:1 file",
      "set compose.yaml:5 own",
      "set compose.yaml:5",
      "set compose.yaml:9 command",
      "unset",
      "unset",
    ]);
    expect(of("stage build of Dockerfile", "PASSED", "NOT_PASSED", "IN_BUILD", "TOO_LATE")).toEqual(
      ["set compose.yaml:3", "unset", "set Dockerfile:5 1", "unset"],
    );
    const site = registry.facts("compose.yaml").sites.find(({ key }) => key === "BY_COMMAND");
    expect(processesGiven(registry, { ...site, file: "compose.yaml" })).toMatchObject([
      { name: "src/api.js" },
    ]);
  });

  test.each([
    ["compose.yaml", "services: { api: { build: ., env_file: .env } }", "env file .env is not in"],
    ["compose.yaml", "services: { api: { build: ., models: [llm] } }", 'what "models" does'],
    ["compose.yaml", "services: { api: { image: elsewhere } }", "its image may set"],
    [
      "compose.yaml",
      "services: { api: { build: ., extends: { file: gone.yaml, service: a } } }",
      "defined elsewhere",
    ],
    [
      "pod.yaml",
      pod("image: a, envFrom: [{ secretRef: { name: keys } }]"),
      "Secret keys is not in",
    ],
    ["api.service", "[Service]\n  EnvironmentFile=-/etc/secrets", "env file /etc/secrets"],
    ["fly.toml", 'app = "api"', "Fly.io keeps"],
    ["render.yaml", "services: [{ name: api }]", "dashboard"],
  ])("is open in %s: %s", (file, text, reason) => {
    const { has } = project(`${IMAGE}\n  -- ${file} --\n  ${text}\n`);
    expect(has("api", "ANY_KEY")).toMatch(new RegExp(`^unknown ${file}:\\d .*${reason}`));
  });

  test.each([
    ["env:\n          {{- toYaml .Values.env | nindent 8 }}", true],
    [
      'env:\n          - name: A\n            value: {{ .Values.a }}\n          {{- include "more" . }}',
      true,
    ],
    ["env:\n          - name: {{ .Values.name }}", true],
    ["env:\n          - name: A\n            value: {{ .Values.a }}", false],
    ["resources:\n          {{- toYaml .Values.resources | nindent 8 }}", false],
    ["volumeMounts:\n          - name: {{ .Values.volume }}", false],
  ])("under Helm's %j is open: %s", (rest, isOpen) => {
    const { has } = project(`${IMAGE}
  -- build.sh --
  docker build -t shop .
  -- chart/templates/api.yaml --
  kind: Pod
  metadata: { name: api }
  spec:
    containers:
      - name: api
        image: shop:{{ .Values.tag }}
        ${rest}
`);
    expect(has("api", "ANY_KEY")).toMatch(isOpen ? /template action/ : /^unset$/);
  });

  test("may have what an overlay adds, and has it when Compose is given both files", () => {
    const { all, registry } = project(`${IMAGE}
  -- compose.yaml --
  services: { api: { build: ., ports: ["127.0.0.1:§{PORT:-8080}:80", 9000] } }
  -- compose.override.yaml --
  services: { api: { environment: [LOCAL=1], ports: [{ published: 9229, target: 9229 }] } }
  -- ci/compose.test.yaml --
  services: { api: { env_file: app.env } }
`);
    const base = all.find(({ place }) => place.file === "compose.yaml");
    expect(describeSupplies(base.environment("LOCAL"))).toMatch(
      /^unknown .*override.yaml may add it/,
    );
    const given = (from: string[] | string, key: string) =>
      describeSupplies(composeService(registry, from, "api").process.environment(key));
    expect([given("src", "LOCAL"), given("src", "OWN")]).toEqual([
      "set compose.override.yaml:1 1",
      "unset",
    ]);
    expect(given(["compose.yaml", "ci/compose.test.yaml"], "OWN")).toBe("set app.env:2 file");
    expect(composeProject(registry, "")).toMatchObject([{ ports: [8080, 9229] }]);
  });
});
