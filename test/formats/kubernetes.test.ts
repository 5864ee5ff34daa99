import { expect, test } from "vitest";
import { expectSites, text } from "./marked.js";

test("workloads, ConfigMaps and Secrets in several documents", () => {
  const { mentions, deployment } = expectSites(
    "k8s/all.yaml",
    "kubernetes",
    text`
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      spec: { env: [ this is never parsed
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: settings }
      data:
        «s:FROM_MAP»: HUNTER_2
        mode: HUNTER_2
        start.sh: |
          exec app "§IN_FILE"
      ---
      apiVersion: v1
      kind: Secret
      metadata: { name: keys }
      stringData: { «s:PICKED»: HUNTER_2, notes.txt: "a\nHUNTER_2" }
      ---
      apiVersion: batch/v1
      kind: CronJob
      metadata:
        name: report
      spec:
        jobTemplate:
          spec:
            template:
              spec:
                initContainers:
                  - { name: wait, image: busybox, env: [{ name: «s:FOR_INIT» }] }
                containers:
                  - name: main
                    args: ["--to", "§(IN_ARGS)"]
                    ports: [{ name: HTTP }]
                    envFrom: [{ configMapRef: { name: settings }, prefix: APP_ }]
                    env:
                      - { name: "«s:PLAIN»", value: HUNTER_2 }
                      - name: «s:RENAMED»
                        valueFrom: { secretKeyRef: { name: keys, key: PICKED } }
    `,
  );
  expect(mentions.sort()).toEqual(["IN_ARGS", "IN_FILE", "PICKED"]);
  expect(deployment.bundles.map(({ name }) => name)).toEqual(["ConfigMap/settings", "Secret/keys"]);
  expect(deployment.services).toMatchObject([
    {
      name: "report",
      line: 22,
      aliases: ["main"],
      receivers: [
        { references: [{ kind: "object", name: "ConfigMap/settings", prefix: "APP_" }] },
        { image: "busybox", init: true },
      ],
    },
  ]);
});

test("a manifest that another tool fills in", () => {
  expectSites(
    "deploy/pod.yaml",
    "kubernetes",
    text`
      apiVersion: v1
      kind: Pod
      metadata:
        name: @NAME@
      spec:
        containers:
        - env:
          - name: «s:FIXED»
            value: <%= value %>
          §{MORE_ENV}
          name: app
    `,
  );
});

test("Kustomize generators and inline patches", () => {
  const { deployment } = expectSites(
    "overlay/kustomization.yaml",
    "kubernetes",
    text`
      resources: [../base]
      configMapGenerator:
        - { name: settings, literals: [«s:LITERAL»=HUNTER_2], envs: [app.env] }
      patches:
        - path: more.yaml
        - target: { kind: Deployment, name: api }
          patch: |-
            - op: add
              path: /spec/template/spec/containers/0/env/-
              value: { name: «s:BY_OPERATION», value: HUNTER_2 }
        - patch: |-
            kind: Deployment
            metadata: { name: worker }
            spec: { template: { spec: { containers: [{ name: w, env: [{ name: «s:BY_MERGE» }] }] } } }
    `,
  );
  expect(deployment).toMatchObject({
    includes: ["../base"],
    patches: [
      { path: "more.yaml" },
      { target: { name: "api" }, inline: [{ receivers: [{ position: 0 }] }] },
      { inline: [{ name: "worker", line: 13 }] },
    ],
  });
});

test("a JSON patch in a file of its own", () => {
  expectSites(
    "overlay/more.yaml",
    "kubernetes",
    text`
      # Only here.
      - path: /spec/template/spec/containers/0/env/-
        op: add
        value: { name: «s:ADDED», value: HUNTER_2 }
      - { op: replace, path: /data/«s:IN_MAP», value: HUNTER_2 }
    `,
  );
});
