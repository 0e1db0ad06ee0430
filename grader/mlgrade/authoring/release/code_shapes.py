"""Recognising a function's body in other code, whatever its variables are called."""

import ast
import builtins
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from mlgrade.authoring.release.inlining import (
    Body,
    assignments,
    body_of,
    nodes_in,
    without_calls,
    without_temporaries,
)

# Fewer operations than this, as in `X @ theta - y`, are everyday code. They count only as the
# whole of a function.
_TELLING = 4
_OPERATIONS = (
    ast.BinOp,
    ast.UnaryOp,
    ast.Call,
    ast.Compare,
    ast.Subscript,
    ast.comprehension,
    ast.AugAssign,
)
BLOCKS = ("body", "orelse")
_NO_PART_IN_SHAPE = {"ctx", "type_comment", "annotation", "returns", "kind"}


@dataclass(frozen=True)
class Shape:
    """One way to write a body."""

    body: Body
    fixed: Collection[str]
    """The names that are not variables: imports and builtins, above all."""

    @cached_property
    def is_telling(self) -> bool:
        return _operations(self.body) >= _TELLING

    @cached_property
    def steps(self) -> Body:
        """Without a bare `return x`, since a check would go on to use the answer."""
        return self.body if _operations(self.body[-1:]) else self.body[:-1]


def shapes_of(function: ast.FunctionDef, module: ast.Module) -> list[Shape]:
    """The body as it is, without its temporary variables, and without its calls to neighbours."""
    body = body_of(function)
    imports = [n for n in (*module.body, *body) if isinstance(n, ast.Import | ast.ImportFrom)]
    fixed = {alias.asname or alias.name for node in imports for alias in node.names}
    variables = {parameter.arg for parameter in function.args.args} | assignments(body).keys()
    fixed = (fixed | vars(builtins).keys()) - variables
    functions = (node for node in module.body if isinstance(node, ast.FunctionDef))
    neighbours = {each.name: each for each in functions if each is not function}
    plain = without_temporaries(body)
    ways = [body, *([plain] if len(plain) < len(body) else [])]
    if not _words(plain).isdisjoint(neighbours):
        ways.append(without_calls(plain, neighbours))
    # In a short body, whom it calls is most of what there is to know.
    named = fixed | (neighbours.keys() - variables)
    sizes = [(way, _operations(way)) for way in ways]
    return [Shape(way, fixed if size >= _TELLING else named) for way, size in sizes if size]


class Haystack:
    """Code to look for shapes in."""

    def __init__(self) -> None:
        self._pieces: list[_Piece] = []

    def add(self, place: str, module: ast.Module) -> None:
        functions = [node for node in ast.walk(module) if isinstance(node, ast.FunctionDef)]
        script = [node for node in module.body if not isinstance(node, ast.FunctionDef)]
        self._pieces += [_Piece(place, body_of(each), is_function=True) for each in functions]
        self._pieces.append(_Piece(place, script, is_function=False))

    def find(self, shape: Shape, *, even_if_short: bool) -> str | None:
        """The first place that has this shape."""
        is_telling = shape.is_telling
        if not is_telling and not even_if_short:
            return None
        words = _words(shape.body, shape.fixed)
        for piece in self._pieces:
            if words <= piece.words and (piece.holds if is_telling else piece.amounts_to)(shape):
                return piece.place
        return None


class _Piece:
    """A function's body, or the statements outside all functions."""

    def __init__(self, place: str, body: Body, *, is_function: bool) -> None:
        self.place = place
        self.words = _words(body)
        self._body = body
        self._is_function = is_function

    @cached_property
    def _ways(self) -> tuple[Body, ...]:
        plain = without_temporaries(self._body)
        return (self._body, plain) if len(plain) < len(self._body) else (self._body,)

    @cached_property
    def _nodes(self) -> dict[type, list[ast.AST]]:
        by_type: dict[type, list[ast.AST]] = {}
        for node in nodes_in([ast.Module(way, []) for way in self._ways]):
            by_type.setdefault(type(node), []).append(node)
        return by_type

    @cached_property
    def _blocks(self) -> list[Body]:
        nodes = (node for same in self._nodes.values() for node in same)
        blocks = (getattr(node, part, None) for node in nodes for part in BLOCKS)
        return [block for block in blocks if isinstance(block, list)]

    def amounts_to(self, shape: Shape) -> bool:
        return self._is_function and any(
            _Matcher(shape.fixed, loosely=False).fits(shape.body, way) for way in self._ways
        )

    def holds(self, shape: Shape) -> bool:
        pattern: object
        candidates: Iterator[object]
        match shape.body:
            case [ast.Return(value=pattern)]:
                candidates = iter(self._nodes.get(type(pattern), ()))
            case _:
                pattern = steps = shape.steps
                candidates = (
                    block[start : start + len(steps)]
                    for block in self._blocks
                    for start in range(len(block) - len(steps) + 1)
                )
        return any(_Matcher(shape.fixed, loosely=True).fits(pattern, each) for each in candidates)


class _Matcher:
    """Each variable of the pattern stands for one thing: a name or, `loosely`, any value."""

    def __init__(self, fixed: Collection[str], loosely: bool) -> None:
        self._fixed = fixed
        self._loosely = loosely
        self._bound: dict[str, str] = {}

    def fits(self, pattern: object, code: object) -> bool:
        if type(pattern) is not type(code) and type(pattern) in _OPERATIONS:
            return False  # Nearly every attempt ends here, and the cases below are slow to try.
        match pattern, code:
            case list(), list():
                return len(pattern) == len(code) and all(map(self.fits, pattern, code))
            case ast.Name(id=name), ast.expr() as value if name not in self._fixed:
                is_allowed = self._loosely or isinstance(value, ast.Name)
                spelling = value.id if isinstance(value, ast.Name) else ast.dump(value)
                return is_allowed and self._bind(name, spelling)
            case ast.arg(arg=name), ast.arg(arg=other):
                return self._bind(name, other)
            case ast.FunctionDef() as inner, ast.FunctionDef() as theirs:
                return self._bind(inner.name, theirs.name) and self.fits(
                    [inner.args, body_of(inner)], [theirs.args, body_of(theirs)]
                )
            case ast.Return(value=answer), ast.Assign(value=used) | ast.Expr(value=used):
                return self.fits(answer, used)
            case ast.AST(), _:
                return type(pattern) is type(code) and all(
                    self.fits(value, getattr(code, field, None))
                    for field, value in ast.iter_fields(pattern)
                    if field not in _NO_PART_IN_SHAPE
                )
        return pattern == code

    def _bind(self, name: str, value: str) -> bool:
        return self._bound.setdefault(name, value) == value


def _operations(body: Sequence[ast.stmt]) -> int:
    nodes = list(nodes_in(body))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    # `A.T` is an operation, but the `np.linalg` of `np.linalg.solve(A, b)` is only a name.
    called |= {node.value for node in called if isinstance(node, ast.Attribute)}
    return sum(
        isinstance(node, _OPERATIONS) or (isinstance(node, ast.Attribute) and node not in called)
        for node in nodes
    )


def _words(body: Body, names: Collection[str] | None = None) -> set[object]:
    """Operators, attributes and these names, or all. Code that lacks one cannot hold the shape."""
    words: set[object] = set()
    for node in nodes_in(body):
        if isinstance(node, ast.Attribute):
            words.add(node.attr)
        elif isinstance(node, ast.Name) and (names is None or node.id in names):
            words.add(node.id)
        elif isinstance(node, ast.operator | ast.cmpop | ast.comprehension | ast.For | ast.While):
            words.add(type(node))
    return words
