"""A student's functions as text and as a tree, with what is known of one run of them."""

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

Function = ast.FunctionDef
NUMBER, LIST, ARRAY, OTHER = "number", "list", "array", "other"
"""The sorts of value that call for different edits. `LIST` covers tuples and text too."""

RETURNS_NOTHING, CHANGES_AN_ARGUMENT = "nothing", "changes"

SEVERAL_NAMES, REPEATED, HELD, WHOLE_LINE = "names", "repeated", "held", "line"
SPREAD = (SEVERAL_NAMES, REPEATED, HELD)
"""These kinds of edit begin on their line, and go on below it."""
BEYOND_A_SLIP = (*SPREAD, WHOLE_LINE)
"""These kinds of edit change too much to earn points. They only show where the fault is."""

_AT_MARGIN = re.compile(r"[^\s#)]")
_WORK = (ast.BinOp, ast.Compare, ast.For, ast.While, ast.comprehension, ast.AugAssign, ast.If)
_NO_WORK = re.compile(
    r"(zeros|ones|empty|full)(_like)?|(as)?array|len|list|tuple|dict|float|int|str|bool|copy"
    r"|print|shape|NotImplementedError"
)


class Rank(IntEnum):
    """How soon an edit is tried. The likeliest cause should be found first."""

    SURE = -1
    """It clears up what is wrong whatever the function is for."""
    OPERATOR = 0
    SLIP = 1
    COMMON = 2
    RARE = 3
    SUGGESTED = 4
    REWRITTEN = 5


class Edit(NamedTuple):
    """`text` takes the place of the characters from `start` to `end`."""

    rank: int
    line: int
    kind: str
    start: int
    end: int
    text: str

    def applied_to(self, code: str) -> str:
        return f"{code[: self.start]}{self.text}{code[self.end :]}"


class Trace(NamedTuple):
    """What the code did on a case that it fails. An edit of a line that never ran cannot help."""

    lines: list[int]
    sorts: dict[str, str]
    """The sort of value that each local variable ended with."""
    empty: Sequence[str] = ()
    """The parameters that were given an empty value or zero."""
    crashed_at: int = 0
    unknown_name: str = ""
    """The name that a NameError was about."""
    functions: Sequence[str] = ()
    """All that the file defines."""
    symptom: str = ""
    """`RETURNS_NOTHING` or `CHANGES_AN_ARGUMENT`, where that was the fault."""


class Code:
    """One function or method, within the text of all those that are being edited."""

    def __init__(self, text: str, function: Function, trace: Trace) -> None:
        self.text, self.function, self.trace = text, function, trace
        self.lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.body = function.body[1:] if ast.get_docstring(function) else function.body
        self.parameters = [each.arg for each in (*function.args.args, *function.args.kwonlyargs)]
        self._ran = set(trace.lines)
        self.has_arrays = ARRAY in trace.sorts.values() or "np." in text

    @cached_property
    def names(self) -> list[ast.Name]:
        nodes = (node for statement in self.body for node in ast.walk(statement))
        return [node for node in nodes if isinstance(node, ast.Name)]

    @cached_property
    def variables(self) -> list[str]:
        stored = (name.id for name in self.names if isinstance(name.ctx, ast.Store))
        inner = (node.arg for node in ast.walk(self.function) if isinstance(node, ast.arg))
        return list(dict.fromkeys([*self.parameters, *stored, *inner]))

    @cached_property
    def indices(self) -> list[str]:
        """The variables that pick items somewhere in the function."""
        nodes = (node for node in ast.walk(self.function) if isinstance(node, ast.Subscript))
        return sorted({node.slice.id for node in nodes if isinstance(node.slice, ast.Name)})

    @cached_property
    def _settings(self) -> dict[str, list[ast.Name]]:
        settings: dict[str, list[ast.Name]] = {}
        for name in self.names:
            if isinstance(name.ctx, ast.Store) and name.id not in self.parameters:
                settings.setdefault(name.id, []).append(name)
        return settings

    def is_needed(self, target: ast.expr) -> bool:
        """Whether this alone sets a variable that is read, so that it has to stay."""
        name = getattr(target, "id", "")
        uses = sum(each.id == name for each in self.names)
        return self._settings.get(name) == [target] and uses > 1

    def outdated(self, name: ast.Name) -> ast.expr | None:
        """What a variable was worked out from, if that was before a loop that now reads it."""
        loop = next(each for each in self.body if last_line(each) >= name.lineno)
        if isinstance(loop, ast.For | ast.While) and len(self._settings.get(name.id, ())) == 1:
            for each in self.body[: self.body.index(loop)]:
                if isinstance(each, ast.Assign) and each.targets == self._settings[name.id]:
                    return each.value if isinstance(each.value, ast.Call | ast.BinOp) else None
        return None

    def is_unset(self, name: str, line: int) -> bool:
        """Whether the variable surely has no value yet, when this line first runs."""
        statement = next((each for each in self.body if last_line(each) >= line), self.body[-1])
        settings = self._settings.get(name, ())
        return bool(settings) and all(each.lineno > last_line(statement) for each in settings)

    def of_sort(self, *sorts: str) -> list[str]:
        """The variables that are of these sorts, or may be."""
        return [name for name in self.variables if self.trace.sorts.get(name, sorts[0]) in sorts]

    def sort_of(self, node: ast.AST) -> str | None:
        match node:
            case ast.Name():
                return self.trace.sorts.get(node.id)
            case ast.Constant(value=int() | float()) | ast.Call(func=ast.Name(id="len")):
                return NUMBER
            case ast.List() | ast.Tuple() | ast.ListComp() | ast.Call(func=ast.Name(id="range")):
                return LIST
            case ast.Compare() | ast.BoolOp() | ast.Lambda() | ast.Dict() | ast.Constant():
                return OTHER
            case ast.BinOp():
                sorts = (self.sort_of(node.left), self.sort_of(node.right))
                return next((sort for sort in (ARRAY, LIST, None) if sort in sorts), sorts[0])
            case ast.Subscript(slice=ast.Slice()):
                return self.sort_of(node.value)
        return None

    def keep_to(self, lines: set[int]) -> None:
        """Leave the other lines alone, as if they had not run."""
        self._ran &= lines

    def ran(self, node: ast.stmt | ast.expr) -> bool:
        return not self._ran.isdisjoint(range(node.lineno, last_line(node) + 1))

    def span(self, node: ast.stmt | ast.expr) -> tuple[int, int]:
        end = self._offset(last_line(node), node.end_col_offset or 0)
        return self._offset(node.lineno, node.col_offset), end

    def source(self, node: ast.stmt | ast.expr) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def bracketed(self, node: ast.expr) -> str:
        """Text that means the same inside any expression."""
        is_atom = isinstance(node, ast.Name | ast.Call | ast.Subscript | ast.Attribute | ast.List)
        return self.source(node) if is_atom else f"({self.source(node)})"

    def replace(self, rank: int, kind: str, node: ast.stmt | ast.expr, text: str) -> Edit:
        # Moved out of its brackets, an expression could bind otherwise or lose a line's end.
        if isinstance(node, ast.expr) and not text.isidentifier() and not _is_slice(node):
            text = f"({text})"
        return Edit(rank, node.lineno, kind, *self.span(node), text)

    def rewrite(self, rank: int, kind: str, line: int, rows: range, lines: list[str]) -> Edit:
        """Put whole lines in place of those numbered `rows`, which may be none."""
        start, end = self._starts[rows.start - 1], self._starts[rows.stop - 1]
        return Edit(rank, line, kind, start, end, "".join(f"{each}\n" for each in lines))

    def lines_of(self, statement: ast.stmt, margin: str | None = None) -> list[str]:
        """A statement's lines, perhaps moved to another margin."""
        lines = self.lines[statement.lineno - 1 : last_line(statement)]
        own = self.margin(statement)
        return lines if margin is None else [margin + line.removeprefix(own) for line in lines]

    def margin(self, statement: ast.stmt) -> str:
        """What stands before it on its line."""
        return self.lines[statement.lineno - 1][: statement.col_offset]

    def _offset(self, line: int, column: int) -> int:
        text = self.lines[line - 1]
        # The tree counts columns in bytes.
        width = column if text.isascii() else len(text.encode()[:column].decode())
        return self._starts[line - 1] + width


def last_line(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno


def size(node: ast.AST) -> int:
    return sum(isinstance(each, ast.expr | ast.stmt) for each in ast.walk(node))


def called_name(call: ast.Call) -> str:
    return getattr(call.func, "id", "") or getattr(call.func, "attr", "")


def functions_in(tree: ast.Module) -> Iterator[Function]:
    """Top-level functions, and the methods of top-level classes."""
    for node in tree.body:
        members = node.body if isinstance(node, ast.ClassDef) else [node]
        yield from (member for member in members if isinstance(member, Function))


def does_work(function: Function) -> bool:
    """False for a blank, a constant or an echo, which no edit may turn into points."""
    return any(
        isinstance(node, _WORK)
        or (isinstance(node, ast.Call) and not _NO_WORK.fullmatch(called_name(node)))
        or (isinstance(node, ast.Subscript) and getattr(node.value, "attr", "") != "shape")
        for statement in function.body
        for node in ast.walk(statement)
    )


def is_builtin(name: str) -> bool:
    return hasattr(builtins, name)


def definition_at(lines: list[str], line: int) -> tuple[int, int, str] | None:
    """The top-level definition that starts here: its first line, its last, and its text.

    Docstrings are left empty, since the text is compiled many times. The rest of the file need not
    be valid Python.
    """
    first = line
    while first > 1 and lines[first - 2].startswith("@"):
        first -= 1
    ends = [end for end in range(line, len(lines)) if _AT_MARGIN.match(lines[end])]
    # A line at the margin may be inside a string or brackets, so a few are tried.
    for end in [*ends, len(lines)][:30]:
        try:
            tree = ast.parse("\n".join(lines[first - 1 : end]))
        except (SyntaxError, ValueError):
            continue
        if not tree.body or not isinstance(tree.body[0], Function | ast.ClassDef):
            break
        own = lines[first - 1 : first - 1 + last_line(tree.body[0])]
        for node in (tree.body[0], *functions_in(ast.Module(tree.body[:1], []))):
            opening = node.body[0]
            if ast.get_docstring(node) and node.body[1:]:
                rows = range(opening.lineno - 1, last_line(opening))
                if node.lineno <= rows.start and rows.stop < node.body[1].lineno:
                    own[rows.start : rows.stop] = [""] * len(rows)
        return first, first + len(own) - 1, "\n".join(own)
    return None


def _is_slice(node: ast.expr) -> bool:
    parts = node.elts if isinstance(node, ast.Tuple) else [node]
    return any(isinstance(part, ast.Slice | ast.Starred) for part in parts)
