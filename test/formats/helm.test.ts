import fc from "fast-check";
import { expect, test } from "vitest";
import { findActions } from "#formats/helm/actions";
import { maskActions } from "#formats/yaml/outline";
import { expectSites, factsOf, text } from "./marked.js";

test("a template, unrendered", () => {
  const { deployment, mentions } = expectSites(
    "chart/templates/app.yaml",
    "helm",
    text`
      {{- /* A comment with }} and
             env: [{ name: IN_COMMENT }] */ -}}
      {{- §web := .Values.web -}}
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: {{ include "shop.fullname" . }}-web
        labels: {{- include "shop.labels" . | nindent 4 }}
          tier: front
      spec:
        template:
          spec:
            containers:
              - name: app
                image: "{{ .Values.image }}"
                args:
                  - |
                    env:
                      - name: IN_TEXT
                env:
                  {{- if .Values.a }}
                  - name: «s:ONE_BRANCH» # note
                    value: {{ printf "%s: }}" .Values.a | quote }}
                  {{- else }}
                  - value: HUNTER_2
                    name: "«s:OTHER_BRANCH»"
                  {{- end }}
                  {{ if .Values.b }}- name: «s:ON_ONE_LINE»{{ end }}
                  - { name: «s:FLOW», value: "{{ .Values.config.PICKED_KEY }}" }
                  - name: PART_{{ .Values.c }}
                  {{- range §key, §value := §web.env }}
                  - name: {{ §key }}
                  {{- end }}
      {{ include "shop.env" .Values.web | indent 12 }}
                  {{- with .Values.extraEnv }}
                  {{- toYaml . | nindent 12 }}
                  {{- end }}
              - name: proxy
                image: envoyproxy/envoy:{{ .Values.tag }}
                env: {{- toYaml (index .Values "side-car" "env") | nindent 12 }}
                  - name: «s:AFTER_ACTION»
    `,
  );
  expect(mentions.sort()).toEqual(["IN_TEXT", "PICKED_KEY"]);
  const [{ name, receivers }] = deployment.services;
  expect(name).toBe("web");
  expect(receivers).toMatchObject([
    { image: "*", blind: { reason: expect.stringContaining("template action") } },
    { image: "envoyproxy/envoy" },
  ]);
  expect(receivers[0].references).toEqual(
    expect.arrayContaining([
      { kind: "values", path: "web.env" },
      { kind: "values", path: "extraEnv" },
      { kind: "template", name: "shop.env", context: "web" },
    ]),
  );
  expect(receivers[1].references).toContainEqual({ kind: "values", path: "side-car.env" });
  expect(receivers[1].references).not.toContainEqual({ kind: "values", path: "extraEnv" });
});

test("a chart's test is no service", () => {
  const { deployment } = expectSites(
    "chart/templates/tests/probe.yaml",
    "helm",
    text`
      kind: Pod
      metadata:
        name: {{ .Release.Name }}-probe
        annotations: { "helm.sh/hook": test }
      spec:
        containers: [{ image: curl, env: [{ name: «s:TARGET_URL» }] }]
    `,
  );
  expect(deployment.services).toBeUndefined();
  expect(deployment.receivers).toMatchObject([{ image: "curl" }]);
});

test.each([
  ['{{ include "shop.worker.fullname" . }}', "worker"],
  ["{{ .Values.worker.name }}", "worker"],
  ['{{ include "shop.fullname" . }}', ""],
])("a workload named %s is %j", (written, name) => {
  const { deployment } = factsOf("templates/a.yaml", `kind: Pod\nmetadata:\n  name: ${written}\n`);
  expect(deployment.services).toMatchObject([{ name }]);
});

test("named templates", () => {
  const { deployment } = expectSites(
    "chart/templates/_helpers.tpl",
    "helm",
    text`
      {{- define "shop.labels" -}}
      app: shop
      {{- end }}
      {{- define "shop.env" -}}
      {{- if .debug }}
      - name: «s:IN_LIST»
        value: HUNTER_2
      {{- end }}
      - name: «s:PORT»
        value: "80"
      {{- end -}}
      {{ define "shop.data" }}
        «s:IN_MAP»: {{ "HUNTER_2" | b64enc }}
      {{ end }}
    `,
  );
  expect(deployment.bundles.map(({ name, supplies }) => [name, supplies.length])).toEqual([
    ["template/shop.env", 2],
    ["template/shop.data", 1],
  ]);
});

test("values", () => {
  const { deployment, mentions } = expectSites(
    "chart/values-prod.yaml",
    "helm",
    text`
      password: HUNTER_2
      protocols: { TCP: 1 }
      env: { «s:PORT»: 80, «s:IN_MAP»: HUNTER_2 }
      web:
        image: { repository: nginx }
        extraEnv:
          - { name: «s:IN_LIST», value: HUNTER_2 }
        settings: { «s:LOOKS_LIKE_ONE»: 1, other: 2 }
        args: ["--x=§(IN_ARGS)"]
    `,
  );
  expect(mentions).toEqual(["IN_ARGS"]);
  expect(deployment.bundles.map(({ name, image }) => [name, image])).toEqual([
    ["values/env", undefined],
    ["values/web.extraEnv", "nginx"],
    ["values/web.settings", "nginx"],
  ]);
});

const action = fc
  .constantFrom(
    'if eq .a "}}"',
    "end",
    "/* }} \n- name: NO_KEY */",
    "toYaml .Values.a\n| nindent 2",
    "`\n}}`",
    '$a := "\\"}}: #"',
  )
  .chain((code) => fc.constantFrom(`{{${code}}}`, `{{- ${code} -}}`));

test("masking hides every action and moves nothing else", () => {
  const plain = fc.string({ unit: fc.constantFrom("a", "}", '"', "\n", "🙂", " ") });
  const holds = fc.property(fc.array(fc.tuple(plain, action)), (parts) => {
    const content = parts.flat().join("");
    const hidden = parts.map(([before, code]) => before + "~".repeat(code.length)).join("");
    expect(maskActions(content, findActions(content)).replace(/[\uE000\uE001]/g, "~")).toBe(hidden);
  });
  fc.assert(holds, { seed: 3, numRuns: 500 });
});

test("actions between lines, at any indent, change no key", () => {
  const lines = [
    "kind: Pod",
    "metadata:",
    "  name: {{ .Release.Name }}",
    "spec:",
    "  containers:",
    "  - env:",
    "    - name: A_B",
    "      value: x",
    "    - name: C_D",
  ];
  const extra = fc.option(
    fc.tuple(fc.nat(10), action).map(([indent, code]) => `${" ".repeat(indent)}${code}\n`),
    { nil: "" },
  );
  const holds = fc.property(fc.tuple(...lines.map(() => extra)), (extras) => {
    const content = lines.map((line, index) => `${extras[index]}${line}\n`).join("");
    const { sites } = factsOf("templates/pod.yaml", content);
    expect(sites.map(({ start }) => start)).toEqual([
      content.indexOf("A_B"),
      content.indexOf("C_D"),
    ]);
  });
  fc.assert(holds, { seed: 4, numRuns: 300 });
});
