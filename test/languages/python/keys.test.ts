import { describe, expect, test } from "vitest";
import { parsePython } from "#languages/python/tree";
import { keysOf } from "#model/keys/keys";
import { driftIn } from "../../checks/drift/support.js";
import { unsupplied } from "../../checks/supply/support.js";
import { BIN, run } from "../../support/cli.js";
import { createProject } from "../../support/project.js";
import { registryOf } from "../../support/registry.js";

function rolesOf(code, more = {}, key = "SHOP_URL") {
  const registry = registryOf({ "app/__init__.py": "", "app/main.py": code, ...more });
  const places = keysOf(registry)
    .placesOf(key)
    .filter(({ file }) => file === "app/main.py");
  return places.map(({ role }) => role).join(" ");
}
const settings = (body) =>
  `from pydantic import BaseModel, Field\nfrom pydantic_settings import BaseSettings\n${body}\n`;
const KEYS = {
  "app/keys.py": 'import enum\nURL_ENV = "SHOP_URL"\nclass Names(enum.Enum):\n  URL = "SHOP_URL"\n',
};

test.each([
  ['import os\nos.environ["SHOP_URL"]'],
  ['import os as system\nsystem.getenv(key="SHOP_URL")'],
  ['from os import environ as env\n"SHOP_URL" in env'],
  ['import os\nx = "é€😀"; os.environ.get("SHOP_URL")'],
  ["import os\nfrom .keys import URL_ENV as U\nos.getenv(U)", KEYS],
  ["import os\nfrom app import keys\nos.getenv(keys.Names.URL.value)", KEYS],
  [
    'from app.env import need\nneed("SHOP_URL")',
    { "app/env.py": "import os\ndef need(name):\n  return os.environ[name]\n" },
  ],
  ['import environ\nenv = environ.Env()\nenv.str("SHOP_URL")'],
  ['from decouple import config\nconfig("SHOP_URL", default="")'],
  [settings('class S(BaseSettings, env_prefix="shop_"):\n  url: str')],
  [settings('class S(BaseSettings):\n  where: str = Field(alias="SHOP_URL")')],
  [
    settings(
      'class Shop(BaseModel):\n  url: str\nclass S(BaseSettings):\n  model_config = {"env_nested_delimiter": "_"}\n  shop: Shop',
    ),
  ],
])("reads the key: %s", (code, more) => expect(rolesOf(code, more)).toBe("read"));

test.each([
  'import os\nos.environ["SHOP_URL"] = "1"',
  'def test_a(monkeypatch):\n  monkeypatch.setenv("SHOP_URL", "1")',
  'import os\nfrom unittest.mock import patch\npatch.dict(os.environ, {"SHOP_URL": "1"})',
  'import os, subprocess\nsubprocess.run(["x"], env={**os.environ, "SHOP_URL": "1"})',
])("sets the key: %s", (code) => expect(rolesOf(code)).toBe("set"));

test.each([
  'import os\n# os.getenv("SHOP_URL")',
  `import os\n"""os.getenv('SHOP_URL')"""`,
  'import os\ndef f(os):\n  os.getenv("SHOP_URL")',
])("does neither: %s", (code) => expect(rolesOf(code)).toBe(""));

test.each([
  ["CRLF", 'import os\r\nif True:\r\n\tos.getenv("SHOP_URL")\r\n'],
  ["a byte-order mark", '\ufeffimport os\nos.getenv("SHOP_URL")'],
  ["an async set", 'import os\nasync def f():\n  {os.getenv("SHOP_URL") async for a in b}'],
  ["a comma after type parameters", 'import os\nclass A[\n  T: B[C],\n]:\n  os.getenv("SHOP_URL")'],
  [
    "a field over two lines",
    'import os\nf"""{a\n  if b else c}{\n  d\n  }"""\nos.getenv("SHOP_URL")',
  ],
  ["a form feed", 'import os\n\f\nos.getenv("SHOP_URL")'],
  ["bare exception types", 'import os\ntry:\n  os.getenv("SHOP_URL")\nexcept A, B:\n  pass'],
  [
    "Latin-1",
    Buffer.from('# coding: latin-1\nimport os\nx = "é"; os.getenv("SHOP_URL")', "latin1"),
  ],
])("a file with %s is read", (_, code) => expect(rolesOf(code)).toBe("read"));

test("a syntax error is told by its line, without the source", () => {
  expect(parsePython("a.py", 'x = 1\ny = ("s3cret" =').problem).toBe("syntax error at line 2");
});

describe("a service", () => {
  const service = (command, environment, code) => ({
    Dockerfile: `FROM python:3.13\nWORKDIR /app\nCOPY . .\nCMD ${command}\n`,
    "compose.yaml": `services:\n  api:\n    build: .\n    environment: { ${environment} }\n`,
    "pyproject.toml": '[project]\nname = "shop"\n[project.scripts]\nserve = "shop.main:run"\n',
    "shop/__init__.py": "",
    "shop/main.py": code,
  });
  const NEEDS = 'import os\nURL = os.environ["SHOP_URL"]\n';

  test.each([
    "python -m shop.main",
    "python shop/main.py",
    "uvicorn shop.main:app",
    "gunicorn -w 2 shop.main:app",
    "celery -A shop.main worker",
    "uv run serve",
    "poetry run python -m shop.main",
  ])("that starts with %s needs its module's keys", (command) => {
    expect(unsupplied(service(command, "", NEEDS))).toEqual(["compose.yaml:2 required SHOP_URL"]);
    expect(unsupplied(service(command, "SHOP_URL: x", NEEDS))).toEqual([]);
  });

  test("may give pydantic a key in lower case, unless the class minds", () => {
    const files = (options, field) =>
      service(
        "python -m shop.main",
        "shop_url: x",
        settings(`class S(BaseSettings${options}):\n  ${field}: str\nS()`),
      );
    for (const fine of [files("", "shop_url"), files(", case_sensitive=True", "shop_url")])
      expect([...driftIn(fine), ...unsupplied(fine)]).toEqual([]);
    expect(driftIn(files(", case_sensitive=True", "SHOP_URL"))).toEqual([
      "compose.yaml shop_url > SHOP_URL",
    ]);
  });
});

test("the parser is loaded only for a project with Python in it", async () => {
  const hook = `data:text/javascript,import { Module } from "node:module"; process.on("exit", () => console.error(Object.keys(Module._cache).some((file) => file.includes("py-ast"))));`;
  const loads = async (files) =>
    (
      await run(createProject(files).root, process.execPath, ["--import", hook, BIN, "check"])
    ).stderr.trim();
  expect(await loads({ "a.js": "process.env.SHOP_URL;" })).toBe("false");
  expect(await loads({ "a.py": 'import os\nos.getenv("SHOP_URL")' })).toBe("true");
});

test("a script with no extension is known by its first line", () => {
  const registry = registryOf({ tool: '#!/usr/bin/env python3\nimport os\nos.getenv("SHOP_URL")' });
  expect(keysOf(registry).placesOf("SHOP_URL")).toMatchObject([{ file: "tool", role: "read" }]);
});

test("a key that only the other language reads is another program's, unless it is a typo away", () => {
  const files = (key) => ({
    "web.ts": `use(process.env.${key});`,
    "jobs.py": 'import os\nos.environ["SHOP_MIRROR_HOSTS"]',
    ".env.example": "SHOP_MIRROR_HOSTS=",
  });
  expect(driftIn(files("SHOP_MIRROR_HOST"))).toEqual([]);
  expect(driftIn(files("SHOP_MIROR_HOSTS"))).toEqual([
    "web.ts SHOP_MIROR_HOSTS > SHOP_MIRROR_HOSTS",
  ]);
});
