import { describe, expect, test } from "vitest";
import { checkGuards, projectWith } from "../guards/support.js";
import { refusals } from "../refusals/support.js";
import { livegate } from "../support/cli.js";
import { pythonWith } from "../support/python.js";

const python = pythonWith("pytest");

describe.skipIf(!python)("under pytest", () => {
  test("refusals get their verdicts, from the tests that the project runs", async () => {
    const project = projectWith(
      [],
      `
      -- pytest.ini --
      [pytest]
      addopts = -m "not live" --ignore tests/manual
      markers = live
      -- app/__init__.py --
      -- app/door.py --
      class Door:
          def shape(self, token):
              if "." not in token:
                  raise ValueError("malformed")
              signature(token)
      def signature(token):
          if token == "":
              return
          elif (tail := token[-3:]) != ".ok":
              raise ValueError("forged " + tail)
      def role(user):
          if user == "ann": return "yes", 200
          else: return "no", 403
      def live(user):
          if not user: raise ValueError()
      def known(user):
          if not user: raise ValueError()  # livegate-disable-line refusals -- the form asks first
      -- app/crash.py --
      import os
      def crash(user):
          if not user: raise ValueError()
          os._exit(3)
      -- app/lost.py --
      def lost(user):
          if not user: raise ValueError()
      -- tests/test_door.py --
      import pytest
      from app.door import Door, live, role, signature
      class TestDoor:
          def test_malformed(self):
              with pytest.raises(ValueError): Door().shape("9")
      @pytest.mark.parametrize("token", ["9.no"])
      def test_forged(token):
          with pytest.raises(ValueError, match="forged"): signature(token)
      def test_role(): assert role("bob")[1] == 403
      @pytest.mark.live
      def test_live():
          with pytest.raises(ValueError): live("")
      -- tests/test_crash.py --
      import pytest
      from app.crash import crash
      def test_crash():
          with pytest.raises(ValueError): crash("")
      -- tests/other/conftest.py --
      raise RuntimeError("no database")
      -- tests/other/test_lost.py --
      from app.lost import lost
      def test_lost(): pass
      -- tests/manual/test_by_hand.py --
      from app.door import live
      def test_by_hand(): live("")
    `,
    );
    const { verdicts, of } = await refusals(project, "--python", python, "--pin");
    expect(verdicts).toEqual({
      ...{ "Door.shape": "undefended", signature: "defended", role: "defended" },
      ...{ live: "untested", crash: "error", lost: "error" },
    });
    expect(of("Door.shape").reason).toMatch(/TestDoor > test_malformed.*line 9 throws instead/);
    expect(of("crash").tests[0].outcome).toBe("crashed");
    expect(of("lost").reason).toContain("no database");
    expect(project.changed()).toEqual([]);
    expect((await livegate(project.root, "check")).stdout).not.toContain("door.py");

    const file = "tests/test_door.py";
    const pinned = `${of("signature").pin}\ndef test_forged`;
    project.write({ [file]: project.read(file).replace("def test_forged", pinned) });
    expect((await checkGuards(project, "--python", python)).guard("test_forged").verdict).toBe(
      "ok",
    );
  });

  test("guards --revert tells a failure from a missing import", async () => {
    const project = projectWith(
      [],
      `
      -- lease.py --
      def release(owner, actor, holder=None): return owner == (holder or actor)
      -- test_lease.py --
      import pytest, lease
      ROWS = [("bob", None)]
      @pytest.mark.parametrize("actor,holder", ROWS)
      def test_strangers(actor, holder): assert not lease.release("ann", actor, holder)
      def test_owner(): assert lease.release("ann", "ann")
    `,
      { git: true },
    );
    project.commit();
    project.write({
      "lease.py":
        "def release(owner, actor, holder=None): return owner == actor\ndef renew(): pass\n",
      "test_lease.py": `${project.read("test_lease.py").replace("None)]", 'None), ("bob", "ann")]')}\ndef test_renew(): lease.renew()\n`,
      "test_new.py": "from lease import renew\ndef test_import(): renew()\n",
    });
    const { report, status } = await checkGuards(project, "--revert", "HEAD", "--python", python);
    expect(
      report.guards.map(({ test, verdict, reason }) => [
        test,
        verdict,
        /renew, which did not/.test(reason),
      ]),
    ).toEqual([
      ["test_strangers", "ok", false],
      ["test_renew", "non-discriminating", true],
      ["test_import", "non-discriminating", true],
    ]);
    expect(status).toBe(0);
  });
});
