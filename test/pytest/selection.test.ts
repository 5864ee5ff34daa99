// Which test files a command takes, by the model and by `pytest --collect-only`.
import { describe, expect, test } from "vitest";
import { Project } from "#model/registry/project";
import { ciTestRuns } from "#model/tests/reach";
import { run } from "../support/cli.js";
import { createProject } from "../support/project.js";
import { pythonWith } from "../support/python.js";

const python = pythonWith("pytest");
const TESTS = `test_top.py tests/test_a.py tests/b_test.py tests/check_c.py tests/unit/test_d.py
  tests/slow/test_e.py app/test_f.py app/dist/test_g.py tools/x/tests/test_h.py`.split(/\s+/);
const body = (file) =>
  `import pytest\n${file.includes("slow") ? "@pytest.mark.slow\n" : ""}def test_it(): ...\n`;

describe.skipIf(!python)("pytest", () => {
  test.each([
    ["pytest"],
    ["pytest tests app/test_f.py::test_it"],
    ["pytest tests/check_c.py"],
    ["pytest --ignore tests/unit --ignore-glob='*_test.py'"],
    ["pytest -m 'not slow' tests"],
    ["pytest -m 'slow or gone'"],
    ["cd tests && pytest", { "pytest.ini": "[pytest]\ntestpaths = app" }],
    ["pytest", { "pytest.ini": "[pytest]\ntestpaths =\n  tests/unit\n  tools/*/tests" }],
    ["pytest", { "pytest.ini": "[pytest]\ntestpaths = gone" }],
    ["pytest", { "setup.cfg": "[tool:pytest]\npython_files = check_*.py *_test.py" }],
    ["pytest", { "pytest.ini": `[pytest]\ntestpaths = "tests"\npython_files = 'check_*.py'` }],
    ["pytest", { "tox.ini": "[pytest]\nnorecursedirs = unit tool*" }],
    [
      "pytest",
      { "pyproject.toml": `[tool.pytest.ini_options]\naddopts = "--ignore=app -m 'not slow'"` },
    ],
    [
      "pytest",
      { "pytest.ini": "", "pyproject.toml": '[tool.pytest.ini_options]\ntestpaths = ["app"]' },
    ],
    ["pytest -o testpaths=app", { "pytest.ini": "[pytest]\ntestpaths = tests" }],
  ])("%s %j", async (command, files = {}) => {
    const { root } = createProject({
      ...Object.fromEntries(TESTS.map((file) => [file, body(file)])),
      ...files,
      ".github/workflows/ci.yml": JSON.stringify({ jobs: { a: { steps: [{ run: command }] } } }),
    });
    const listing = command.replace("pytest", `'${python}' -B -m pytest --collect-only -q`);
    const { stdout } = await run(root, "sh", ["-c", listing]);
    const theirs = Array.from(stdout.matchAll(/^(\S+\.py)::/gm), ([, file]) => file);
    const [{ code }] = ciTestRuns(new Project(root, { cache: false }).registry);
    expect(theirs).not.toEqual([]);
    expect(TESTS.filter((file) => code.selects(file).is === "selected").sort()).toEqual(
      theirs.sort(),
    );
  });
});
