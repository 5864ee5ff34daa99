import { expect, test } from "vitest";
import { checkGuards, projectWith } from "../guards/support.js";
import { pythonWith } from "../support/python.js";

test("workers, coverage, reruns and time-outs in a project's settings decide no verdict", async () => {
  const python = pythonWith("xdist", "pytest_cov", "pytest_timeout", "pytest_rerunfailures");
  expect(python, "no python3 on PATH has pytest's plugins; see .ci/run").toBeDefined();
  const project = projectWith(
    [],
    `
    -- pytest.ini --
    [pytest]
    addopts = -n 2 --dist loadfile --cov=app --cov-fail-under=100 --reruns 2 --timeout 1
    -- app.py --
    import time
    seen = []
    def allowed(user):
        return user == "ann"
    def uncovered():
        return time
    -- test_a.py --
    import pytest
    from app import allowed
    @pytest.mark.timeout(0.2)
    @pytest.mark.guards("app:allowed", replace=[("return", "time.sleep(1.2); return")])
    def test_slow():
        assert not allowed("bob")
    @pytest.mark.flaky(reruns=2)
    @pytest.mark.guards("app:allowed", replace=[('user == "ann"', "not seen and not seen.append(1)")])
    def test_second_try():
        assert not allowed("bob")
    `,
  );
  const { guard } = await checkGuards(project, "--python", python);
  expect([guard("test_slow"), guard("test_second_try")]).toMatchObject([
    { verdict: "non-discriminating", calls: 1 },
    { verdict: "ok" },
  ]);
});
