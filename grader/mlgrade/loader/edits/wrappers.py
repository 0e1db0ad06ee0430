"""Edits that do one more thing to a value, such as index it, copy it or add one to it."""

import ast
from collections.abc import Iterator
from itertools import product

from mlgrade.loader.edits.code import (
    ARRAY,
    LIST,
    NUMBER,
    OTHER,
    Code,
    Edit,
    Rank,
    called_name,
)

_WRAPPERS = {
    NUMBER: [
        (Rank.COMMON, "count", "{} + 1"),
        (Rank.COMMON, "count", "{} - 1"),
        (Rank.RARE, "sign", "-{}"),
        (Rank.COMMON, "type", "[{}]"),
    ],
    LIST: [
        (Rank.COMMON, "order", "{}[::-1]"),
        (Rank.COMMON, "type", "list({})"),
        (Rank.RARE, "type", "tuple({})"),
        (Rank.RARE, "type", "[{}]"),
        (Rank.RARE, "type", "len({})"),
        (Rank.COMMON, "index", "{}[0]"),
        (Rank.COMMON, "index", "{}[1]"),
        (Rank.RARE, "index", "{}[-1]"),
        (Rank.RARE, "index", "{}[:1]"),
        (Rank.RARE, "index", "{}[1:]"),
        (Rank.RARE, "index", "{}[:-1]"),
    ],
    ARRAY: [
        (Rank.COMMON, "transposition", "{}.T"),
        (Rank.COMMON, "sign", "-{}"),
        (Rank.RARE, "type", "{}.astype(float)"),
        (Rank.RARE, "shape", "{}.ravel()"),
        (Rank.RARE, "shape", "{}[:, None]"),
        (Rank.RARE, "index", "{}[1:]"),
        (Rank.RARE, "formula", "{} ** 2"),
        (Rank.RARE, "formula", "abs({})"),
    ],
}
_FACTORS = ("{} * 2", "{} / 2", "{} ** 0.5", "{}.sum()")


def wrapped(code: Code, node: ast.expr, parent: ast.AST) -> Iterator[Edit]:
    sort, text = code.sort_of(node), code.bracketed(node)
    is_test = getattr(parent, "test", None) is node
    if is_test and not isinstance(node, ast.Compare):
        yield code.replace(Rank.SLIP, "condition", node, f"not {text}")
    if sort == OTHER or is_test or getattr(node, "elts", None) == []:
        return
    is_whole = isinstance(parent, ast.Return | ast.Assign | ast.AugAssign)
    if isinstance(parent, ast.For) and getattr(node, "func", None) is None:
        counted = f"range({text})" if sort == NUMBER else f"range(len({text}))"
        yield code.replace(Rank.COMMON, "loop", node, counted)
    if isinstance(node, ast.Call) and called_name(node) == "range":
        yield code.replace(Rank.COMMON, "order", node, f"reversed({text})")
        for items in code.of_sort(LIST, ARRAY):
            if f"len({items})" in text:
                yield code.replace(Rank.COMMON, "loop", node, items)
        return
    if isinstance(node, ast.Name) and sort in (LIST, ARRAY) and is_whole:
        yield code.replace(Rank.COMMON, "copy", node, f"{text}.copy()")
    if sort == NUMBER and isinstance(node, ast.Name) and not isinstance(parent, ast.Subscript):
        for items in code.of_sort(LIST, ARRAY):
            if items in code.parameters:
                yield code.replace(Rank.RARE, "index", node, f"{items}[{text}]")
    if sort == NUMBER and isinstance(parent, ast.Subscript | ast.Slice):
        for other, sign in product(code.of_sort(NUMBER), "+-"):
            yield code.replace(Rank.RARE, "index", node, f"{text} {sign} {other}")
    for count in code.of_sort(NUMBER) if sort in (LIST, ARRAY) or is_whole else ():
        if isinstance(parent, ast.Return) and count in code.parameters:
            yield code.replace(Rank.COMMON, "index", node, f"{text}[:{count}]")
        elif isinstance(node, ast.Name) and not isinstance(parent, ast.Attribute | ast.Call):
            yield code.replace(Rank.RARE, "index", node, f"{text}[{count}]")
    if (
        sort in (LIST, ARRAY)
        and isinstance(node, ast.Name)
        and not isinstance(parent, ast.Subscript)
    ):
        for index in code.indices:
            if index != node.id and not code.is_unset(index, node.lineno):
                yield code.replace(Rank.SLIP + (sort == LIST), "index", node, f"{text}[{index}]")
    guesses = [NUMBER, ARRAY] if code.has_arrays else [NUMBER, LIST]
    # What is indexed, or has a method called, is no number, and is mended as a whole.
    is_receiver = isinstance(parent, ast.Attribute | ast.Subscript) and parent.value is node
    for each in [sort] if sort else guesses:
        for rank, kind, wrapper in _WRAPPERS[each]:
            if not is_receiver or kind in ("transposition", "index"):
                is_index = isinstance(parent, ast.Subscript | ast.Slice) and kind == "count"
                rank = Rank.RARE if is_receiver else rank
                yield code.replace(rank, "index" if is_index else kind, node, wrapper.format(text))
    if is_whole and sort != LIST:
        sizes = [f"{{}} / len({p})" for p in code.of_sort(ARRAY, LIST) if p in code.parameters]
        for wrapper in (*_FACTORS, *sizes[:2]) if code.has_arrays else ():
            yield code.replace(Rank.RARE, "formula", node, wrapper.format(text))
