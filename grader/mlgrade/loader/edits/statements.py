"""Edits of whole statements: one that is dropped or moved, or a missing return or guard."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from mlgrade.loader.edits.code import (
    ARRAY,
    LIST,
    NUMBER,
    Code,
    Edit,
    Rank,
    last_line,
)

_LOOPS = (ast.For, ast.While)
_EMPTY_ANSWERS = ("[]", "0", "()", "None", "False", "True", "''", "{}", "-1", "1")

Path = tuple[ast.stmt, ...]
"""The compound statements that a block lies in, outermost first."""


def statement_edits(code: Code) -> Iterator[Edit]:
    for block, path in blocks(code.body, ()):
        is_reached = not path or code.ran(path[-1])
        for statement in block:
            if code.ran(statement):
                yield from _rewritten(code, statement)
        # Statements that share a line with others cannot be moved as lines.
        if is_reached and not any(code.margin(each).strip() for each in block):
            yield from _moved(code, block, path)
            yield from _added(code, block, path)
            yield from _made_at_once(code, block)
    if code.body and not code.margin(code.body[0]).strip():
        yield from _guards(code)


def blocks(block: list[ast.stmt], path: Path) -> Iterator[tuple[list[ast.stmt], Path]]:
    if block:
        yield block, path
    for statement in block:
        inner = [getattr(statement, part, []) for part in ("body", "orelse", "finalbody")]
        for each in (*inner, *(handler.body for handler in getattr(statement, "handlers", ()))):
            yield from blocks(each, (*path, statement))


def inserted(code: Code, rank: int, kind: str, before: ast.stmt, text: str) -> Edit:
    rows = range(before.lineno, before.lineno)
    return code.rewrite(rank, kind, before.lineno, rows, [code.margin(before) + text])


def _appended(code: Code, rank: int, kind: str, after: ast.stmt, text: str) -> Edit:
    last = last_line(after)
    return code.rewrite(rank, kind, last, range(last + 1, last + 1), [code.margin(after) + text])


def _rewritten(code: Code, statement: ast.stmt) -> Iterator[Edit]:
    options: list[tuple[int, str, str]] = []
    is_needed = isinstance(statement, ast.Assign) and code.is_needed(statement.targets[0])
    if not (is_needed or isinstance(statement, ast.Pass | ast.FunctionDef)):
        options.append((Rank.SLIP, "extra", "pass"))
    match statement:
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[value])):
            options.append((Rank.SLIP, "return", f"return {code.source(value)}"))
        case ast.Expr(value=ast.Compare(ops=[ast.Eq()]) as test):
            assignment = f"{code.source(test.left)} = {code.source(test.comparators[0])}"
            options.append((Rank.SLIP, "operator", assignment))
        case ast.Expr(value=value):
            text = code.source(value)
            if isinstance(value, ast.BinOp) and isinstance(value.left, ast.Name):
                assignment = f"{value.left.id} = {code.source(value.right)}"
                options.append((Rank.COMMON, "operator", assignment))
            options.append((Rank.SLIP, "return", f"return {text}"))
            used = (node.id for node in ast.walk(value) if isinstance(node, ast.Name))
            kept = [name for name in dict.fromkeys(used) if name in code.variables]
            options += [(Rank.COMMON, "result", f"{name} = {text}") for name in kept[:2]]
        case ast.Assign(targets=[target], value=value) if not is_needed:
            left, right = code.source(target), code.source(value)
            options += [(Rank.COMMON, "operator", f"{left} {sign}= {right}") for sign in "+-"]
            options.append((Rank.COMMON, "order", f"{right} = {left}"))
            for index in sorted(set(re.findall(r"\[\d\]", left))):
                options.append((Rank.COMMON, "index", f"{left} = {right}".replace(index, "")))
        case ast.AugAssign(target=target, value=value):
            target_read = ast.parse(code.source(target), mode="eval").body
            copied = ast.unparse(ast.BinOp(target_read, statement.op, value))
            options.append((Rank.COMMON, "copy", f"{code.source(target)} = {copied}"))
        case ast.Break() | ast.Continue():
            options += [(Rank.SLIP, "loop", "break"), (Rank.SLIP, "loop", "continue")]
        case ast.Return(value=value):
            answers = [*code.variables, *_end_answers(code)]
            is_plain = value is None or isinstance(value, ast.Constant | ast.Name | ast.Attribute)
            options += [(Rank.RARE, "return", f"return {each}") for each in answers if is_plain]
        case ast.If() | ast.While():
            start, _ = code.span(statement)
            for old, new in (("if", "while"), ("while", "if"), ("elif", "if"), ("if", "elif")):
                if code.text.startswith(old, start):
                    kind = "loop" if "while" in (old, new) else "condition"
                    yield Edit(Rank.COMMON, statement.lineno, kind, start, start + len(old), new)
    options += _without_the_result(code, statement)
    for rank, kind, text in options:
        yield code.replace(rank, kind, statement, text)


def _without_the_result(code: Code, statement: ast.stmt) -> Iterator[tuple[int, str, str]]:
    """A method such as `sort` or `append` changes its list, and returns None."""
    if not isinstance(statement, ast.Assign | ast.AugAssign | ast.Return):
        return
    value = statement.value
    method = value.func if isinstance(value, ast.Call) else value
    if value and isinstance(method, ast.Attribute) and code.sort_of(method.value) in (LIST, None):
        call = code.source(value) + ("" if isinstance(value, ast.Call) else "()")
        before = code.text[code.span(statement)[0] : code.span(value)[0]]
        if isinstance(statement, ast.AugAssign):
            yield Rank.SLIP, "result", call
        elif getattr(method.value, "id", "") != "np":
            yield Rank.SLIP, "result", f"{call}; {before}{code.source(method.value)}"


def _moved(code: Code, block: list[ast.stmt], path: Path) -> Iterator[Edit]:
    def move(rank: int, moving: list[ast.stmt], after: int, margin: str) -> Edit:
        """Take statements out, and put them in again below the line `after`."""
        first, last = moving[0].lineno, last_line(moving[-1])
        lines = [line for each in moving for line in code.lines_of(each, margin)]
        gap = [f"{code.margin(moving[0])}pass"] if moving == block else []
        if after < first:
            rows, lines = range(after + 1, last + 1), [*lines, *code.lines[after : first - 1], *gap]
        else:
            rows, lines = range(first, after + 1), [*gap, *code.lines[last:after], *lines]
        return code.rewrite(rank, "place", first, rows, lines)

    for position, statement in enumerate(block):
        rest = block[position:]
        for outer in path:
            margin = code.margin(outer)
            ends_the_loop = isinstance(rest[-1], ast.Return) and isinstance(outer, _LOOPS)
            is_sure = ends_the_loop and block is getattr(outer, "body", None) and not rest[1:]
            yield move(
                Rank.SURE if is_sure else Rank.SLIP + (len(rest) > 3),
                rest,
                last_line(outer),
                margin,
            )
            if isinstance(statement, ast.Assign) and isinstance(outer, _LOOPS):
                yield move(Rank.COMMON, [statement], outer.lineno - 1, margin)
        for earlier in block[max(0, position - 2) : position]:
            yield move(Rank.COMMON, [statement], earlier.lineno - 1, code.margin(earlier))
        if position and (inner := getattr(block[position - 1], "body", None)):
            for count in sorted({1, len(rest) - 1, len(rest)} - {0}):
                yield move(Rank.COMMON, rest[:count], last_line(inner[-1]), code.margin(inner[-1]))
        if position and (test := _open_if(block[position - 1])):
            margin = code.margin(test)
            lines = [f"{margin}else:", *code.lines_of(statement, code.margin(test.body[0]))]
            rows = range(statement.lineno, last_line(statement) + 1)
            yield code.rewrite(Rank.COMMON, "place", statement.lineno, rows, lines)
        loop = next((each for each in rest[1:] if isinstance(each, _LOOPS)), None)
        if loop and isinstance(statement, ast.Assign):
            top = loop.body[0]
            yield move(Rank.COMMON, [statement], top.lineno - 1, code.margin(top))


def _open_if(statement: ast.stmt) -> ast.If | None:
    """The `if` that a statement ends with, where an `else` could follow."""
    while isinstance(statement, _LOOPS) and not statement.orelse:
        statement = statement.body[-1]
    return statement if isinstance(statement, ast.If) and not statement.orelse else None


def _made_at_once(code: Code, block: list[ast.stmt]) -> Iterator[Edit]:
    """An assignment overwrites what the next one was meant to read."""
    for first, second in pairwise(block):
        if isinstance(first, ast.Assign) and isinstance(second, ast.Assign) and code.ran(first):
            one, other = code.source(first.targets[0]), code.source(second.targets[0])
            if one in code.source(second.value):
                values = f"{code.bracketed(first.value)}, {code.bracketed(second.value)}"
                start, end = code.span(first)[0], code.span(second)[1]
                text = f"({one}), ({other}) = {values}"
                yield Edit(Rank.COMMON, first.lineno, "overwritten", start, end, text)


def _added(code: Code, block: list[ast.stmt], path: Path) -> Iterator[Edit]:
    last = block[-1]
    if isinstance(last, ast.Return | ast.Break | ast.Continue | ast.Raise):
        return
    if not path or isinstance(path[-1], ast.FunctionDef):
        for answer in (*code.variables, *_end_answers(code)):
            yield _appended(code, Rank.SLIP, "return", last, f"return {answer}")
    elif code.ran(last) and any(isinstance(each, _LOOPS) for each in path):
        for jump in ("break", "continue") if isinstance(path[-1], ast.If) else ():
            yield _appended(code, Rank.RARE, "loop", last, jump)
        for name in code.of_sort(NUMBER) if any(isinstance(p, ast.While) for p in path) else ():
            for sign in "+-":
                yield _appended(code, Rank.RARE, "loop", last, f"{name} {sign}= 1")


def _end_answers(code: Code) -> list[str]:
    lengths = [f"len({name})" for name in code.of_sort(LIST) if name in code.parameters]
    return [*lengths, *_EMPTY_ANSWERS[:6], "-1"]


def _guards(code: Code) -> Iterator[Edit]:
    first = code.body[0]
    for name in code.parameters:
        sort = code.trace.sorts.get(name)
        if name in code.trace.empty:
            test = f"{name} == 0" if sort == NUMBER else f"len({name}) == 0"
            for answer in (*_EMPTY_ANSWERS, name):
                yield inserted(code, Rank.COMMON, "guard", first, f"if {test}: return {answer}")
        if sort in (LIST, ARRAY):
            yield inserted(code, Rank.RARE, "copy", first, f"{name} = {name}.copy()")
    if name := code.trace.unknown_name:
        for start in ("[]", "0", "()", "False", *code.parameters):
            yield inserted(code, Rank.COMMON, "start", first, f"{name} = {start}")
