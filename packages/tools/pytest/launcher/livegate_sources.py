"""Loads the plan's texts in place of those modules."""

from __future__ import annotations

import ast
import os
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from livegate_journal import Journal
from livegate_probe import instrumented


class Sources:
    def __init__(self, plan: dict[str, Any], journal: Journal) -> None:
        self._plan = plan
        self._journal = journal
        self._by_name: dict[str, list[str]] = {}
        for file in plan["sources"]:
            self._by_name.setdefault(os.path.basename(file), []).append(file)
        # Not `source_to_code`, whose result would be written to the module's bytecode file.
        get_code = SourceFileLoader.get_code

        def load(loader: SourceFileLoader, name: str) -> CodeType | None:
            file = self._file_at(loader.path)
            return self._compile(file, loader.path) if file else get_code(loader, name)

        SourceFileLoader.get_code = load  # type: ignore[method-assign,assignment]

    def keep_from_rewriting(self) -> None:
        """pytest compiles tests, `conftest.py` and plugins itself, and would pass us by."""
        from _pytest.assertion.rewrite import AssertionRewritingHook

        find_spec = AssertionRewritingHook.find_spec

        def find(*args: Any) -> ModuleSpec | None:
            spec = find_spec(*args)
            return None if spec and spec.origin and self._file_at(spec.origin) else spec

        AssertionRewritingHook.find_spec = find  # type: ignore[method-assign,assignment]

    def _file_at(self, place: str) -> str | None:
        for file in self._by_name.get(os.path.basename(place), []):
            path = Path(place).resolve()
            if path == Path(file) or self._is_installed_copy(path, file):
                return file
        return None

    def _is_installed_copy(self, path: Path, file: str) -> bool:
        if "site-packages" not in path.parts or path.parent.name != Path(file).parent.name:
            return False
        copy = self._plan["copy"]
        original = Path(file.replace(copy["to"], copy["from"], 1))
        return original.is_file() and path.read_bytes() == original.read_bytes()

    def _compile(self, file: str, place: str) -> CodeType:
        text, probes = self._plan["sources"][file], self._plan.get("probes")
        try:
            if probes and probes["file"] == file:
                module = instrumented(text, probes)
            else:
                module = ast.parse(text)
            return compile(module, place, "exec", dont_inherit=True)
        except (SyntaxError, LookupError) as error:
            self._journal.write("broken", message=f"{place} could not be compiled ({error})")
            raise
