import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { lazy } from "#support/lazy";
import { checkGuards, isRunning, projectWith } from "../guards/support.js";
import { pythonWith } from "../support/python.js";

const python = pythonWith("pytest");
const check = (fixture, ...args) =>
  checkGuards(projectWith([], fixture), "--python", python, ...args);

const RULES = `
  -- app/__init__.py --
  from .rules import is_admin
  -- app/rules.py --
  def is_admin(user):
      return user == "ann"
`;

describe.skipIf(!python)("guards under pytest", () => {
  const shared = lazy(() =>
    check(`${RULES}
  -- pytest.ini --
  [pytest]
  addopts = --strict-markers --strict-config -m "not slow" -p no:cacheprovider -p app.rules
  markers = slow
  -- app/shop.py --
  import functools
  import os

  def logged(function):
      @functools.wraps(function)
      def wrapper(*args):
          return function(*args)
      return wrapper

  class Till:
      @logged
      def open(self, user):
          """Für Ann."""
          if user != "ann":
              raise PermissionError(user)
          elif user is None or len(user) > 9:
              return None
          return True

  async def fetch(user): return user == "ann"

  def erase(name):
      if name == "keep.txt":
          return False
      os.remove(name)
      return True

  def token():
      return os.environ.get("SHOP_TOKEN", "fallback-s3cret") if True else None
  -- keep.txt --
  kept
  -- tests/conftest.py --
  import pytest

  def allowed(user):
      return user == "ann"

  @pytest.fixture
  def verdict():
      return allowed("bob")
  -- tests/test_shop.py --
  import asyncio
  import os
  import unittest

  import pytest
  from app import is_admin, shop

  @pytest.mark.slow
  @pytest.mark.guards("app:is_admin", must_kill=["return-true", "flip-cmp#1"])
  @pytest.mark.parametrize("user, may", [("ann", True), ("bob", False)])
  def test_rows(user, may):
      assert is_admin(user) == may

  class TestTill:
      @pytest.mark.guards("app.shop:Till.open", replace=[('user != "ann"', "False")])
      def test_raises(self):
          with pytest.raises(PermissionError):
              shop.Till().open("bob")

      @pytest.mark.guards("app.shop:Till.open", must_kill=["negate-if#2"])
      def test_unreached(self):
          with pytest.raises(PermissionError):
              shop.Till().open("bob")

  class Plain(unittest.TestCase):
      @pytest.mark.guards("app.shop:fetch", must_kill=["return-true"])
      def test_async(self):
          self.assertFalse(asyncio.run(shop.fetch("bob")))

  @pytest.mark.guards("conftest:allowed", must_kill=["return-true"])
  def test_conftest(verdict):
      assert not verdict

  @pytest.mark.guards("app.shop:erase", replace=[('name == "keep.txt"', "False")])
  def test_erases():
      assert not shop.erase("keep.txt")

  @pytest.mark.guards("app:is_admin", must_kill=["return-true"])
  def test_skips_itself():
      if is_admin("bob"):
          pytest.skip("odd")

  @pytest.mark.xfail
  @pytest.mark.guards("app:is_admin")
  def test_expected_to_fail():
      assert is_admin("bob")

  @pytest.mark.guards("app:is_admin", replace=[('"ann"', "Unknown")])
  def test_unknown_name():
      assert not is_admin("bob")

  @pytest.mark.guards("app:is_admin", replace=[("return user", "return await user")])
  def test_does_not_compile():
      assert not is_admin("bob")

  @pytest.mark.guards("app:is_admin", replace=[("return user", "__import__('os')._exit(0); return user")])
  def test_exits():
      assert not is_admin("bob")

  @pytest.mark.guards("app.shop:token", replace=[("if True", "if False")])
  def test_secret(monkeypatch):
      monkeypatch.setenv("SHOP_TOKEN", "given-" + "s3cret")
      assert shop.token()

  @pytest.mark.guards("app.shop:token")
  def test_red(monkeypatch):
      monkeypatch.setenv("SHOP_TOKEN", "s3cret-" + "x" * 99)
      assert shop.token() is None
  `),
  );

  test.each([
    ["test_rows", "ok", "return-true, flip-cmp#1"],
    ["TestTill > test_raises", "ok", "fails on replace#1."],
    ["TestTill > test_unreached", "non-discriminating", "not reached"],
    ["Plain > test_async", "ok", "return-true"],
    ["test_conftest", "ok", "return-true"],
    ["test_erases", "ok", "replace#1"],
    ["test_skips_itself", "non-discriminating", "still passes"],
    ["test_expected_to_fail", "error", "skipped"],
    ["test_unknown_name", "error", "Unknown is not defined"],
    ["test_does_not_compile", "error", "could not be compiled"],
    ["test_exits", "error", "before its result was complete"],
    ["test_red", "error", "baseline failed"],
  ])("%s is %s", async (name, verdict, reason) => {
    expect((await shared()).guard(name)).toMatchObject({
      verdict,
      reason: expect.stringContaining(reason),
    });
  });

  test("change no file and show no value", async () => {
    const { changed, stdout, guard } = await shared();
    expect(changed).toEqual([]);
    expect(guard("test_secret").verdict).toBe("ok");
    expect(stdout).not.toContain("s3cret");
  });

  test("take a test with no mark, by the name that pytest prints", async () => {
    const { report } = await check(
      `${RULES}
  -- test_a.py --
  from app import is_admin
  class TestAdmin:
      def test_ann(self):
          assert is_admin("ann")
  `,
      ...[
        "--file",
        "test_a.py",
        "--test",
        "TestAdmin::test_ann",
        "--target",
        "app/rules.py#is_admin",
      ],
      ...["--replace", 'user == "ann"', "--with", "True"],
    );
    expect(report.guards).toMatchObject([{ verdict: "non-discriminating", line: 3, calls: 1 }]);
  });

  test("use the project's .venv, and never the original of an editable install", async () => {
    const project = projectWith(
      [],
      `
      -- pyproject.toml --
      [project]
      name = "app"
      -- src/app/__init__.py --
      from pathlib import Path
      def save(user):
          if user != "ann":
              return False
          Path(__file__).write_text("")
          return True
      -- tests/test_a.py --
      import subprocess, sys, pytest
      from app import save
      @pytest.mark.guards("app:save", must_kill=["negate-if#1"])
      def test_a():
          child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], start_new_session=True)
          print(child.pid, file=open(PIDS, "a"))
          assert not save("bob")
      `,
    );
    const pids = path.join(projectWith([], "").root, "pids");
    project.write({ "tests/conftest.py": `import builtins\nbuiltins.PIDS = "${pids}"\n` });
    execFileSync(python, ["-m", "venv", "--without-pip", project.path(".venv")]);
    const ask = (interpreter, code) =>
      execFileSync(interpreter, ["-c", code], { encoding: "utf8" }).trim();
    const packages = ask(
      project.path(".venv/bin/python"),
      "import site; print(site.getsitepackages()[0])",
    );

    const bare = await checkGuards(project);
    expect(bare.guard("test_a").reason).toContain("pytest is not installed for .venv/bin/python");

    const theirs = ask(python, "import pytest, os; print(os.path.dirname(pytest.__path__[0]))");
    fs.writeFileSync(path.join(packages, "app.pth"), `${project.path("src")}\n${theirs}\n`);
    const { guard, changed } = await checkGuards(project);
    expect([guard("test_a").verdict, changed]).toEqual(["ok", []]);
    expect(fs.readdirSync(project.path("src/app"))).toEqual(["__init__.py"]);
    expect(fs.readFileSync(pids, "utf8").trim().split("\n").map(Number).map(isRunning)).toEqual([
      false,
      false,
      false,
    ]);
  });

  test("name the cause when a conftest.py or a test module does not load", async () => {
    const marked = 'import pytest\n  @pytest.mark.guards("app:is_admin")';
    const { guard } = await check(`${RULES}
  -- a/conftest.py --
  import gone_a
  -- a/test_a.py --
  ${marked}
  def test_a(): ...
  -- b/test_b.py --
  import gone_b
  ${marked}
  def test_b(): ...
  `);
    expect(guard("test_a").reason).toContain("No module named 'gone_a'");
    expect(guard("test_b").reason).toContain("No module named 'gone_b'");
  });
});
