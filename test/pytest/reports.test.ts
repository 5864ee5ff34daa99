import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { livegate, run } from "../support/cli.js";
import { CHECKOUT, createProject } from "../support/project.js";
import { pythonWith } from "../support/python.js";

const python = pythonWith("pytest");

describe.skipIf(!python)("pytest", () => {
  test("writes a JUnit report whose skips are told by file, class and reason", async () => {
    const { root } = createProject(`
      -- tests/test_shop.py --
      import pytest
      def test_runs(): ...
      @pytest.mark.xfail
      def test_expected(): assert False
      class TestTill:
          @pytest.mark.skipif(True, reason="no till")
          def test_opens(self): ...
      -- tests/test_whole.py --
      import pytest
      pytest.skip("no database", allow_module_level=True)
      `);
    await run(root, python, ["-m", "pytest", "--junitxml=report.xml"]);
    const { skips } = (await livegate(root, "skips", "report.xml", "--format", "json")).json();
    expect(skips).toMatchObject([
      { file: "tests/test_whole.py", reason: "no database" },
      { file: "tests/test_shop.py", test: "TestTill > test_opens", reason: "no till" },
    ]);
  });

  test("fails, and does not skip, when the manual's fixture cannot ask the instance", async () => {
    const manual = fs.readFileSync(`${CHECKOUT}/docs/python.md`, "utf8");
    const { root } = createProject({
      "conftest.py": /```python title="conftest.py"\n([^]*?)```/.exec(manual)[1],
      "test_a.py": "def test_a(has_model): ...",
      "off/capabilities": '{ "model": false }',
      "on/capabilities": '{ "model": true }',
    });
    const outcome = async (state) => {
      const { stdout } = await run(root, python, ["-m", "pytest", "-q"], {
        APP_URL: `file://${root}/${state}`,
      });
      return /^1 (\w+) in/m.exec(stdout)[1];
    };
    expect([await outcome("on"), await outcome("off"), await outcome("gone")]).toEqual([
      "passed",
      "skipped",
      "error",
    ]);
  });
});
