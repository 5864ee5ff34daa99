"""Loads the plan's text in place of the target's module, with probes in it."""

from __future__ import annotations

import ast
import builtins
import os
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from livegate_journal import Journal

# Two underscores at each end, or a class would mangle it.
PROBE = "__livegate__"
# A write for each call of a hot function would slow it a thousandfold.
CALLS_WRITTEN_AT_ONCE = 100


class Target:
    def __init__(self, plan: dict[str, Any], journal: Journal) -> None:
        self._file = Path(plan["targetFile"])
        self._saved = self._file.read_bytes()
        self._text: str = plan["sources"][plan["targetFile"]]
        self._probes: dict[str, Any] = plan["probes"]
        self._journal = journal
        self._calls = self._written = 0
        self._reached: set[str] = set()
        setattr(builtins, PROBE, self)
        # Not `source_to_code`, whose result would be written to the module's bytecode file.
        get_code = SourceFileLoader.get_code

        def load(loader: SourceFileLoader, name: str) -> CodeType | None:
            return (
                self._compile(loader.path) if self._is_at(loader.path) else get_code(loader, name)
            )

        SourceFileLoader.get_code = load  # type: ignore[method-assign,assignment]

    def keep_from_rewriting(self) -> None:
        """pytest compiles tests, `conftest.py` and plugins itself, and would pass us by."""
        from _pytest.assertion.rewrite import AssertionRewritingHook

        find_spec = AssertionRewritingHook.find_spec

        def find(*args: Any) -> ModuleSpec | None:
            spec = find_spec(*args)
            return None if spec and spec.origin and self._is_at(spec.origin) else spec

        AssertionRewritingHook.find_spec = find  # type: ignore[method-assign,assignment]

    def loaded(self) -> None:
        self._journal.record_values()
        self._journal.write("loaded", token=self._probes["token"])

    def called(self) -> None:
        self._calls += 1
        if self._calls <= CALLS_WRITTEN_AT_ONCE:
            self.flush()

    def reached(self, variant: str) -> None:
        if variant not in self._reached:
            self._reached.add(variant)
            self._journal.write("reached", variant=variant)

    def flush(self) -> None:
        self._journal.record_values()
        if self._calls > self._written:
            self._journal.write(
                "calls", token=self._probes["token"], count=self._calls - self._written
            )
        self._written = self._calls

    def _is_at(self, place: str) -> bool:
        """A package that was installed as a copy has the same file elsewhere."""
        if os.path.basename(place) != self._file.name:
            return False
        path = Path(place).resolve()
        is_installed = "site-packages" in path.parts and path.parent.name == self._file.parent.name
        return path == self._file or (is_installed and path.read_bytes() == self._saved)

    def _compile(self, place: str) -> CodeType:
        try:
            return compile(instrumented(self._text, self._probes), place, "exec", dont_inherit=True)
        except (SyntaxError, LookupError) as error:
            self._journal.write("broken", message=f"{place} could not be compiled ({error})")
            raise


def instrumented(text: str, probes: dict[str, Any]) -> ast.Module:
    module = ast.parse(text)
    named = [
        node
        for node in ast.walk(module)
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
        and node.name == probes["name"]
        and node.lineno >= probes["line"]
    ]
    if not named:
        raise LookupError("the edit leaves no function there")
    function = min(named, key=lambda node: node.lineno)
    first = int(ast.get_docstring(function) is not None)
    for place in probes["places"]:
        mark(function, first, (place["line"], place["column"]), probe("reached", place["variant"]))
    function.body.insert(first, ast.Expr(probe("called")))
    module.body.append(ast.Expr(probe("loaded")))
    return ast.fix_missing_locations(module)


def probe(name: str, *texts: str) -> ast.expr:
    function = ast.Attribute(ast.Name(PROBE, ast.Load()), name, ast.Load())
    return ast.Call(function, [ast.Constant(text) for text in texts], [])


def mark(
    function: ast.FunctionDef | ast.AsyncFunctionDef,
    first: int,
    at: tuple[int, int],
    call: ast.expr,
) -> None:
    """Puts the call before the smallest part that holds the position and may or may not run."""
    owners: list[Any] = function.body
    index = first
    # Outer nodes come first, so the last that holds it is the smallest.
    for node in ast.walk(function):
        lists = [getattr(node, name, None) for name in ("body", "orelse", "finalbody")]
        for items in [node.values] if isinstance(node, ast.BoolOp) else lists:
            for position, item in enumerate(items if isinstance(items, list) else []):
                if holds(item, at) and not (items is function.body and position < first):
                    owners, index = items, position  # type: ignore[assignment]
    if index < len(owners) and isinstance(owners[index], ast.expr):
        either = ast.BoolOp(ast.Or(), [call, owners[index]])
        owners[index] = ast.copy_location(either, owners[index])
    else:
        owners.insert(index, ast.Expr(call))


def holds(node: Any, at: tuple[int, int]) -> bool:
    return hasattr(node, "lineno") and (node.lineno, node.col_offset) <= at < (
        node.end_lineno,
        node.end_col_offset,
    )
