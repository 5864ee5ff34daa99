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
