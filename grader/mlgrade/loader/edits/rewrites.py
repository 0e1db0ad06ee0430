"""A line of the solution, in the student's variables, in place of one of the student's lines.

Where that passes, the rest of the student's function is sound and the fault is on that line. The
line must rely on the others or serve them, or it would only show that the solution is right.
"""

import ast
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice, permutations

from mlgrade.loader.edits.code import WHOLE_LINE, Code, Edit, Function, Rank, Trace, size
from mlgrade.loader.edits.statements import blocks

_MOST_NAMINGS, _MOST_COMPARED, _MOST_LINES = 60, 4000, 150
_LEAST_STEP = 4
"""In nodes of the syntax tree."""
_NAME = re.compile(r"(?<![.\w])[A-Za-z_]\w*(?![\w=])")
_TOKEN = re.compile(r"\w+|\S")

_Part = ast.stmt | ast.expr


def rewritten_lines(code: Code, right: Function) -> list[Edit]:
    """Those that keep most of the student's line come first."""
    solution = Code("", right, Trace([], {}))
    parameters = dict(zip(solution.parameters, code.parameters, strict=False))
    theirs = [name for name in solution.variables if name not in solution.parameters]
    stored = {name.id for name in code.names if isinstance(name.ctx, ast.Store)}
    mine = [name for name in code.variables if name in stored]
    results = {each.value for each in ast.walk(right) if isinstance(each, ast.Return)}
    texts: dict[str, list[str]] = {}
    for role, part in (*_parts(solution.body), *_steps(solution.body)):
        text = ast.unparse(part)
        used = [name for name in theirs if name in _NAME.findall(text)]
        if isinstance(part, ast.Name) or (part in results and not used and "self" not in text):
            continue
        # A name that both have most likely means the same in both.
        shared = [name for name in used if name in mine]
        namings: list[dict[str, str]] = [{}] if shared == used else []
        for names in (dict.fromkeys(n for n in used if n not in shared), used):
            others = islice(permutations(mine, len(names)), _MOST_NAMINGS)
            namings += [dict(zip(names, each, strict=True)) for each in others]
        texts.setdefault(role, []).extend(_renamed(text, parameters | each) for each in namings)
    options = (
        (part, text)
        for role, part in _parts(code.body)
        if code.ran(part)
        for needed in [_read_only_by(code, part)]
        for text in dict.fromkeys(texts.get(role, ()))
        if needed.issubset(_NAME.findall(text))
    )
    ranked = sorted(
        islice(options, _MOST_COMPARED), key=lambda each: -_likeness(code.source(each[0]), each[1])
    )
    return [code.replace(Rank.REWRITTEN, WHOLE_LINE, *each) for each in ranked[:_MOST_LINES]]


def _parts(body: list[ast.stmt]) -> Iterator[tuple[str, _Part]]:
    """What can be rewritten on each line, with its role. Parts of one role can swap."""
    for block, _ in blocks(body, ()):
        for statement in block:
            match statement:
                case ast.If(test=test) | ast.While(test=test):
                    yield "test", test
                case ast.For(iter=items):
                    yield "items", items
                case ast.Return(value=ast.expr() as value):
                    yield "value", value
                case ast.Assign(value=value) | ast.AugAssign(value=value):
                    yield "value", value
                    yield "statement", statement
                case ast.Expr():
                    yield "statement", statement


def _steps(body: list[ast.stmt]) -> Iterator[tuple[str, _Part]]:
    """The larger pieces of each value, since the student may give one a line of its own."""
    for role, part in _parts(body):
        for node in ast.walk(part) if role == "value" else ():
            is_step = isinstance(node, ast.Call | ast.BinOp) and size(node) >= _LEAST_STEP
            if is_step and isinstance(node, ast.expr) and not _is_all_of(node, part):
                yield role, node


def _is_all_of(node: ast.expr, whole: _Part) -> bool:
    """Whether the whole adds no more to it than a conversion such as `float` does."""
    return size(whole) - size(node) <= 2


def _read_only_by(code: Code, part: _Part) -> set[str]:
    """If the new line did without these, it would only get round the lines that set them."""
    inside = set(ast.walk(part))
    reads = [name for name in code.names if isinstance(name.ctx, ast.Load)]
    elsewhere = {name.id for name in reads if name not in inside}
    own = {name.id for name in reads if name in inside}.intersection(code.variables)
    return own - elsewhere - set(code.parameters)


def _renamed(text: str, names: dict[str, str]) -> str:
    return _NAME.sub(lambda name: names.get(name[0], name[0]), text)


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, _TOKEN.findall(one), _TOKEN.findall(other)).quick_ratio()
