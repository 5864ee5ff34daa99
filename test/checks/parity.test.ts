import { describe, expect, test } from "vitest";
import { findParityGaps } from "#checks/parity/gaps";
import { findUnboundPlaceholders } from "#checks/parity/placeholders";
import { parityProblems } from "#checks/parity/problems";
import { proposeParityGroups } from "#checks/parity/propose";
import { findingsOf, registryOf } from "../support/registry.js";

const CONFIG = "livegate.config.jsonc";
const BACKENDS = { gas: { files: ["gas"] }, wood: { files: ["wood"] } };
const unit = (...keys: string[]) =>
  `[Service]\n${keys.map((key) => `Environment=${key}=1\n`).join("")}`;
const reads = (...keys: string[]) => keys.map((key) => `use(process.env.${key});\n`).join("");

/** Two backends that agree on KILN_HEAT, while only gas supplies KILN_VALVE. */
const project = (group: object, files: object = {}) => ({
  [CONFIG]: JSON.stringify({
    parity: { kiln: { payload: ["src"], backends: BACKENDS, ...group } },
  }),
  "src/kiln.js": reads("KILN_HEAT"),
  "gas/fire.service": unit("KILN_HEAT", "KILN_VALVE"),
  "wood/fire.service": unit("KILN_HEAT"),
  ...files,
});
const gaps = (group: object, files?: object) =>
  findingsOf(findParityGaps, project(group, files)).map(
    ({ file, line, text }) => `${file}:${line} ${text}`,
  );
const VALVE = { "src/valve.js": reads("KILN_VALVE") };

describe("a key", () => {
  test("is reported once, at its first read outside tests", () => {
    const files = {
      "src/a.test.js": reads("KILN_VALVE"),
      "src/b.js": reads("KILN_NONE", "KILN_VALVE", "KILN_VALVE"),
    };
    expect(gaps({}, { ...files, ...VALVE })).toEqual(["src/b.js:2 KILN_VALVE"]);
  });

  test.each([
    ["src/run.sh", '#!/bin/sh\nexport KILN_VALVE="${KILN_VALVE:-shut}"\n'],
    ["src/run.sh", '#!/bin/sh\n: "${KILN_VALVE:=shut}"\n'],
    ["src/run.py", 'import os\nos.getenv("KILN_VALVE")\n'],
    ["src/run.py", 'import os\nos.environ.setdefault("KILN_VALVE", "shut")\n'],
    ["src/run.js", '\nprocess.env.KILN_VALVE ??= "shut";\n'],
    ["src/run.js", 'const NAME = "KILN_VALVE";\nprocess.env[NAME] ||= "shut";\n'],
    ["src/main.go", '// KILN_VALVE opens it\nvar valve = os.Getenv("KILN_VALVE")\n'],
    ["src/keys.js", 'const NAME = "KILN_VALVE";\nuse(process.env[NAME]);\n'],
  ])("is read by %s: %j", (file, text) => {
    expect(gaps({}, { [file]: text })).toEqual([expect.stringContaining(`${file}:2 `)]);
  });

  test.each([
    [
      "the payload does not read it",
      {},
      { "tools/a.js": reads("KILN_VALVE"), "src/README.md": '"KILN_VALVE"' },
    ],
    ["the payload leaves that file out", { payload: ["src", "!src/valve.js"] }, VALVE],
    ["a script sets it outright", {}, { "src/a.sh": 'export KILN_VALVE=1\necho "$KILN_VALVE"' }],
    ["code sets it outright", {}, { "src/a.js": 'process.env.KILN_VALVE = "1";' }],
    ["only a test defaults it", {}, { "src/a.test.js": 'process.env.KILN_VALVE ??= "1";' }],
    ["match leaves it out", { match: ["*_HEAT"] }, VALVE],
    ["a shared file supplies it", { shared: ["all.env"] }, { ...VALVE, "all.env": "KILN_VALVE=1" }],
    ["a launcher sets it", {}, { ...VALVE, "wood/start.js": 'process.env.KILN_VALVE = "1";' }],
    [
      "only one backend's own script reads it",
      { payload: ["**"] },
      { "gas/up.sh": 'echo "$KILN_VALVE"' },
    ],
    ["it is by design", { keys: { byDesign: { KILN_VALVE: "r" } } }, VALVE],
    ["it is internal", { keys: { internal: { KILN_VALVE: "r" } } }, VALVE],
    ["a pattern covers it", { keys: { knownGaps: { "KILN_V*": "r" } } }, VALVE],
  ])("is no gap if %s", (_, group, files) => {
    expect(gaps(group, files)).toEqual([]);
  });

  test("is not supplied by a commented example, or excused by a service's entry", () => {
    const group = { services: { byDesign: { KILN_VALVE: "r" } } };
    expect(gaps(group, { ...VALVE, "wood/.env.example": "# KILN_VALVE=1\n" })).toHaveLength(1);
  });

  test("names every backend on each side, and how to declare it", () => {
    const backends = { ...BACKENDS, coal: { files: ["wood"] }, oil: { files: ["gas"] } };
    expect(findingsOf(findParityGaps, project({ backends }, VALVE))).toMatchObject([
      {
        key: "KILN_VALVE",
        data: {
          having: "gas (gas/fire.service:3) and oil (gas/fire.service:3)",
          lacking: "wood and coal",
        },
        declaration: { name: "KILN_VALVE", knownGaps: ["parity", "kiln", "keys", "knownGaps"] },
      },
    ]);
  });

  test("counts only if it reaches the named service", () => {
    const files = { ...VALVE, "wood/sweep.service": unit("KILN_VALVE") };
    const backends = { ...BACKENDS, wood: { files: ["wood"], service: "fire" } };
    expect(gaps({ services: false, backends }, files)).toEqual(["src/valve.js:1 KILN_VALVE"]);
  });

  test("in a shared file reaches the named service, unless it is another service's", () => {
    const group = {
      shared: ["all"],
      backends: { ...BACKENDS, wood: { files: ["wood"], service: "fire" } },
    };
    expect(gaps(group, { ...VALVE, "all/a.env": "KILN_VALVE=1" })).toEqual([]);
    expect(gaps(group, { ...VALVE, "all/sweep.service": unit("KILN_VALVE") })).toHaveLength(1);
  });

  test("is excused in one group only", () => {
    const group = { payload: ["src"], backends: BACKENDS };
    const parity = { a: { ...group, keys: { byDesign: { KILN_VALVE: "r" } } }, b: group };
    const found = findingsOf(
      findParityGaps,
      project({}, { ...VALVE, [CONFIG]: JSON.stringify({ parity }) }),
    );
    expect(found).toMatchObject([{ data: { tables: "parity.b.keys" } }]);
  });
});

describe("a key of an image whose Dockerfile no backend lists", () => {
  const compose = (settings: string) =>
    `services: { fire: { environment: [KILN_HEAT], ${settings} } }`;
  const files = (gas: string, wood: string) => ({
    ...VALVE,
    Dockerfile: "FROM node AS plain\nFROM plain\nENV KILN_VALVE=1\n",
    "gas/fire.service": "",
    "wood/fire.service": "",
    "gas/compose.yaml": compose(gas),
    "wood/compose.yaml": compose(wood),
  });

  test.each([
    ["build: ..", "build: { context: .., target: plain }", 1],
    ["build: ..", "image: unseen", 0],
    ["build: ..", "image: unseen, command: env KILN_VALVE=1 node .", 0],
  ])("under %s and %s makes %d gaps", (gas, wood, count) => {
    expect(gaps({}, files(gas, wood))).toHaveLength(count);
  });
});

describe("a service", () => {
  const SWEEP = { "wood/sweep.service": `# Nightly\n${unit()}`, "wood/sweep.socket": "[Socket]\n" };

  test("that one backend lacks is reported at its definition", () => {
    expect(findingsOf(findParityGaps, project({}, SWEEP))).toMatchObject([
      {
        file: "wood/sweep.service",
        line: 1,
        messageId: "service",
        data: { name: "sweep", lacking: "gas" },
      },
    ]);
  });

  test.each([
    { services: false },
    { services: { byDesign: { sweep: "r" } } },
    { services: { knownGaps: { "sweep.service": "r" } } },
    { shared: ["wood/sweep.*"] },
  ])("is no gap under %j", (group) => {
    expect(gaps(group, SWEEP)).toEqual([]);
  });
});

describe("text", () => {
  const NOTES = {
    "gas/notes.md": "apt-get @A@",
    "wood/notes.md": "@B@\nrun apt-get (now)",
    "all.txt": "apt-get (now) @C@",
    "src/a.txt": "@D@",
  };

  test("is forbidden only in that backend's files and the shared ones", () => {
    const backends = {
      ...BACKENDS,
      wood: { files: ["wood", "*.jsonc"], mustNotContain: ["apt-get (now)"] },
    };
    expect(gaps({ backends, shared: ["all.txt"] }, NOTES)).toEqual([
      "all.txt:1 apt-get (now)",
      "wood/notes.md:2 apt-get (now)",
    ]);
  });

  test("holds a placeholder once, however many backends ship it", () => {
    const found = findingsOf(
      findUnboundPlaceholders,
      project({ placeholders: "@[A-Z]@", shared: ["all.txt"] }, NOTES),
    );
    expect(found.map(({ text, data }) => `${text} ${data.backends}`)).toEqual([
      "@C@ gas and wood",
      "@A@ gas",
      "@B@ wood",
    ]);
  });

  test("that a wide pattern matches is not shown past an equals sign", () => {
    const found = findingsOf(
      findUnboundPlaceholders,
      project({ placeholders: "TODO.*" }, { "gas/a.env": "TODO_KEY=s3cret" }),
    );
    expect(found).toMatchObject([{ data: { placeholder: "TODO_KEY…" } }]);
  });
});

describe("what cannot be compared", () => {
  const withWood = (wood: object) => ({ backends: { ...BACKENDS, wood } });

  test.each([
    [
      { payload: ["lib"] },
      {},
      '"payload"',
      "The payload of parity group kiln matches no file: lib.",
    ],
    [{ match: ["OVEN_*"] }, {}, '"payload"', "reads no key that matches OVEN_*."],
    [{ services: false }, { "src/kiln.js": "" }, '"payload"', "nothing to compare"],
    [
      {},
      { "src/bad.js": "process.env.KILN_VALVE(" },
      '"payload"',
      "holds src/bad.js, which could not be read",
    ],
    [
      withWood({ files: ["oak"] }),
      VALVE,
      '"wood"',
      "Backend wood of parity group kiln matches no file: oak.",
    ],
    [
      withWood({ files: ["wood"], service: "fier" }),
      VALVE,
      '"wood"',
      'has no service "fier". Did you mean "fire"?',
    ],
    [
      {},
      { ...VALVE, "wood/compose.yaml": "services:\n  a: [\n" },
      '"wood"',
      "holds wood/compose.yaml",
    ],
    [
      withWood({ files: ["main.nix"] }),
      { "main.nix": 'KILN_HEAT = "1";' },
      '"wood"',
      "cannot read, such as main.nix",
    ],
  ])("%j %j is named, and makes no false gap", (group, files, setting, reason) => {
    expect(parityProblems(registryOf(project(group, files)))).toEqual([
      { file: CONFIG, reason: expect.stringContaining(reason) },
    ]);
    const found = findingsOf(findParityGaps, project(group, { "eslint.config.js": "", ...files }));
    expect(found.map(({ messageId }) => messageId)).toEqual(["unchecked", "unchecked"]);
    expect(found.find(({ file }) => file === CONFIG).text).toBe(setting);
    expect(found.filter(({ file }) => file.endsWith(".js"))).toHaveLength(1);
  });

  test("does not stop the other backends from being compared", () => {
    const found = findingsOf(
      findParityGaps,
      project({ backends: { ...BACKENDS, oil: { files: ["oil"] } } }, VALVE),
    );
    expect(found).toMatchObject([
      { file: CONFIG, messageId: "unchecked" },
      { file: "src/kiln.js", messageId: "unchecked" },
      { key: "KILN_VALVE", data: { lacking: "wood" } },
    ]);
  });
});

describe("proposed groups", () => {
  const proposed = (files: object) => Object.fromEntries(proposeParityGroups(registryOf(files)));
  const APPS = {
    "apps/api/package.json": "{}",
    "apps/api/src/a.js": reads("API_DB", "API_MAIL", "PORT"),
    "apps/web/package.json": "{}",
    "apps/web/a.js": reads("WEB_CDN", "WEB_TITLE", "PORT"),
    "cloud/api.service": unit("API_DB", "API_MAIL"),
    "cloud/web.service": unit("WEB_CDN", "WEB_TITLE"),
  };

  test("pair each package with the deployments that supply its keys", () => {
    expect(proposed({ ...APPS, "onsite/shop.service": unit("API_DB", "PORT") })).toEqual({
      api: {
        payload: ["apps/api/src/**"],
        backends: {
          cloud: { files: ["cloud/**"], service: "api" },
          onsite: { files: ["onsite/**"] },
        },
        services: false,
      },
    });
  });

  test("go by a service's command where that is known, and never by someone else's image", () => {
    const files = {
      "onsite/shop.service": "[Service]\nExecStart=/usr/bin/node /srv/shop/apps/web/a.js",
      "compose.yaml": "services: { db: { image: maker/db, environment: [API_DB, API_MAIL] } }",
    };
    expect(Object.keys(proposed({ ...APPS, ...files }))).toEqual(["web"]);
  });

  test("need more than one common key, and leave examples out", () => {
    expect(
      proposed({
        ...APPS,
        "onsite/db.service": unit("PORT"),
        "examples/api.service": unit("API_DB", "API_MAIL"),
      }),
    ).toEqual({});
  });
});
