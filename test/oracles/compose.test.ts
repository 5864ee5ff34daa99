import { expect, test } from "vitest";
import { passOnInCompose } from "#fixes/supply/compose";
import { applyEdits } from "#support/edits";
import { setUp, sorted } from "./compare.js";

const PROJECT = `
  -- compose.yaml --
  include: [mail/compose.yaml]
  x-a: &a { MERGED_A: 1, BOTH: a }
  x-b: &b { MERGED_B: 1, BOTH: b }
  x-service: &service
    image: shop
    env_file: common.env
  services:
    api:
      <<: *service
      environment:
        <<: [*a, *b]
        "QUOTED": §{QUOTED:-x}
        DROPPED: 1
        dotted.name: 1
    worker:
      extends: { file: base/common.yml, service: node }
      env_file: [{ path: missing.env, required: false }, settings.vars]
      environment:
        - LISTED=a=b
        - FROM_HOST
      command: [
      "under-indented", # as Compose allows
      ]
    twin:
      extends: api
      environment: [OF_TWIN=1]
  -- compose.prod.yaml --
  services:
    api:
      environment: { DROPPED: !reset null, ADDED: 1 }
    worker:
      environment: !override [INSTEAD=1]
  -- common.env --
  export EXPORTED=1
  # COMMENTED=1
  MULTI="one
  NOT_A_KEY=two"
  SINGLE='a # b' # note
  SPACED = 1
  COLON: 1
  -- settings.vars --
  ODD_NAME=1
  -- base/common.yml --
  services:
    node:
      image: node
      env_file: node.env
      environment: [EXTENDED=1]
  -- base/node.env --
  BESIDE_BASE=1
  -- mail/compose.yaml --
  services:
    mail: { image: mail, env_file: mail.env }
  -- mail/mail.env --
  INCLUDED=1
`;

test.each([[["compose.yaml"]], [["compose.yaml", "compose.prod.yaml"]]])(
  "docker-compose config agrees on %j",
  (files) => {
    const { run, ours } = setUp(PROJECT);
    const options = files.flatMap((file) => ["-f", file]);
    const { services } = JSON.parse(
      run("docker-compose", "-p", "shop", ...options, "config", "--format", "json"),
    );
    const theirs = Object.entries(services).map(([name, { environment }]) => [
      name,
      sorted(Object.keys(environment)),
    ]);
    expect(theirs).toHaveLength(4);
    expect(ours(files)).toEqual(Object.fromEntries(theirs));
  },
);

test.each([
  ["env_file: [late.env, ./vars/late.env]", "BESIDE_BASE IN_VARS"],
  ["image: other, env_file: vars/late.env", "IN_VARS"],
  ["extends: { file: common.yaml, service: node }", "BESIDE_COMMON"],
])("docker-compose finds an overlay's paths from its base: %s", (settings, keys) => {
  const { run, ours } = setUp(`
    -- compose.yaml --
    services: { api: { image: shop } }
    -- envs/compose.prod.yaml --
    services: { api: { ${settings} } }
    -- late.env --
    BESIDE_BASE=1
    -- envs/late.env --
    BESIDE_OVERLAY=1
    -- vars/late.env --
    IN_VARS=1
    -- common.yaml --
    services:
      node:
        env_file: node.env
    -- node.env --
    BESIDE_COMMON=1
  `);
  const files = ["compose.yaml", "envs/compose.prod.yaml"];
  const options = files.flatMap((file) => ["-f", file]);
  const { api } = JSON.parse(
    run("docker-compose", "-p", "shop", ...options, "config", "--format", "json"),
  ).services;
  expect(sorted(Object.keys(api.environment)).join(" ")).toBe(keys);
  expect(ours(files)).toEqual({ api: keys.split(" ") });
});

test("a key that a suggestion passes on arrives from .env, and stays unset without it", () => {
  const before =
    "services:\n  a:\n    image: shop\n  b:\n    image: shop\n    environment:\n      - TZ=UTC\n";
  const after = ["b:", "a:"].reduce(
    (text, name) => applyEdits(text, passOnInCompose(text, text.indexOf(name), ["SET", "UNSET"])),
    before,
  );
  const { run } = setUp(`-- compose.yaml --\n${after}-- .env --\nSET=1\n`);
  const { services } = JSON.parse(run("docker-compose", "config", "--format", "json"));
  for (const { environment } of Object.values(services))
    expect([environment.SET, environment.UNSET ?? null]).toEqual(["1", null]);
});
