"""The probes in a guard's target, and what they report."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable
from typing import Any

from livegate_journal import Journal

# Two underscores at each end, or a class would mangle it.
PROBE = "__livegate__"
# A write for each call of a hot function would slow it a thousandfold.
CALLS_WRITTEN_AT_ONCE = 100


class Probe:
    """What rewritten code calls."""

    def __init__(
        self, plan: dict[str, Any], journal: Journal, refuses: Callable[[str], bool]
    ) -> None:
        self.refuses = refuses
        self._token: str = plan.get("probes", {}).get("token", "")
        self._journal = journal
        self._calls = self._written = 0
        self._reached: set[str] = set()
        setattr(builtins, PROBE, self)

    def loaded(self) -> None:
        self._journal.record_values()
        self._journal.write("loaded", token=self._token)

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
            self._journal.write("calls", token=self._token, count=self._calls - self._written)
        self._written = self._calls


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
