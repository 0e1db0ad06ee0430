"""The edits that the solution suggests.

It suggests only small pieces: a constant, a keyword, a function's name, a factor, a guard. So an
edit can mend an answer that is nearly there, and cannot write one.
"""

import ast
import copy
from collections.abc import Iterator, Sequence

from mlgrade.loader.edits.calls import with_argument
from mlgrade.loader.edits.code import Code, Edit, Function, Rank, called_name, size
from mlgrade.loader.edits.expressions import is_value
from mlgrade.loader.edits.slips import nodes_in
from mlgrade.loader.edits.statements import inserted

_LARGEST_PIECE = 6
"""In nodes of the syntax tree. `2 * len(y)` has five."""
_LARGEST_GUARD = 12
_HOLE = "__hole__"


def suggested_edits(code: Code, right: Function) -> Iterator[Edit]:
    pieces = _Pieces(right, code.parameters)
    for guard in pieces.guards:
        yield inserted(code, Rank.SUGGESTED, "guard", code.body[0], guard)
    for node, parent in nodes_in(code.body, code.function):
        if not isinstance(node, ast.expr) or not code.ran(node):
            continue
        is_read = is_value(code, node, parent)
        is_all = isinstance(parent, ast.Return)
        if isinstance(node, ast.Constant) or (is_read and size(node) <= 3 and not is_all):
            kind = "constant" if isinstance(node, ast.Constant) else "formula"
            yield from (code.replace(Rank.SUGGESTED, kind, node, each) for each in pieces.values)
        if is_read:
            for wrapper in pieces.wrappers:
                text = wrapper.replace(_HOLE, code.bracketed(node))
                yield code.replace(Rank.SUGGESTED, "formula", node, text)
        if isinstance(node, ast.Call):
            for keyword in pieces.keywords:
                text = with_argument(code, node, keyword)
                yield code.replace(Rank.SUGGESTED, "arguments", node, text)
            if isinstance(node.func, ast.Attribute):
                end = code.span(node.func)[1]
                for name in pieces.functions:
                    yield Edit(
                        Rank.SUGGESTED, node.lineno, "call", end - len(node.func.attr), end, name
                    )


class _Pieces:
    """The small parts of the solution's function, as text in the student's parameter names."""

    def __init__(self, right: Function, parameters: Sequence[str]) -> None:
        own = [each.arg for each in right.args.args]
        self._names = dict(zip(own, parameters, strict=False))
        stored = (node for node in ast.walk(right) if isinstance(node, ast.Name))
        self._locals = {node.id for node in stored if isinstance(node.ctx, ast.Store)} - set(own)
        body = right.body[1:] if ast.get_docstring(right) else right.body
        nodes = [node for node, _ in nodes_in(body, right)]
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        values = (ast.Constant, ast.BinOp, ast.Call, ast.Subscript, ast.Compare)
        results = [node.value for node in nodes if isinstance(node, ast.Return)]
        self.values = self._texts([n for n in nodes if isinstance(n, values) and n not in results])
        self.keywords = self._texts([keyword for call in calls for keyword in call.keywords])
        self.wrappers = self._texts([each for node in nodes for each in _with_a_hole(node)])
        self.functions = sorted({called_name(c) for c in calls if hasattr(c.func, "attr")})
        guards = [node for node in body if isinstance(node, ast.If) and not node.orelse]
        guards = [node for node in guards if isinstance(node.body[0], ast.Return | ast.Raise)]
        self.guards = [" ".join(text.split()) for text in self._texts(list(guards), _LARGEST_GUARD)]

    def _texts(self, nodes: list[ast.AST], largest: int = _LARGEST_PIECE) -> list[str]:
        texts = []
        for node in nodes:
            names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
            if size(node) - (_HOLE in names) <= largest and names.isdisjoint(self._locals):
                renamed = copy.deepcopy(node)
                for each in ast.walk(renamed):
                    if isinstance(each, ast.Name):
                        each.id = self._names.get(each.id, each.id)
                texts.append(ast.unparse(renamed))
        return list(dict.fromkeys(texts))


def _with_a_hole(node: ast.AST) -> Iterator[ast.AST]:
    """What the node does to one of its operands, with a hole where that operand was."""
    match node:
        case ast.BinOp():
            operands = [node.left, node.right]
        case ast.Call(func=ast.Attribute(value=receiver), args=arguments):
            operands = arguments[:1] if getattr(receiver, "id", "") == "np" else [receiver]
        case ast.Call(args=arguments):
            operands = arguments[:1]
        case ast.Subscript(ctx=ast.Load()):
            operands = [node.value]
        case _:
            return
    for operand in operands:
        yield copy.deepcopy(node, {id(operand): ast.Name(_HOLE)})
