import { expect, test } from "vitest";
import { keysInManifests, setUp } from "./compare.js";

const CHART = `
  -- chart/Chart.yaml --
  { apiVersion: v2, name: shop, version: 1.0.0 }
  -- chart/values.yaml --
  debug: true
  global: { env: { GLOBAL_ONE: "1" } }
  api:
    env: { FROM_MAP: "1", PORT: "80" }
    extraEnv: [{ name: FROM_LIST, value: "1" }]
  config: { BY_CONFIG_MAP: "1" }
  unused: { NEVER_USED: "1" }
  worker:
    extraEnv: [{ name: FOR_WORKER, value: "1" }]
    envFrom: [{ secretRef: { name: keys }, prefix: APP_ }]
  mail: { env: [{ name: FROM_PARENT, value: "1" }] }
  -- prod.values.yaml --
  api: { env: { ONLY_IN_PROD: "1" } }
  -- chart/templates/_helpers.tpl --
  {{- define "shop.name" -}}{{ .Release.Name }}{{- end }}
  {{/* Shared by both workloads. */}}
  {{- define "shop.env" -}}
  - name: FROM_TEMPLATE
    value: {{ "}}" | quote }}
  {{- with .extraEnv }}
  {{ toYaml . }}
  {{- end }}
  {{- end }}
  -- chart/templates/config.yaml --
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: {{ include "shop.name" . }}-env
  data:
    FIXED_IN_MAP: "1"
    {{- range §key, §value := .Values.config }}
    {{ §key }}: {{ §value | quote }}
    {{- end }}
  ---
  { apiVersion: v1, kind: Secret, metadata: { name: keys }, stringData: { TOKEN: x } }
  -- chart/templates/workloads.yaml --
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: {{ include "shop.name" . }}-api
  spec:
    template:
      spec:
        containers:
          - name: app
            envFrom:
              - configMapRef:
                  name: {{ template "shop.name" § }}-env
            env:
              {{- if .Values.debug }}
              - name: "CONDITIONAL"
                value: "1"
              {{- end }}
              {{- range §name, §value := merge .Values.api.env .Values.global.env }}
              - name: {{ §name }}
                value: {{ §value | quote }}
              {{- end }}
              {{- include "shop.env" .Values.api | nindent 12 }}
  ---
  {{- §worker := .Values.worker }}
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: {{ printf "%s-worker" .Release.Name }}
  spec:
    template:
      spec:
        containers:
          - name: app
            env: {{- include "shop.env" §worker | nindent 12 }}
            {{- with §worker.envFrom }}
            envFrom: {{ toJson . }}
            {{- end }}
  -- chart/charts/mail/Chart.yaml --
  { apiVersion: v2, name: mail, version: 1.0.0 }
  -- chart/charts/mail/templates/deployment.yaml --
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: {{ .Release.Name }}-mail
  spec:
    template:
      spec:
        containers:
          - env:
  {{ toYaml .Values.env | indent 12 }}
`;
const TEMPLATES = [
  "chart/templates/config.yaml",
  "chart/templates/workloads.yaml",
  "chart/charts/mail/templates/deployment.yaml",
];

test.each([[[]], [["prod.values.yaml"]]])("helm template agrees, with the values %j", (values) => {
  const { run, ours } = setUp(CHART);
  const rendered = run(
    "helm",
    "template",
    "demo",
    "chart",
    ...values.flatMap((file) => ["-f", file]),
  );
  const theirs = keysInManifests(rendered.replaceAll("demo-", ""));
  expect(Object.keys(theirs)).toHaveLength(3);
  expect(ours([...TEMPLATES, ...values])).toEqual(theirs);
});
