"""One slip that shows in several places, each of which has to change before anything improves."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from mlgrade.loader.edits.code import HELD, REPEATED, SEVERAL_NAMES, SPREAD, Code, Edit, Rank
from mlgrade.loader.edits.statements import blocks

_NOT_COPIED = ("place", "extra", "type", "return", "result", "count", *SPREAD)
_VARIABLE = re.compile(r"(?<=[(\[ ,])[a-z_]\w*\b(?!\()|^[a-z_]\w*(?=[.\[])")


def spread_edits(code: Code) -> Iterator[Edit]:
    for block, _ in blocks(code.body, ()):
        yield from _renamed(code, block)
    for name in code.variables:
        yield from _holding_the_record(code, name)


def _renamed(code: Code, block: list[ast.stmt]) -> Iterator[Edit]:
    """The same wrong name, read in two statements in a row, or all through the function."""
    groups = [
        [node for each in pair for node in ast.walk(each) if isinstance(node, ast.Name)]
        for pair in pairwise(block)
        if code.ran(pair[0]) and not any(hasattr(each, "body") for each in pair)
    ]
    if block is code.body:
        groups.append([each for each in code.names if each.id == code.trace.unknown_name])
    for group in groups:
        for name in dict.fromkeys(each.id for each in group):
            spans = sorted(code.span(each) for each in group if each.id == name)
            lines = sorted({each.lineno for each in group if each.id == name})
            if len(spans) < 2 or not (name in code.variables or name == code.trace.unknown_name):
                continue
            between = [code.text[end:start] for (_, end), (start, _) in pairwise(spans)]
            sort = code.trace.sorts.get(name)
            for other in code.of_sort(sort) if sort else code.variables:
                text, kind = other.join(["", *between, ""]), SEVERAL_NAMES if lines[1:] else "name"
                yield Edit(Rank.COMMON, lines[0], kind, spans[0][0], spans[-1][1], text)


def _holding_the_record(code: Code, name: str) -> Iterator[Edit]:
    """A variable keeps the field that it is compared by, where the whole record is needed later."""
    nodes = [node for statement in code.body for node in ast.walk(statement)]
    assigned = (node for node in nodes if isinstance(node, ast.Assign))
    values = [each.value for each in assigned if getattr(each.targets[0], "id", "") == name]
    fields = [each for each in values if isinstance(each, ast.Subscript)]
    compared = (node for node in nodes if isinstance(node, ast.Compare))
    sides = [side for each in compared for side in (each.left, *each.comparators)]
    others = [each for each in sides if isinstance(each, ast.Subscript)]
    for index in sorted({code.source(each.slice) for each in others} & {"0", "1", "2", "-1"}):
        kept = [each for each in fields if code.source(each.slice) == index]
        reads = [side for side in sides if getattr(side, "id", "") == name]
        edits = [code.replace(Rank.COMMON, HELD, each, code.source(each.value)) for each in kept]
        edits += [code.replace(Rank.COMMON, HELD, each, f"{name}[{index}]") for each in reads]
        if kept and reads:
            yield _joined(code.text, _apart(set(edits)), HELD)


def repeated_edits(text: str, edits: list[Edit]) -> list[Edit]:
    """A line that was copied holds the slip again, so the same edit is made wherever it fits."""
    places: dict[tuple[str, str], set[Edit]] = {}
    for edit in edits:
        old = text[edit.start : edit.end]
        if (
            edit.rank <= Rank.COMMON
            and edit.kind not in _NOT_COPIED
            and not _is_a_variable(old, edit)
        ):
            places.setdefault(_difference(old, edit), set()).add(edit)
    groups = (each for each in map(_apart, places.values()) if each[0].line != each[-1].line)
    return [_joined(text, each, REPEATED) for each in groups if len(each) <= 3]


def _is_a_variable(old: str, edit: Edit) -> bool:
    return old.isidentifier() and edit.kind not in ("call", "comparison")


def _joined(text: str, edits: list[Edit], kind: str) -> Edit:
    new = "".join(text[one.end : other.start] + other.text for one, other in pairwise(edits))
    return edits[0]._replace(kind=kind, end=edits[-1].end, text=edits[0].text + new)


def _difference(old: str, edit: Edit) -> tuple[str, str]:
    """What an edit does, whichever variables it is done to."""
    return _VARIABLE.sub("_", old), _VARIABLE.sub("_", edit.text)


def _apart(edits: set[Edit]) -> list[Edit]:
    """In the order of the text, without those that overlap."""
    apart: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end, edit.text, edit)):
        apart += [edit] * (not apart or edit.start >= apart[-1].end)
    return apart
