"""Writes each entry at once, so that it outlasts a killed process."""

from __future__ import annotations

import subprocess
from json import dumps
from os import O_APPEND, O_CREAT, O_WRONLY, environ, write
from os import open as open_file
from typing import Any


class Journal:
    def __init__(self, file: str) -> None:
        self.has_failure = False
        self._descriptor = open_file(file, O_WRONLY | O_APPEND | O_CREAT)
        self._types: set[str] = set()
        self._values: set[str] = set()

    def write(self, kind: str, **fields: object) -> None:
        self._types.add(kind)
        self.has_failure = self.has_failure or "failure" in fields
        write(self._descriptor, (dumps({"type": kind, **fields}) + "\n").encode())

    def has(self, kind: str) -> bool:
        return kind in self._types

    def record_values(self) -> None:
        """No report may show what a variable held."""
        # pytest's own holds the test's name, which a report has to show.
        values = {value for key, value in environ.items() if key != "PYTEST_CURRENT_TEST"}
        values -= self._values
        self._values |= values
        if values:
            self.write("given", values=list(values))

    def record_children(self) -> None:
        """A failing test may skip its clean-up, and a child in a new session escapes our group."""
        running: set[int] = set()

        def watch(name: str) -> None:
            method = getattr(subprocess.Popen, name)

            def watched(child: subprocess.Popen[Any], *args: object, **options: object) -> object:
                result = method(child, *args, **options)
                if name == "__init__":
                    running.add(child.pid)
                    self.write("spawned", pid=child.pid)
                elif child.returncode is not None and child.pid in running:
                    running.discard(child.pid)
                    self.write("exited", pid=child.pid)
                return result

            setattr(subprocess.Popen, name, watched)

        for name in ("__init__", "wait", "poll"):
            watch(name)
