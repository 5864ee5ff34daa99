import { expect, test } from "vitest";
import { keysInManifests, setUp } from "./compare.js";

const PROJECT = `
  -- base/kustomization.yaml --
  resources: [api.yaml]
  configMapGenerator: [{ name: env, literals: [IN_BASE=1] }]
  secretGenerator: [{ name: env, envs: [secret.env] }]
  -- base/secret.env --
  IN_SECRET=1
  -- base/api.yaml --
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: api }
  spec:
    template:
      spec:
        containers:
          - name: app
            env: [{ name: DIRECT, value: "1" }, { name: DELETED, value: "1" }]
            envFrom: [{ configMapRef: { name: env } }, { secretRef: { name: env } }]
  -- prod/kustomization.yaml --
  resources: [../base]
  configMapGenerator: [{ name: env, behavior: merge, literals: [MERGED=1] }]
  patches:
    - path: more.yaml
    - target: { kind: Deployment }
      patch: |-
        - op: add
          path: /spec/template/spec/containers/0/env/-
          value: { name: BY_OPERATION, value: "1" }
  -- prod/more.yaml --
  apiVersion: apps/v1
  kind: Deployment
  metadata: { name: api }
  spec: { template: { spec: { containers: [{ name: app, env: [{ name: BY_MERGE, value: "1" }, { name: DELETED, §patch: delete }] }] } } }
`;

test.each(["base", "prod"])("kustomize build agrees on %s", (folder) => {
  const { run, ours } = setUp(PROJECT);
  const theirs = keysInManifests(run("kustomize", "build", folder));
  expect(theirs.api).toContain("IN_SECRET");
  expect(ours([`${folder}/kustomization.yaml`])).toEqual(theirs);
});

const deployment = (name: string, containers: string) =>
  `{ apiVersion: apps/v1, kind: Deployment, metadata: { name: ${name} }, spec: { template: { spec: { containers: [${containers}] } } } }`;
const json = (operations: string, target = "kind: Deployment, name: api") =>
  `{ target: { ${target} }, patch: '[${operations.replaceAll("@", "/spec/template/spec/containers")}]' }`;
const merge = (containers: string) => `{ patch: '${deployment("api", containers)}' }`;
const patches = (...list: string[]) => `patches: [${list.join(", ")}]`;
const REMOVE_FIRST = json('{ "op": "remove", "path": "@/0/env/0" }');

test.each([
  patches(REMOVE_FIRST),
  patches(REMOVE_FIRST, REMOVE_FIRST),
  patches(json('{ "op": "remove", "path": "@/1/env/0" }')),
  patches(json('{ "op": "remove", "path": "@/0/env" }')),
  patches(json('{ "op": "remove", "path": "@/1" }')),
  patches(json('{ "op": "remove", "path": "@/0/envFrom/0" }')),
  patches(json('{ "op": "replace", "path": "@/0/env/1", "value": { "name": "NEW" } }')),
  patches(json('{ "op": "replace", "path": "@/0/env/1/name", "value": "NEW" }')),
  patches(json('{ "op": "replace", "path": "@/0/env/1/value", "value": "2" }'), REMOVE_FIRST),
  patches(json('{ "op": "replace", "path": "@/0/env", "value": [{ "name": "NEW" }] }')),
  patches(
    json(
      '{ "op": "add", "path": "@/0/env/0", "value": { "name": "NEW" } }, { "op": "remove", "path": "@/0/env/1" }',
    ),
  ),
  patches(
    json('{ "op": "add", "path": "@/-", "value": { "name": "c", "env": [{ "name": "NEW" }] } }'),
  ),
  patches(json('{ "op": "remove", "path": "@/0/env/0" }', "kind: Deployment")),
  patches(json('{ "op": "remove", "path": "@/0/env/0" }', "kind: Deployment, name: 'wor.*'")),
  patches(json('{ "op": "remove", "path": "/data/IN_MAP" }', "kind: ConfigMap, name: env")),
  patches(merge("{ name: app, env: [{ name: NEW }, { name: NEXT }] }"), REMOVE_FIRST),
  patches(merge("{ name: app, env: [{ name: THIRD, value: x }] }"), REMOVE_FIRST),
  patches(merge("{ name: side, env: [{ name: NEW }, { name: NEXT }] }"), REMOVE_FIRST),
  patches(merge("{ name: app, env: null }")),
  patches(merge("{ name: app, env: [{ name: NEW }, { §patch: replace }] }")),
  patches(merge("{ name: app, envFrom: [{ configMapRef: { name: more } }] }")),
  patches(merge("{ name: side, §patch: delete }")),
  patches(
    "{ patch: '{ apiVersion: v1, kind: ConfigMap, metadata: { name: env }, data: { IN_MAP: null } }' }",
  ),
  patches("{ path: less.yaml, target: { kind: Deployment, name: api } }"),
  "patchesJson6902: [{ path: less.json, target: { version: v1, kind: Deployment, name: api } }]",
  "components: [../lean]",
  "configMapGenerator: [{ name: env, behavior: replace, literals: [NEW=1] }]",
])("kustomize build agrees on %s", (change) => {
  const { run, ours } = setUp(`
    -- base/kustomization.yaml --
    resources: [all.yaml]
    configMapGenerator:
      - { name: env, literals: [IN_MAP=1, ALSO_IN_MAP=1] }
      - { name: more, literals: [IN_MORE=1] }
    -- base/all.yaml --
    ${deployment(
      "api",
      "{ name: app, env: [{ name: FIRST }, { name: SECOND, value: x }, { name: THIRD }], envFrom: [{ configMapRef: { name: env } }] }, { name: side, env: [{ name: OF_SIDE }] }",
    )}
    ---
    ${deployment("worker", "{ name: app, env: [{ name: ONE }, { name: TWO }] }")}
    -- lean/kustomization.yaml --
    kind: Component
    apiVersion: kustomize.config.k8s.io/v1alpha1
    ${patches(REMOVE_FIRST)}
    -- prod/kustomization.yaml --
    resources: [../base]
    ${change}
    -- prod/less.yaml --
    # Not in production.
    - op: remove
      path: /spec/template/spec/containers/0/env/2
    -- prod/less.json --
    [
      {
        "op": "remove",
        "path": "/spec/template/spec/containers/0/env/1"
      }
    ]
  `);
  const theirs = keysInManifests(run("kustomize", "build", "prod"));
  expect(theirs).not.toEqual(keysInManifests(run("kustomize", "build", "base")));
  expect(ours(["prod/kustomization.yaml"])).toEqual(theirs);
});
