"""Makes one run under pytest. The plan and the journal are those of protocol.ts.

It runs in the project's interpreter, so it needs only pytest, and its modules' names are prefixed.
"""

from __future__ import annotations

import importlib.util
import json
import os
import sys
from pathlib import Path

from livegate_journal import Journal
from livegate_paths import lead_into_copy
from livegate_probe import Probe
from livegate_sources import Sources
from livegate_tracker import Tracker


def main() -> None:
    plan = json.loads(Path(sys.argv.pop(1)).read_text(encoding="utf-8"))
    journal = Journal(plan["journal"])
    if importlib.util.find_spec("pytest") is None:
        journal.write(
            "broken",
            message=f"pytest is not installed for {sys.executable}; name another interpreter with --python",
        )
        return
    tracker = Tracker(plan, journal)
    probe = Probe(plan, journal, tracker.refuses)
    # Before pytest, since a plugin may import one of them.
    sources = Sources(plan, journal)
    lead_into_copy(plan["copy"]["from"], plan["copy"]["to"])
    journal.record_children()

    import pytest
    from livegate_plugin import GuardRun

    sources.keep_from_rewriting()
    # As `python -m pytest` has it.
    sys.path[0] = os.getcwd()
    cache = Path(plan["journal"]).with_suffix(".cache")
    arguments = [*plan["testFiles"], "-o", f"cache_dir={cache}", "--color=no"]
    status = pytest.main(arguments, plugins=[GuardRun(plan, journal, tracker)])
    probe.flush()
    if status in (pytest.ExitCode.INTERNAL_ERROR, pytest.ExitCode.USAGE_ERROR) and not journal.has(
        "setup-failed"
    ):
        journal.write("broken", message=f"pytest could not start (status {int(status)})")
    elif status == pytest.ExitCode.TESTS_FAILED and not journal.has_failure:
        journal.write("stray", message="pytest failed, though no test did")
    if status != pytest.ExitCode.INTERRUPTED or journal.has("setup-failed"):
        journal.write("end")


main()
