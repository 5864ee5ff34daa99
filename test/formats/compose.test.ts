import { expect, test } from "vitest";
import { imageName } from "#formats/deployment/image";
import { expectSites, formatOf, text } from "./marked.js";

test("maps, lists, anchors and interpolation", () => {
  const { mentions, sites, deployment } = expectSites(
    "deploy/stack.yml",
    "compose",
    text`
      x-env: &shared
        «s:SHARED»: HUNTER_2
        "«s:QUOTED»": §{QUOTED:-§{«r:FALLBACK»}}
      services:
        web:
          build: { context: .., args: { BUILD_ONLY: "§{«r:FOR_BUILD»}" } }
          environment:
            <<: *shared
            «s:RENAMED»: "\t§«r:FROM_HOST» §§HUNTER_2"
            «s:EMPTY»:
          command: sh -c 'echo §§IN_CONTAINER'
        db:
          image: postgres:§{«r:TAG»:-16}
          environment:
            - «s:LISTED»=HUNTER_2
            - «s:PASSED»
            - "«s:ALSO_PASSED»=§{ALSO_PASSED}"
        job: { image: "§{«r:IMAGE»}", environment: *shared }
      x-unused: { NO_SERVICE: HUNTER_2 }
    `,
  );
  expect(mentions).toEqual(["IN_CONTAINER"]);
  const groupOf = (key) => sites.find((site) => site.key === key).group;
  expect(groupOf("SHARED")).toBe(groupOf("EMPTY"));
  expect(groupOf("SHARED")).not.toBe(groupOf("LISTED"));
  expect(deployment.services).toMatchObject([
    {
      name: "web",
      line: 5,
      receivers: [{ build: { context: "..", args: [{ key: "BUILD_ONLY" }] } }],
    },
    { name: "db", line: 12, receivers: [{ image: "postgres" }] },
    { name: "job", receivers: [{ image: "*" }] },
  ]);
});

test("a template of a Compose file is read by its indentation", () => {
  expectSites(
    "docker-compose.yml.j2",
    "compose",
    text`
      services:
        web:
          image: {{ image }}
          environment:
      {% if debug %}
            «s:VERBOSE»: {{ level }}
      {% endif %}
            «s:ALWAYS»: HUNTER_2
    `,
  );
});

test.each([
  [".travis.yml", "services:\n  - docker\nenv:\n  image: a\n"],
  ["config/services.yaml", "parameters: {}\nservices:\n  mailer:\n    environment: a\n"],
  ["pnpm-lock.yaml", "lockfileVersion: 9\npackages:\n  env: {}\n"],
  ["api.yaml", "openapi: 3.0.0\nkind: x\napiVersion: 1\nenv: {}\n"],
])("%s is left alone", (file, content) => expect(formatOf(file, content)).toBeUndefined());

test.each([
  ["redis:7", "redis:7"],
  ["ghcr.io/a/b:v${TAG}", "ghcr.io/a/b"],
  ["host:5000/a:{{ .Values.tag }}", "host:5000/a"],
  ["host:${PORT}/a", "host:*/a"],
  ["ghcr.io/${OWNER}/b", "ghcr.io/*/b"],
  ["${IMAGE:-redis}", "*"],
  ["IMAGE_NAME", "*"],
])("the name of %s is %s", (reference, name) => expect(imageName(reference)).toBe(name));
