import { describe, expect, test } from "vitest";
import { reachOf } from "#model/keys/reach";
import { servicesIn, suppliesOf } from "#model/services/services";
import { registryOf } from "../support/registry.js";

const imageOf = ({ code }) => (code?.kind === "foreign" ? code.name : code ? "ours" : []);

function project(fixture: string) {
  const registry = registryOf(fixture.replaceAll("§", "$"));
  const places = registry
    .filesMarked("format")
    .flatMap((file) => registry.facts(file).sites.map((site) => ({ ...site, file })));
  return {
    registry,
    keys: (files: string[], service?: string) =>
      [...new Set(suppliesOf(registry, files, service).map(({ key }) => key))].sort().join(" "),
    names: (files: string[]) => servicesIn(registry, files).map(({ name }) => name),
    /** Who gets a key: images, or "ours". */
    images: (key: string) =>
      places
        .filter((place) => place.key === key)
        .flatMap((place) => [...new Set(reachOf(registry, place).processes().flatMap(imageOf))]),
  };
}

const workload = (name: string, containers: string) =>
  `{ apiVersion: apps/v1, kind: Deployment, metadata: { name: ${name} }, spec: { template: { spec: { ${containers} } } } }`;
const backends = (...files: string[]) =>
  JSON.stringify({
    parity: {
      all: {
        payload: ["src"],
        backends: Object.fromEntries(files.map((file) => [file, { files: [file] }])),
      },
    },
  });

describe("Compose", () => {
  test("env files of any name, extends and include are followed, cycles too", () => {
    const { keys, names } = project(`
      -- compose.yaml --
      include: [more/compose.yaml]
      services:
        api:
          extends: { file: base/common.yml, service: node }
          env_file: [{ path: ./settings.vars }, missing.env]
          environment: [OWN]
        loop: { extends: loop, environment: [LOOPED] }
      -- settings.vars --
      ODD_NAME=1
      # COMMENTED=1
      -- base/common.yml --
      services:
        node:
          env_file: node.env
        unused:
          environment: [UNUSED]
      -- base/node.env --
      BESIDE_BASE=1
      -- more/compose.yaml --
      include: [../compose.yaml]
      services: { mail: { environment: [INCLUDED] } }
    `);
    expect(keys(["compose.yaml"], "api")).toBe("BESIDE_BASE ODD_NAME OWN");
    expect(keys(["compose.yaml"])).toBe("BESIDE_BASE INCLUDED LOOPED ODD_NAME OWN");
    expect(keys(["compose.yaml"], "absent")).toBe("");
    expect(names(["compose.yaml"])).toEqual(["api", "loop", "mail"]);
  });

  test("an overlay adds, resets, and has its base's image", () => {
    const { keys, images } = project(`
      -- compose.yaml --
      services:
        api: { image: shop/api, environment: { KEPT: 1, DROPPED: 1 } }
        db: { image: "postgres:16", environment: [REPLACED] }
        job: { image: "shop/api:latest", environment: [FOR_JOB] }
      -- compose.dev.yaml --
      services:
        api: { build: ., image: shop/api, environment: { DROPPED: !reset null, ADDED: 1 } }
        db: { environment: !override [FOR_DB] }
    `);
    expect(keys(["compose.dev.yaml", "compose.yaml"])).toBe("ADDED FOR_DB FOR_JOB KEPT");
    expect(keys(["compose.yaml"], "api")).toBe("DROPPED KEPT");
    expect(["FOR_DB", "KEPT", "FOR_JOB"].flatMap(images)).toEqual(["postgres:16", "ours", "ours"]);
  });

  test("a named service gets its Dockerfile's keys, but not another's nor an unreferenced file's", () => {
    const { keys, registry } = project(`
      -- compose.yaml --
      services: { api: { build: api }, web: { build: web } }
      -- api/Dockerfile --
      FROM node
      ENV FOR_API=1
      -- web/Dockerfile --
      FROM node
      ENV FOR_WEB=1
      -- .env --
      FOR_INTERPOLATION=1
    `);
    expect(keys([...registry.files], "api")).toBe("FOR_API");
  });
});

describe("a Dockerfile", () => {
  const STAGES = `
    -- Dockerfile --
    ARG FLAVOUR=slim
    FROM node AS base-slim
    ENV IN_BASE=1
    FROM base-§{FLAVOUR} AS Tools
    ARG ONLY_ARG=1
    ENV IN_TOOLS=1
    CMD BY_TOOLS=1 node tools.js
    FROM tools AS debug
    ENTRYPOINT ["env", "BY_ENTRY=1", "node", "--inspect"]
    FROM base-slim
    RUN ON_RUN=1 npm run build && export EXPORTED=1
    RUN echo "WRITTEN=1" >> .env
    COPY --from=tools /app /app
    ONBUILD ENV FOR_CHILDREN=1
    CMD ["sh", "-c", "BY_CMD=1 node ."]
  `;

  test.each([
    ["build: .", "BY_CMD IN_BASE WRITTEN"],
    ["build: { target: tools }", "BY_TOOLS IN_BASE IN_TOOLS"],
    ["build: { target: debug }", "BY_ENTRY IN_BASE IN_TOOLS"],
    ["build: ., command: node worker.js", "IN_BASE WRITTEN"],
    ["build: ., entrypoint: [node, worker.js]", "IN_BASE WRITTEN"],
    [`build: ., command: "sh -c 'OWN=§§(cat /run/own) node .'"`, "IN_BASE OWN WRITTEN"],
    ["build: ., command: [sh, -ec, export OWN=§§OTHER; node .]", "IN_BASE OWN WRITTEN"],
    ["build: ., command: [env, A=1, OWN=1, node, NOT_A_KEY=1]", "A IN_BASE OWN WRITTEN"],
    ["image: elsewhere", "BY_CMD IN_BASE WRITTEN"],
  ])("under %s gives %s", (settings, expected) => {
    const { keys } = project(`${STAGES}
    -- compose.yaml --
    services: { api: { ${settings} } }
    `);
    expect(keys(["compose.yaml", "Dockerfile"], "api")).toBe(expected);
    expect(keys(["compose.yaml", "Dockerfile"])).toBe(expected);
  });
});

describe("Kubernetes", () => {
  test("envFrom is followed with its prefix; sidecars and init containers are not the service", () => {
    const { keys, images } = project(`
      -- k8s/api.yaml --
      ${workload(
        "api",
        `initContainers: [{ name: wait, env: [{ name: FOR_INIT }] }], containers: [
          { name: api, envFrom: [{ secretRef: { name: keys }, prefix: APP_ }] },
          { name: proxy, image: envoy, envFrom: [{ configMapRef: { name: keys } }] }]`,
      )}
      -- k8s/keys.yaml --
      { apiVersion: v1, kind: Secret, metadata: { name: keys }, data: { TOKEN: eA== } }
      ---
      { apiVersion: v1, kind: ConfigMap, metadata: { name: keys }, data: { FOR_PROXY: x } }
    `);
    expect(keys(["k8s/api.yaml"], "api")).toBe("APP_TOKEN");
    expect(keys(["k8s/api.yaml"], "proxy")).toBe("FOR_PROXY");
    expect(images("FOR_PROXY")).toEqual(["envoy"]);
  });

  test("each Kustomize overlay has its base, its own generators and its patches", () => {
    const { keys, names, images } = project(`
      -- livegate.config.json --
      ${backends("prod", "staging")}
      -- base/kustomization.yaml --
      resources: [api.yaml]
      -- base/api.yaml --
      ${workload("api", "containers: [{ name: app, image: app, env: [{ name: IN_BASE }], envFrom: [{ configMapRef: { name: env } }] }]")}
      -- prod/kustomization.yaml --
      resources: [../base]
      images: [{ name: app, newName: registry.example/shop }]
      configMapGenerator: [{ name: env, literals: [LITERAL=1], envs: [prod.env] }]
      patches: [{ path: add.yaml, target: { name: api } }]
      -- prod/prod.env --
      FROM_FILE=1
      -- prod/add.yaml --
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value: { name: PATCHED }
      -- staging/kustomization.yaml --
      resources: [../base]
      patches: [{ path: less.yaml }]
      -- staging/less.yaml --
      ${workload("api", "containers: [{ name: app, env: [{ name: IN_BASE, $patch: delete }, { name: INSTEAD }] }]")}
    `);
    expect(keys(["prod/kustomization.yaml"], "api")).toBe("FROM_FILE IN_BASE LITERAL PATCHED");
    expect(keys(["staging/kustomization.yaml"], "api")).toBe("INSTEAD");
    expect(keys(["staging/kustomization.yaml"])).toBe("INSTEAD");
    expect(names(["prod/kustomization.yaml"])).toEqual(["api"]);
    expect(images("IN_BASE")).toEqual(["ours"]);
  });
});

test("a ConfigMap that a patch takes from its only user supplies nothing", () => {
  const { keys, registry } = project(`
    -- kustomization.yaml --
    resources: [api.yaml]
    configMapGenerator: [{ name: env, literals: [TAKEN=1] }, { name: spare, literals: [SPARE=1] }]
    patches:
      - target: { name: api }
        patch: "[{ op: remove, path: /spec/template/spec/containers/0/envFrom }]"
    -- api.yaml --
    ${workload("api", "containers: [{ name: app, envFrom: [{ configMapRef: { name: env } }] }]")}
  `);
  expect(keys([...registry.files])).toBe("SPARE");
});

test("Helm values and named templates reach the workloads that use them", () => {
  const { keys, names, images, registry } = project(`
    -- chart/Chart.yaml --
    name: shop
    dependencies: [{ name: postgresql, alias: db, repository: "oci://charts.example" }]
    -- chart/values.yaml --
    env: { FROM_MAP: 1 }
    jobs: { mail: { extraEnv: [{ name: BY_CONTEXT, value: 1 }] } }
    config: { BY_CONFIG_MAP: 1 }
    db: { extraEnvVars: [{ name: FOR_SUBCHART, value: 1 }] }
    -- chart/values-prod.yaml --
    env: { ONLY_IN_PROD: 1 }
    -- chart/templates/_env.tpl --
    {{- define "shop.env" }}
    - name: FROM_TEMPLATE
      value: x
    {{ toYaml .extraEnv }}
    {{ include "shop.env" . }}
    {{- end }}
    -- chart/templates/config.yaml --
    kind: ConfigMap
    metadata:
      name: {{ include "shop.name" . }}-env
    data: {{ toYaml .Values.config | nindent 2 }}
    -- chart/templates/deployment.yaml --
    kind: Pod
    metadata:
      name: {{ include "shop.name" . }}
    spec:
      containers:
        - envFrom:
            - configMapRef:
                name: {{ .Release.Name }}-env
          env:
            {{- range §name, §value := .Values.env }}
            - name: {{ §name }}
            {{- end }}
    ---
    {{- range §job := .Values.jobs }}
    kind: Pod
    metadata:
      name: {{ §.Release.Name }}-worker
    spec:
      containers:
        - env: {{ include "shop.env" §job | nindent 8 }}
    {{- end }}
  `);
  const templates = registry.files.filter((file) => file.includes("templates"));
  expect(names(templates)).toEqual(["shop", "worker"]);
  expect(keys(templates, "shop")).toBe("BY_CONFIG_MAP FROM_MAP");
  expect(keys(["chart/values-prod.yaml"], "shop")).toBe("BY_CONFIG_MAP FROM_MAP ONLY_IN_PROD");
  expect(keys(templates, "worker")).toBe("BY_CONTEXT FROM_TEMPLATE");
  expect(["FROM_MAP", "FOR_SUBCHART"].flatMap(images)).toEqual(["ours", "postgresql"]);
});

describe("systemd", () => {
  test("drop-ins apply in order, and may reset or unset", () => {
    const { keys, registry } = project(`
      -- web@.service --
      [Service]
      Environment=DISCARDED=1
      EnvironmentFile=/etc/shop/%i.env
      -- web@.service.d/10-reset.conf --
      [Service]
      Environment=
      Environment=AFTER_RESET=1
      UnsetEnvironment=UNSET
      -- web@a.service.d/20-more.conf --
      [Service]
      Environment=OF_INSTANCE=1
      -- service.d/30-all.conf --
      [Service]
      Environment=FOR_ALL=1
      -- etc/shop/a.env --
      FROM_FILE=1
      UNSET=1
      -- other.env --
      UNRELATED=1
    `);
    expect(keys(["web@.service"], "web")).toBe("AFTER_RESET FOR_ALL FROM_FILE OF_INSTANCE");
    expect(keys(registry.files.filter((file) => file.includes("service")))).toBe(
      "AFTER_RESET FOR_ALL FROM_FILE OF_INSTANCE",
    );
    expect(servicesIn(registry, registry.files).map(({ name }) => name)).toEqual(["web"]);
  });

  test("a shared unit never borrows another backend's env file or drop-in", () => {
    const { keys } = project(`
      -- livegate.config.json --
      ${backends("cloud", "metal")}
      -- units/web.service --
      [Service]
      EnvironmentFile=/etc/web.env
      EnvironmentFile=/etc/common
      -- conf/common --
      FOR_BOTH=1
      -- cloud/web.env --
      IN_FILE=1
      -- cloud/web.service.d/env.conf --
      [Service]
      Environment=IN_DROP_IN=1
      -- metal/README.md --
      Nothing yet.
    `);
    expect(
      keys(["units/web.service", "cloud/web.env", "cloud/web.service.d/env.conf"], "web"),
    ).toBe("FOR_BOTH IN_DROP_IN IN_FILE");
    expect(keys(["units/web.service", "metal/README.md"], "web")).toBe("FOR_BOTH");
  });
});

test("CI services, actions and docker run are receivers too", () => {
  const { images } = project(`
    -- .github/workflows/ci.yml --
    jobs:
      test:
        env: { FOR_JOB: 1 }
        services: { db: { image: mysql, env: { FOR_SERVICE: 1 } } }
        steps:
          - { uses: maker/tool@v2, env: { FOR_ACTION: 1 } }
          - run: docker build -t shop . && docker run -e FOR_OURS shop && docker run --env-file cache.env redis
    -- cache.env --
    FOR_CACHE=1
  `);
  expect(["FOR_JOB", "FOR_SERVICE", "FOR_ACTION", "FOR_OURS", "FOR_CACHE"].map(images)).toEqual([
    ["maker/tool"],
    ["mysql"],
    ["maker/tool"],
    ["ours"],
    ["redis"],
  ]);
});
