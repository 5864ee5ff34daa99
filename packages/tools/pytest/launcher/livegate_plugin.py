"""Runs the selected tests alone, once and in this process, and says what became of them."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

import pytest
from livegate_journal import Journal

# Options are reset, since to disable a plugin is an error where `addopts` has its flags.
RESET: dict[str, object] = {
    **dict.fromkeys(["markexpr", "keyword"], ""),
    **dict.fromkeys(["numprocesses", "reruns", "maxfail"], 0),
    **dict.fromkeys(["deselect", "xmlpath", "basetemp"]),
    **dict.fromkeys(
        ["usepdb", "looponfail", "distload", "update_snapshots", "snapshot_update"], False
    ),
    "dist": "no",
    # A value that pytest has shortened could not be masked, and a default may stand in the source.
    "verbose": 2,
    "tbstyle": "short",
    "showlocals": False,
}


class GuardRun:
    def __init__(self, plan: dict[str, Any], journal: Journal) -> None:
        self._selection: dict[str, Any] = plan["selection"]
        self._is_timed: bool = plan["timed"]
        self._journal = journal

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
        options.update(
            {name: value for name, value in RESET.items() if name in options}, cov_source=[]
        )
        yield

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "guards(target): checked by livegate")

    @pytest.hookimpl(optionalhook=True, tryfirst=True)
    def pytest_timeout_set_timer(self) -> bool | None:
        """An answer stands in for pytest-timeout's own timer."""
        return None if self._is_timed else True

    def pytest_exception_interact(self, node: object, call: pytest.CallInfo[Any]) -> None:
        if call.excinfo and not isinstance(node, pytest.Item):
            error = call.excinfo.value
            self._journal.record_values()
            self._journal.write("setup-failed", failure=failure_of(error.__cause__ or error))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.skipped:
            self._journal.write("test", name=self._selection["name"], state="skipped")

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        for name in {names_of(item)[0] for item in items if not self._selected_name(item)}:
            self._journal.write("other", name=name)
        items[:] = [item for item in items if self._selected_name(item)]

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, Any, None]:
        """Sees each attempt, so a `flaky` mark's second try hides no failure."""
        report = (yield).get_result()
        self._journal.record_values()
        name = self._selected_name(item)
        if report.failed:
            error = call.excinfo.value if call.excinfo else AssertionError(str(report.longrepr))
            self._journal.write("test", name=name, state="failed", failure=failure_of(error))
        elif report.skipped or report.when == "call":
            # An expected failure leaves the run green whatever the test does.
            is_idle = report.skipped or hasattr(report, "wasxfail")
            self._journal.write("test", name=name, state="skipped" if is_idle else "passed")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # A subtest's failure comes only this way.
        if report.failed and not self._journal.has_failure:
            failure = {"message": report.longreprtext, "assertion": True}
            self._journal.write(
                "test", name=self._selection["name"], state="failed", failure=failure
            )

    def _selected_name(self, item: pytest.Item) -> str | None:
        wanted, is_exact = self._selection["name"], self._selection["exact"]
        return next(
            (
                name
                for name in names_of(item)
                if name == wanted or (not is_exact and name.endswith(f" > {wanted}"))
            ),
            None,
        )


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
