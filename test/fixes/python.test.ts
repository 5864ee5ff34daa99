import { expect, test } from "vitest";
import { findRetypedKeys } from "#checks/keys/retyped";
import { fixAllRetypedKeys, suggestForRetypedKey } from "#fixes/keys/retyped";
import { applyEdits } from "#support/edits";
import { livegate } from "../support/cli.js";
import { createProject } from "../support/project.js";
import { registryOf } from "../support/registry.js";

const FILE = "src/shop/work.py";
const KEYS = 'import os\nURL_ENV = "SHOP_URL"\ndef url():\n    return os.getenv(URL_ENV)\n';
const USE = 'os.getenv("SHOP_URL")';
const project = (code, keys = KEYS) => ({
  "pyproject.toml": "",
  "src/shop/__init__.py": "",
  "src/shop/keys.py": keys,
  [FILE]: code,
});

test.each([
  [
    `"""Work."""\nimport os\n\n${USE}\n`,
    '"""Work."""\nimport os\nfrom shop.keys import URL_ENV\n\nos.getenv(URL_ENV)\n',
  ],
  [
    `import os\r\n${USE}, ${USE}\r\n`,
    "import os\r\nfrom shop.keys import URL_ENV\r\nos.getenv(URL_ENV), os.getenv(URL_ENV)\r\n",
  ],
  [
    `import os\nfrom . import keys\n${USE}\n`,
    "import os\nfrom . import keys\nos.getenv(keys.URL_ENV)\n",
  ],
  [
    `import os\nfrom .keys import URL_ENV as U\n${USE}\n`,
    "import os\nfrom .keys import URL_ENV as U\nos.getenv(U)\n",
  ],
  [
    `import os\nfrom .keys import url\n${USE}\n`,
    "import os\nfrom .keys import url\nfrom .keys import URL_ENV\nos.getenv(URL_ENV)\n",
  ],
  [
    `import os\n${USE}\n`,
    "import os\nfrom shop.keys import Env\nos.getenv(Env.URL.value)\n",
    'import enum, os\nclass Env(enum.Enum):\n    URL = "SHOP_URL"\ndef url():\n    return os.getenv(Env.URL.value)\n',
  ],
])("imports the constant: %j", (code, fixed, keys) => {
  expect(applyEdits(code, fixAllRetypedKeys(registryOf(project(code, keys)), FILE))).toBe(fixed);
});

test.each([
  [`import os\n${USE}\n`, `${KEYS}print("loaded")\n`, "sideEffects"],
  [`import os\n${USE}\n`, `${KEYS}URL = os.environ[URL_ENV]\n`, "sideEffects"],
  [`import os\n${USE}\n`, `import torch\n${KEYS}`, "loadsPackage"],
  [`import os\n${USE}\n`, `from . import work\n${KEYS}`, "cycle"],
  ['from .keys import URL_ENV\nassert URL_ENV == "SHOP_URL"\n', KEYS, "pinned"],
  [`import os\ndef f(URL_ENV):\n    ${USE}\n`, KEYS],
  [`import os\n${USE}\n`, `${KEYS}URL_ENV = input()\n`],
  ['match name:\n    case "SHOP_URL":\n        pass\n', KEYS],
  ['from typing import Literal\nKey = Literal["SHOP_URL"]\n', KEYS],
  [`import os\n${USE}  # livegate-disable-line no-retyped-env-key\n`, KEYS],
])("leaves %j alone, beside %j", (code, keys, hazard) => {
  const registry = registryOf(project(code, keys));
  expect(fixAllRetypedKeys(registry, FILE)).toEqual([]);
  const offered = findRetypedKeys(registry, FILE).flatMap((each) =>
    suggestForRetypedKey(registry, FILE, each),
  );
  expect(offered.map(({ messageId }) => messageId)).toEqual(hazard ? [hazard] : []);
});

test("check --fix mends a Python file, and keeps its byte-order mark", async () => {
  const { root, read } = createProject(project(`\ufeffimport os\n${USE}\n`));
  expect((await livegate(root, "check", "--fix", "--max-warnings", "0")).status).toBe(0);
  expect(read(FILE)).toBe("\ufeffimport os\nfrom shop.keys import URL_ENV\nos.getenv(URL_ENV)\n");
});
