"""Edits within a line: an operator, a comparison, a name, a constant, an axis, an index, a call."""

import ast
import builtins
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import pairwise, product

from mlgrade.loader.edits.code import (
    ARRAY,
    LIST,
    NUMBER,
    OTHER,
    Code,
    Edit,
    Rank,
    called_name,
    is_builtin,
)
from mlgrade.loader.edits.slips import nodes_in, slips_of, with_fields

_ARITHMETIC = ("+", "-", "*", "/", "//", "**", "%", "@")
_ORDERS = ("<", "<=", ">", ">=", "==", "!=")
_SYMBOL = re.compile(r"#[^\n]*|(not\s+in|is\s+not|in|is|[-+*/%@^&|<>=!]+)")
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
_METHODS = sorted({name for kind in (list, str, dict, set) for name in dir(kind) if name[0] != "_"})
_CONSTANTS = ("True", "False", "None")
_IN_PLACE = {"append", "extend", "insert", "remove", "reverse", "sort", "add", "update"}
_FACTORS = ("{} * 2", "{} / 2", "{} ** 0.5", "{}.sum()")
_REDUCTIONS = {"sum", "mean", "std", "var", "min", "max", "argmin", "argmax", "norm", "any", "all"}


def expression_edits(code: Code) -> Iterator[Edit]:
    for node, parent in nodes_in(code.body, code.function):
        if not isinstance(node, ast.expr | ast.AugAssign) or not code.ran(node):
            continue
        if isinstance(parent, ast.JoinedStr) or isinstance(node, ast.JoinedStr | ast.Starred):
            continue
        yield from _operators(code, node, parent)
        if isinstance(node, ast.AugAssign):
            continue
        for slip in slips_of(node):
            if isinstance(slip, ast.expr):
                yield code.replace(Rank.SLIP, _kind_of(node, parent), node, ast.unparse(slip))
        is_called = isinstance(parent, ast.Call) and parent.func is node
        if is_called:
            yield from _other_functions(code, node)
        else:
            yield from _other_values(code, node, parent)
        if isinstance(node, ast.Call):
            yield from _calls(code, node)
            yield from _misused(code, node, parent)
        if is_value(code, node, parent):
            yield from _wrapped(code, node, parent)


def is_value(code: Code, node: ast.expr, parent: ast.AST) -> bool:
    """Whether the node is read for its value, so that more could be done to it."""
    return not (
        isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
        or isinstance(node, ast.Constant | ast.Slice | ast.Lambda | ast.Starred)
        or isinstance(parent, ast.Expr)
        or (isinstance(parent, ast.Call) and parent.func is node)
        or (isinstance(node, ast.Name) and node.id not in code.variables)
        or (isinstance(node, ast.Tuple) and isinstance(parent, ast.Subscript))
        or (isinstance(node, ast.Attribute) and isinstance(parent, ast.Attribute))
    )


def _kind_of(node: ast.expr, parent: ast.AST) -> str:
    match node:
        case ast.Constant() if getattr(parent, "arg", None) == "axis":
            return "axis"
        case ast.Constant() if isinstance(parent, ast.Subscript | ast.Slice):
            return "index"
        case ast.Constant():
            return "constant"
        case ast.Compare():
            return "comparison"
        case ast.BoolOp() | ast.UnaryOp(op=ast.Not()):
            return "condition"
        case ast.UnaryOp():
            return "sign"
        case ast.Attribute(attr="T"):
            return "transposition"
        case ast.BinOp():
            return "operator"
    return "call"


def _operators(code: Code, node: ast.expr | ast.AugAssign, parent: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.AugAssign():
            symbols = [f"{symbol}=" for symbol in ("", *_ARITHMETIC[:5])]
            yield from _symbol_swaps(code, "operator", node.target, node.value, symbols)
            if isinstance(node.value, ast.Name):
                swapped = with_fields(node, target=node.value, value=node.target)
                yield code.replace(Rank.COMMON, "order", node, ast.unparse(swapped))
        case ast.BinOp():
            symbols = list(_ARITHMETIC if code.has_arrays else _ARITHMETIC[:-1])
            yield from _symbol_swaps(code, "operator", node.left, node.right, symbols)
            left, right = code.bracketed(node.left), code.bracketed(node.right)
            # Beside another operator, a new symbol alone would also change what binds first.
            if any(isinstance(each, ast.BinOp) for each in (node.left, node.right, parent)):
                for symbol in symbols[:4]:
                    yield code.replace(Rank.OPERATOR, "operator", node, f"{left} {symbol} {right}")
            yield from _rearranged(code, node)
        case ast.Compare():
            operands = [node.left, *node.comparators]
            for left_side, operator, right_side in zip(
                operands, node.ops, node.comparators, strict=False
            ):
                symbols = ["in", "not in"] if isinstance(operator, ast.In | ast.NotIn) else []
                symbols = symbols or list(_ORDERS)
                if code.sort_of(right_side) == LIST and isinstance(operator, ast.Eq | ast.NotEq):
                    symbols += [" in ", " not in "]
                yield from _symbol_swaps(code, "comparison", left_side, right_side, symbols)
            yield from _on_both_sides(code, node)
            if getattr(node.comparators[0], "elts", None) == []:
                symbol = "==" if isinstance(node.ops[0], ast.Eq) else "!="
                emptiness = f"len({code.source(node.left)}) {symbol} 0"
                yield code.replace(Rank.SLIP, "comparison", node, emptiness)
            if node.ops[1:]:
                shorter = with_fields(node, ops=node.ops[:1], comparators=node.comparators[:1])
                yield code.replace(Rank.COMMON, "comparison", node, ast.unparse(shorter))
        case ast.BoolOp():
            for value in node.values:
                yield code.replace(Rank.COMMON, "condition", node, code.source(value))


def _on_both_sides(code: Code, node: ast.Compare) -> Iterator[Edit]:
    """Whole records are compared for one of their fields, or the other way round."""
    sides = [node.left, node.comparators[0]]
    if node.ops[1:] or any(code.sort_of(side) in (NUMBER, OTHER) for side in sides):
        return
    wholes = [side.value for side in sides if isinstance(side, ast.Subscript)]
    for operands in (sides, wholes) if len(wholes) == 2 else (sides,):
        for index in ("[0]", "[1]", ""):
            left, right = (ast.Name(code.bracketed(each) + index) for each in operands)
            text = ast.unparse(ast.Compare(left, node.ops, [right]))
            yield code.replace(Rank.COMMON, "comparison", node, text)


def _symbol_swaps(
    code: Code, kind: str, left: ast.expr, right: ast.expr, symbols: list[str]
) -> Iterator[Edit]:
    between = _SYMBOL.finditer(code.text, code.span(left)[1], code.span(right)[0])
    if found := next((match for match in between if match[1]), None):
        line = code.text.count("\n", 0, found.start()) + 1
        yield from (
            Edit(_rank_of_swap(found[1], each), line, kind, *found.span(), each) for each in symbols
        )


def _rank_of_swap(old: str, new: str) -> Rank:
    is_rare = new in ("//", "**", "%", "@") and old not in ("*", "/", "^")
    return Rank.COMMON if is_rare else Rank.OPERATOR


def _rearranged(code: Code, node: ast.BinOp) -> Iterator[Edit]:
    left, right = node.left, node.right
    options: list[tuple[str, ast.AST]] = [("formula", left), ("formula", right)]
    if not isinstance(node.op, ast.Mult) and (code.sort_of(node), type(node.op)) != (
        NUMBER,
        ast.Add,
    ):
        options.append(("order", with_fields(node, left=right, right=left)))
    if isinstance(left, ast.BinOp):
        inner = ast.BinOp(left.right, node.op, right)
        options.append(("brackets", ast.BinOp(left.left, left.op, inner)))
    if isinstance(right, ast.BinOp):
        inner = ast.BinOp(left, node.op, right.left)
        options.append(("brackets", ast.BinOp(inner, right.op, right.right)))
    for kind, option in options:
        yield code.replace(Rank.COMMON, kind, node, ast.unparse(option))


def _other_functions(code: Code, node: ast.expr) -> Iterator[Edit]:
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


def _other_values(code: Code, node: ast.expr, parent: ast.AST) -> Iterator[Edit]:
    options: list[tuple[int, str, str]] = []
    match node:
        case ast.Name():
            if isinstance(parent, ast.Attribute) and node.id in ("np", "math", "self"):
                return
            if code.is_needed(node):
                return
            sort = code.sort_of(node)
            if isinstance(node.ctx, ast.Store) and code.trace.unknown_name:
                options.append((Rank.COMMON, "name", code.trace.unknown_name))
            for other in (name for name in code.variables if not code.is_unset(name, node.lineno)):
                alike = sort is None or code.trace.sorts.get(other, sort) == sort
                options.append((Rank.COMMON if alike else Rank.RARE, "name", other))
            if node.id == code.trace.unknown_name:
                words = (each for each in _CONSTANTS if each.startswith(node.id.capitalize()))
                options += [(Rank.SURE, "name", each) for each in words]
            if formula := code.outdated(node):
                options.append((Rank.COMMON, "outdated", code.source(formula)))
            if sort == NUMBER and isinstance(node.ctx, ast.Load):
                options += [(Rank.RARE, "name", each) for each in ("0", "1")]
        case ast.Constant(value=None):
            options = [(Rank.RARE, "constant", each) for each in ("0", "[]", "False")]
        case ast.Constant(value=bool()):
            pass
        case ast.Constant(value=int(value) | float(value)):
            kind = _kind_of(node, parent)
            numbers = {0, -1, -value, 2 * value, value / 2 if code.has_arrays else 1} - {value}
            options = [(Rank.COMMON, kind, repr(number)) for number in sorted(numbers)]
            options += [(Rank.RARE, kind, name) for name in code.of_sort(NUMBER)]
            sized = [name for name in code.of_sort(LIST, ARRAY) if name in code.parameters]
            options += [(Rank.RARE, kind, f"len({name})") for name in sized]
            if abs(value) > 99:
                options.append((Rank.COMMON, kind, "float('inf')"))
        case ast.List(ctx=ast.Load()) | ast.Tuple(ctx=ast.Load()) if not isinstance(
            parent, ast.Subscript
        ):
            items = [code.source(item) for item in node.elts]
            listed = "".join(f"{item}, " for item in items)
            other = f"[{listed}]" if isinstance(node, ast.Tuple) else listed
            options = [(Rank.COMMON, "type", other)]
            options += [(Rank.COMMON, "constant", "[]")] if len(items) == 1 else []
            options += [(Rank.RARE, "type", items[0])] if len(items) == 1 else []
            yield from _swapped(code, node.elts)
        case ast.Tuple():
            yield from _swapped(code, node.elts)
        case ast.Subscript(ctx=ast.Load()):
            whole, index = code.bracketed(node.value), code.source(node.slice)
            options = [(Rank.COMMON, "index", whole), (Rank.RARE, "index", index)]
            options.append((Rank.COMMON, "brackets", f"{whole}({index})"))
            if isinstance(parent, ast.Assign):
                options.append((Rank.RARE, "constant", "[]"))
        case ast.Slice():
            for bound in ("lower", "upper", "step"):
                if getattr(node, bound):
                    options.append(
                        (Rank.COMMON, "index", ast.unparse(with_fields(node, **{bound: None})))
                    )
            if (end := node.lower or node.upper) and not (node.lower and node.upper):
                at = code.source(end.left if isinstance(end, ast.BinOp) else end)
                others = [f":{at}"] if node.lower else [f"{at}:", f"{at} + 1:"]
                options += [(Rank.COMMON, "index", each) for each in others]
        case ast.Attribute(ctx=ast.Load()):
            options = [(Rank.COMMON, "brackets", f"{code.source(node)}()")]
            if getattr(node.value, "id", "") == "self":
                known = sorted(set(re.findall(r"\bself\.\w+", code.text)))
                options += [(Rank.COMMON, "name", each) for each in known]
    for rank, kind, text in options:
        yield code.replace(rank, kind, node, text)


def _swapped(code: Code, items: list[ast.expr]) -> Iterator[Edit]:
    for one, other in pairwise(items[:4]):
        (start, middle), (resume, end) = code.span(one), code.span(other)
        text = code.source(other) + code.text[middle:resume] + code.source(one)
        yield Edit(Rank.COMMON, one.lineno, "order", start, end, text)


def _calls(code: Code, call: ast.Call) -> Iterator[Edit]:
    name = called_name(call)
    yield from _swapped(code, call.args)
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


def _misused(code: Code, call: ast.Call, parent: ast.AST) -> Iterator[Edit]:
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


def _wrapped(code: Code, node: ast.expr, parent: ast.AST) -> Iterator[Edit]:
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
