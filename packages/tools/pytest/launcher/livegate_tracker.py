"""Which tests are to run, and which is running. It answers to tracker.ts."""

from __future__ import annotations

from collections import Counter
from typing import Any

from livegate_journal import Journal


class Tracker:
    def __init__(self, plan: dict[str, Any], journal: Journal) -> None:
        self._selection: dict[str, Any] = plan["selection"]
        self.is_suite = "name" not in self._selection
        # The file that is being collected or run.
        self.file: str | None = None
        self._journal = journal
        self._running: str | None = None
        self._counts: Counter[tuple[str, str]] = Counter()
        self._recorded: set[tuple[object, ...]] = set()

    def write(self, kind: str, **fields: object) -> None:
        self._journal.write(kind, **fields, **({"file": self.file} if self.file else {}))

    def admit(self, function: str, case: str) -> str | None:
        """Takes a test's name without and with its parameters. Gives the id of one to run."""
        if not self.is_suite:
            return self._by_name(function, case)
        self._counts[self.file or "", case] += 1
        count = self._counts[self.file or "", case]
        name = f"{case} ({count})" if count > 1 else case
        if "only" in self._selection and name not in self._only():
            return None
        self.write("marked", name=name, mark=function)
        return name

    def began(self, name: str) -> None:
        self._running = name
        self.write("began", name=name)

    def ended(self, name: str) -> None:
        self._running = None
        self.write("ended", name=name)

    def refuses(self, refusal: str) -> bool:
        running = self._running
        is_off = refusal in (self._selection.get("off"), self._only().get(running or ""))
        if (refusal, self.file, running) not in self._recorded:
            self._recorded.add((refusal, self.file, running))
            self.write("took", refusal=refusal, tests=[running] if running else [], isOff=is_off)
        return not is_off

    def _only(self) -> dict[str, str | None]:
        only: dict[str, str | None] = self._selection.get("only", {}).get(self.file, {})
        return only

    def _by_name(self, *names: str) -> str | None:
        wanted, is_exact = self._selection["name"], self._selection["exact"]
        for name in names:
            if name == wanted or (not is_exact and name.endswith(f" > {wanted}")):
                return name
        self.write("other", name=names[0])
        return None
