"""Edits of a call: another function, other arguments, or a method that is used wrongly."""

import ast
import builtins
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import pairwise

from mlgrade.loader.edits.code import (
    Code,
    Edit,
    Rank,
    called_name,
    is_builtin,
)
from mlgrade.loader.edits.slips import with_fields

_FAMILIES = [
    {"append", "extend", "add", "remove", "pop"},
    {"min", "max", "sum", "len"},
    {"list", "tuple", "set", "sorted", "reversed"},
    {"sort", "reverse"},
    {"count", "index"},
    {"keys", "values", "items"},
    {"int", "float", "round", "str"},
    {"lower", "upper"},
    {"sum", "mean", "prod", "cumsum"},
    {"sort", "argsort"},
    {"min", "argmin"},
    {"max", "argmax"},
    {"log", "log2", "log10", "exp", "sqrt", "square", "abs"},
    {"floor", "ceil", "round"},
    {"dot", "outer", "multiply"},
    {"hstack", "vstack", "column_stack"},
    {"zeros", "ones", "eye"},
    {"zeros_like", "ones_like"},
    {"array", "asarray"},
    {"inv", "pinv"},
]
_METHODS = sorted({name for kind in (list, str, dict, set) for name in dir(kind) if name[0] != "_"})
_IN_PLACE = {"append", "extend", "insert", "remove", "reverse", "sort", "add", "update"}
_REDUCTIONS = {"sum", "mean", "std", "var", "min", "max", "argmin", "argmax", "norm", "any", "all"}


def other_functions(code: Code, node: ast.expr) -> Iterator[Edit]:
    name = getattr(node, "id", "") or getattr(node, "attr", "")
    end = code.span(node)[1]
    related = {other for family in _FAMILIES if name in family for other in family} - {name}
    related -= set() if "set(" in code.text else {"add"}
    if isinstance(node, ast.Name):
        related = set(filter(is_builtin, related))
        if not is_builtin(name) and name not in code.variables:
            related = set(re.findall(r"(?m)^def (\w+)", code.text))
        if name == code.trace.unknown_name:
            known = [*code.trace.functions, *dir(builtins)]
            related = {*get_close_matches(name, known, 3), f"np.{name}", f"math.{name}"}
        related |= {"dict.fromkeys"} if name == "set" else set()
    elif node.lineno == code.trace.crashed_at and name not in _METHODS:
        related.update(get_close_matches(name, _METHODS, 2))
    for other in sorted(related):
        yield Edit(Rank.COMMON, node.lineno, "call", end - len(name), end, other)


def swapped_neighbours(code: Code, items: list[ast.expr]) -> Iterator[Edit]:
    for one, other in pairwise(items[:4]):
        (start, middle), (resume, end) = code.span(one), code.span(other)
        text = code.source(other) + code.text[middle:resume] + code.source(one)
        yield Edit(Rank.COMMON, one.lineno, "order", start, end, text)


def argument_edits(code: Code, call: ast.Call) -> Iterator[Edit]:
    name = called_name(call)
    yield from swapped_neighbours(code, call.args)
    options: list[tuple[int, str, str]] = []
    if len(call.args) == 1:
        argument = code.source(call.args[0])
        options.append((Rank.COMMON, "call", argument))
        if name in ("list", "tuple"):
            options.append(
                (Rank.COMMON, "type", f"[{argument}]" if name == "list" else f"{argument},")
            )
        if isinstance(inner := call.args[0], ast.BinOp):
            outside = with_fields(inner, left=with_fields(call, args=[inner.left]))
            options.append((Rank.COMMON, "brackets", ast.unparse(outside)))
        if getattr(call.func, "id", "") in code.variables:
            options.append((Rank.COMMON, "brackets", f"{name}[{argument}]"))
    if isinstance(call.func, ast.Attribute) and getattr(call.func.value, "id", "") != "np":
        options.append((Rank.COMMON, "call", code.source(call.func.value)))
    for keyword in call.keywords:
        others = [each for each in call.keywords if each is not keyword]
        kind = "axis" if keyword.arg == "axis" else "arguments"
        options.append((Rank.SLIP, kind, ast.unparse(with_fields(call, keywords=others))))
    for position in range(len(call.args) if call.args[1:] else 0):
        fewer = call.args[:position] + call.args[position + 1 :]
        options.append((Rank.RARE, "arguments", ast.unparse(with_fields(call, args=fewer))))
    extras = []
    if code.has_arrays and name in _REDUCTIONS:
        extras = [("axis", each) for each in ("axis=0", "axis=1", "axis=-1", "keepdims=True")]
    elif code.has_arrays and name.endswith(("array", "_like")):
        extras = [("type", "dtype=float")]
    elif name in ("sort", "sorted"):
        extras = [("order", "reverse=True")]
    elif name == "pop" and not call.args:
        extras = [("index", "0")]
    if name in ("sort", "sorted", "min", "max") and not code.has_arrays:
        extras += [("arguments", f"key=lambda item: item[{index}]") for index in (0, 1)]
        if call.args and isinstance(call.args[-1], ast.Lambda):
            start, _ = code.span(call.args[-1])
            yield Edit(Rank.COMMON, call.lineno, "arguments", start, start, "key=")
    options += [(Rank.COMMON, kind, with_argument(code, call, extra)) for kind, extra in extras]
    if name == "range" and len(call.args) == 1:
        options.append((Rank.COMMON, "count", f"range(1, {code.source(call.args[0])})"))
    for rank, kind, text in options:
        yield code.replace(rank, kind, call, text)


def misused_methods(code: Code, call: ast.Call, parent: ast.AST) -> Iterator[Edit]:
    """The usual wrong ideas of a list's methods: how they are called, and what they do or give."""
    name, arguments = called_name(call), [code.source(each) for each in call.args]
    options: list[tuple[str, str]] = []
    if isinstance(call.func, ast.Attribute):
        receiver = code.bracketed(call.func.value)
        if name in _IN_PLACE and not isinstance(parent, ast.Expr | ast.Lambda):
            options.append(("result", f"{code.source(call)} or {receiver}"))
            options += [("result", f"{receiver}[::-1]")] * (name == "reverse")
        if name in ("index", "remove") and len(arguments) == 1:
            last = f"len({receiver}) - 1 - {receiver}[::-1].index({arguments[0]})"
            options.append(("match", last if name == "index" else f"{receiver}.pop({last})"))
        if call.lineno == code.trace.crashed_at and not call.keywords:
            if is_builtin(name):
                options.append(("call", f"{name}({', '.join([receiver, *arguments])})"))
            if receiver in _METHODS:
                options.append(("order", f"{name}.{receiver}({', '.join(arguments)})"))
    elif call.lineno == code.trace.crashed_at and call.args and not call.keywords:
        if name == code.trace.unknown_name:
            rest = ", ".join(arguments[1:])
            options.append(("call", f"{code.bracketed(call.args[0])}.{name}({rest})"))
        if name in code.variables and is_builtin(arguments[0]):
            options.append(("order", f"{arguments[0]}({name})"))
    for kind, text in options:
        yield code.replace(Rank.SLIP, kind, call, text)


def with_argument(code: Code, call: ast.Call, argument: str) -> str:
    opened = code.source(call)[:-1].rstrip().removesuffix(",")
    return f"{opened}{', ' if call.args or call.keywords else ''}{argument})"
