"""The text that the search edits, and the record of what was changed in it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from msgspec import structs

from mlgrade.cases.suite import Suite
from mlgrade.loader.edits.code import BEYOND_A_SLIP, Edit
from mlgrade.loader.loaded import Loaded
from mlgrade.python_text import defined_names, definitions
from mlgrade.sandbox import repair
from mlgrade.submission import Source

_LONGEST_TEXT = 12_000

Tool = Callable[..., Any]
"""Calls one of `sandbox.repair`'s tools in the editor."""


class Change(NamedTuple):
    line: int
    kind: str


def is_one_change(changes: tuple[Change, ...]) -> bool:
    return len(changes) == 1 and changes[0].kind not in BEYOND_A_SLIP


@dataclass(frozen=True)
class Draft:
    """The definitions that an exercise uses, cut out of the file, with some changes made."""

    text: str
    lines: tuple[int, ...]
    """For each line of the text, the line of the file that it came from."""
    spans: tuple[tuple[int, int], ...]
    """The first and last line in the file of each definition."""
    functions: list[str]
    """The names of all the file's functions."""
    changes: tuple[Change, ...] = ()

    def line_of(self, line: int | None) -> int:
        """In the file, of a line of the text. It is 0 for one that the text does not have."""
        return self.lines[line - 1] if line and line <= len(self.lines) else 0

    def edited(self, edit: Edit) -> "Draft":
        text, line = edit.applied_to(self.text), self.line_of(edit.line)
        before, after = self.text.split("\n"), text.split("\n")
        first = self.text.count("\n", 0, edit.start)
        tail = self.text.count("\n", edit.end)
        old = range(first, len(before) - tail)
        moved = {before[row].strip(): self.lines[row] for row in old}
        new = [moved.get(each.strip(), line) for each in after[first : len(after) - tail]]
        lines = (*self.lines[:first], *new, *self.lines[old.stop :])
        return replace(
            self, text=text, lines=lines, changes=(*self.changes, Change(line, edit.kind))
        )

    def put_into(self, source: Source) -> Source:
        lines, cells = source.text.split("\n"), source.cells
        texts = self.text.removesuffix("\n").split(repair.BETWEEN)
        for (first, last), text in zip(self.spans[::-1], texts[::-1], strict=False):
            lines[first - 1 : last] = [text]
            added = text.count("\n") - (last - first)
            cells = tuple(
                structs.replace(cell, first_line=cell.first_line + added * (cell.first_line > last))
                for cell in cells
            )
        return structs.replace(source, text="\n".join(lines), cells=cells)


def draft_of(suite: Suite, name: str, text: str, loaded: Loaded, tool: Tool) -> Draft | None:
    """The exercise with the student's own helpers. Other exercises answer for themselves."""
    definition = loaded.functions[name]
    helpers = [each for each in definition.reaches if each not in suite.exercises]
    starts = {match[1]: match.start() for match in definitions(text) if match[1] in helpers}
    lines = [definition.line or 1, *(text.count("\n", 0, at) + 1 for at in starts.values())]
    found = sorted(map(tuple, tool(repair.FIND, text, lines[:12])))
    own = [each for each in found if each[0] <= lines[0] <= each[1]]
    for chosen in (found, own) if own else ():
        joined = repair.BETWEEN.join(each[2] for each in chosen) + "\n"
        if len(joined) <= _LONGEST_TEXT:
            rows = [row for first, last, _ in chosen for row in (*range(first, last + 1), last)]
            return Draft(
                joined, tuple(rows), tuple(each[:2] for each in chosen), defined_names(text)[:200]
            )
    return None
