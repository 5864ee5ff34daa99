"""Runs the selected tests, once and in this process, and says what became of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator
from typing import Any

import pytest
from livegate_journal import Journal
from livegate_tracker import Tracker

# Options are reset, since to disable a plugin is an error where `addopts` has its flags.
RESET: dict[str, object] = {
    **dict.fromkeys(["numprocesses", "reruns", "maxfail"], 0),
    **dict.fromkeys(["xmlpath", "basetemp"]),
    **dict.fromkeys(
        ["usepdb", "looponfail", "distload", "update_snapshots", "snapshot_update"], False
    ),
    "dist": "no",
    # A value that pytest has shortened could not be masked, and a default may stand in the source.
    "verbose": 2,
    "tbstyle": "short",
    "showlocals": False,
}
# A guard's test runs whatever the project deselects. A suite is the project's own choice of tests.
FOR_ONE_TEST: dict[str, object] = {"markexpr": "", "keyword": "", "deselect": None}
FOR_A_SUITE: dict[str, object] = {"continue_on_collection_errors": True}


class GuardRun:
    def __init__(self, plan: dict[str, Any], journal: Journal, tracker: Tracker) -> None:
        self._is_timed: bool = plan["timed"]
        self._journal = journal
        self._tracker = tracker
        self._ids: dict[str, str] = {}
        self._failed: set[str] = set()
        self._unfinished: Counter[str] = Counter()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(
        self, early_config: pytest.Config
    ) -> Generator[None, Any, None]:
        # pytest-cov starts here, and one test would miss its threshold.
        early_config.known_args_namespace.cov_source = []
        outcome = yield
        if outcome.excinfo:
            error = outcome.excinfo[1]
            self._journal.record_values()
            self._journal.write("setup-failed", failure=failure_of(error.__cause__ or error))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, None, None]:
        options = vars(config.option)
        reset = {**RESET, **(FOR_A_SUITE if self._tracker.is_suite else FOR_ONE_TEST)}
        options.update(
            {name: value for name, value in reset.items() if name in options}, cov_source=[]
        )
        yield

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "guards(target): checked by livegate")

    @pytest.hookimpl(optionalhook=True, tryfirst=True)
    def pytest_timeout_set_timer(self) -> bool | None:
        """An answer stands in for pytest-timeout's own timer."""
        return None if self._is_timed else True

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        is_in_file = collector.getparent(pytest.Module) is not None
        self._tracker.file = str(collector.path) if is_in_file else None

    def pytest_exception_interact(self, node: object, call: pytest.CallInfo[Any]) -> None:
        if call.excinfo and not isinstance(node, pytest.Item):
            error = call.excinfo.value
            self._journal.record_values()
            self._tracker.write("setup-failed", failure=failure_of(error.__cause__ or error))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.skipped:
            self._tracker.write("test", name=report.nodeid, state="skipped")

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        for item in items:
            self._tracker.file = str(item.path)
            name = self._tracker.admit(*names_of(item))
            if name is not None:
                self._ids[item.nodeid] = name
                self._unfinished[str(item.path)] += 1
        self._tracker.file = None
        items[:] = [item for item in items if item.nodeid in self._ids]

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        file = self._tracker.file = str(item.path)
        self._tracker.began(self._ids[item.nodeid])
        if (yield).excinfo:
            return
        self._tracker.ended(self._ids[item.nodeid])
        self._unfinished[file] -= 1
        if self._unfinished[file] == 0:
            self._tracker.write("file-end")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, Any, None]:
        """Sees each attempt, so a `flaky` mark's second try hides no failure."""
        report = (yield).get_result()
        self._journal.record_values()
        if report.failed:
            error = call.excinfo.value if call.excinfo else AssertionError(str(report.longrepr))
            self._fail(item.nodeid, failure_of(error))
        elif report.skipped or report.when == "call":
            # An expected failure leaves the run green whatever the test does.
            is_idle = report.skipped or hasattr(report, "wasxfail")
            state = "skipped" if is_idle else "passed"
            self._tracker.write("test", name=self._ids[item.nodeid], state=state)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # A subtest's failure comes only this way.
        if report.failed and report.nodeid not in self._failed:
            self._fail(report.nodeid, {"message": report.longreprtext, "assertion": True})

    def _fail(self, test: str, failure: dict[str, object]) -> None:
        self._failed.add(test)
        self._tracker.write("test", name=self._ids.get(test, test), state="failed", failure=failure)


def names_of(item: pytest.Item) -> list[str]:
    """`TestLease > test_release`, and that with its parameters."""
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    return [
        " > ".join([*classes, name])
        for name in (getattr(item, "originalname", item.name), item.name)
    ]


def failure_of(error: BaseException) -> dict[str, object]:
    # `pytest.raises` and `pytest.fail` raise no AssertionError.
    is_assertion = isinstance(error, (AssertionError, pytest.fail.Exception))
    return {"message": f"{type(error).__name__}: {error}", "assertion": is_assertion}
