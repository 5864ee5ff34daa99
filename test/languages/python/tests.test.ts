import { describe, expect, test } from "vitest";
import { reportsOf } from "../../checks/ci/support.js";
import { gatesIn } from "../../checks/gates/support.js";

const HEAD = "import os, unittest, pytest\n";
const TEST = "def test_a(): ...\n";
const SKIP = 'pytest.mark.skipif(not os.getenv("LIVE_KEY"), reason="")';
const ci = (...steps) => ({
  ".github/workflows/ci.yml": JSON.stringify({ jobs: { a: { steps } } }),
});

describe("a gate", () => {
  test.each([
    [`@${SKIP}\n${TEST}`],
    [`pytestmark = [${SKIP}]\n${TEST}`],
    [`live = ${SKIP}\n@live\n${TEST}`],
    [`from marks import live\n@live\n${TEST}`, { "tests/marks.py": `${HEAD}live = ${SKIP}\n` }],
    ['def test_a():\n  if "LIVE_KEY" not in os.environ:\n    pytest.skip()\n'],
    [
      '@unittest.skipUnless(os.environ.get("LIVE_KEY"), "")\nclass TestA(unittest.TestCase):\n  def test_a(self): ...\n',
    ],
    [
      "def test_a(live): ...\n",
      {
        "tests/conftest.py": `${HEAD}@pytest.fixture\ndef live():\n  if not os.getenv("LIVE_KEY"):\n    pytest.skip()\n`,
      },
    ],
  ])("is shut unless the job has its key: %s", (code, more = {}) => {
    const keysWith = (env) =>
      gatesIn({ "tests/test_a.py": HEAD + code, ...more, ...ci({ run: "pytest", env }) }).flatMap(
        ({ keys }) => keys,
      );
    expect(keysWith({})).toEqual(["LIVE_KEY"]);
    expect(keysWith({ LIVE_KEY: "1" })).toEqual([]);
  });

  test.each([
    [
      "hatch run test:all",
      { "pyproject.toml": '[tool.hatch.envs.test.scripts]\nall = "pytest {args:tests}"\n' },
    ],
    ["tox -e py", { "tox.ini": "[testenv]\npassenv = *\ncommands = pytest {posargs}\n" }],
  ])("that %s was meant to open is reported, beside a generated script", (run, files) => {
    const steps = [
      { run: "python /tmp/made.py" },
      { run, env: { LIVE: "${{ secrets.LIVE_KEY }}" } },
    ];
    const found = gatesIn(
      { "tests/test_a.py": `${HEAD}@${SKIP}\n${TEST}`, ...files, ...ci(...steps) },
      "suspect",
    );
    expect(found.map(({ messageId }) => messageId)).toEqual(["otherName"]);
  });
});

test.each([
  ["chosen=$1", ["tools/test_b.py:1"]],
  ['say() { echo "$@"; }; say "no test in a/b test"; chosen=$1', ["tools/test_b.py:1"]],
  ["chosen=$(cat list)", []],
])("a script with %s is a way to run a test only if it picks the test itself", (line, found) => {
  const files = {
    "pytest.ini": "[pytest]\ntestpaths = tests\n",
    "tests/test_a.py": TEST,
    "tools/test_b.py": TEST,
    "one.sh": `#!/bin/sh\n${line}\npytest "$chosen"\n`,
    ...ci({ run: "pytest" }),
  };
  expect(reportsOf("no-unrun-test", files).map(({ at }) => at)).toEqual(found);
});

test.each([
  ['("app:allowed")', undefined],
  ['("app:Till.make.<locals>.inner", replace=PAIR)', undefined],
  ["", "badMark"],
  ['("app.allowed")', "badMark"],
  ['("gone:allowed")', "unresolved"],
  ['("app:alowed")', "unknownFunction"],
  ['("app:Till")', "notAFunction"],
  ['("app:Till.key")', "ambiguous"],
  ['("app:allowed", mustKill=["return-true"])', "unknownOption"],
  ['("app:allowed", must_kill=["return-undefined"])', "unknownVariant"],
  ['("app:allowed", replace=[])', "emptyList"],
  ['("app:allowed", replace=("a", "b"))', "notStaticOption"],
  ['("app:allowed", replace=[("user", "x")])', "occurrences"],
  ['("app:allowed", replace=[("==", "= =")])', "doesNotParse"],
  ['("app:allowed", replace=[("== 1", "== owner")])', "unknownName"],
  ['("app:allowed")\n@pytest.mark.skip', "skipped"],
  ['("app:allowed")\ndef helper(): ...', "notOnATest"],
])("the mark guards%s has the fault %s", (written, fault) => {
  const files = {
    "app.py": `def allowed(user):\n  return user == 1\nclass Till:\n  def make(self):\n    def inner(): return 1\n  @property\n  def key(self): ...\n  @key.setter\n  def key(self, to): ...\n`,
    "test_a.py": `${HEAD}PAIR = [("1", "len('')")]\n@pytest.mark.guards${written}\n${TEST}`,
  };
  expect(reportsOf("guard-decorator-shape", files).map(({ messageId }) => messageId)).toEqual(
    fault ? [fault] : [],
  );
});
