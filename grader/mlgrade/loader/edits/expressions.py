"""Edits within a line: an operator, a comparison, a name, a constant, an axis, an index."""

import ast
import re
from collections.abc import Iterator

from mlgrade.loader.edits.calls import (
    argument_edits,
    misused_methods,
    other_functions,
    swapped_neighbours,
)
from mlgrade.loader.edits.code import (
    ARRAY,
    LIST,
    NUMBER,
    OTHER,
    Code,
    Edit,
    Rank,
)
from mlgrade.loader.edits.slips import nodes_in, slips_of, with_fields
from mlgrade.loader.edits.wrappers import wrapped

_ARITHMETIC = ("+", "-", "*", "/", "//", "**", "%", "@")
_ORDERS = ("<", "<=", ">", ">=", "==", "!=")
_SYMBOL = re.compile(r"#[^\n]*|(not\s+in|is\s+not|in|is|[-+*/%@^&|<>=!]+)")
_CONSTANTS = ("True", "False", "None")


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
            yield from other_functions(code, node)
        else:
            yield from _other_values(code, node, parent)
        if isinstance(node, ast.Call):
            yield from argument_edits(code, node)
            yield from misused_methods(code, node, parent)
        if is_value(code, node, parent):
            yield from wrapped(code, node, parent)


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
                words = (each for each in _CONSTANTS if node.id in (each[0], each.lower()))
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
            yield from swapped_neighbours(code, node.elts)
        case ast.Tuple():
            yield from swapped_neighbours(code, node.elts)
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
