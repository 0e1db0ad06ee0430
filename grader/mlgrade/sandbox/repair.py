"""The confined side of the search for a student's bug.

The grader asks for these by calling functions whose names begin with "@", which no student's can.
Two of them read code, and are asked of a process that has run none. The others run an edited
function in the student's process, and count the lines that it runs. That count, and not the clock,
ends an edit that loops for ever, so a search comes out the same on any machine.
"""

import __future__

import re
from collections.abc import Callable
from functools import lru_cache
from sys import gettrace, settrace
from types import CodeType, FrameType
from typing import Any

import numpy as np

from mlgrade.loader.edits.code import ARRAY, LIST, NUMBER, OTHER, Trace, definition_at
from mlgrade.loader.edits.editor import edits_of, globals_read
from mlgrade.sandbox.calls import Returned

FIND, EDITS, GLOBALS, REPORT, RUN = "@find", "@edits", "@globals", "@report", "@run"
OUT_OF_STEPS, UNREADABLE = "OutOfSteps", "Unreadable"

EDITED_FILE = "<edited>"
BETWEEN = "\n#@\n"
"""It parts the definitions of an edited text."""
_CATCH_ALL = re.compile(r"\bexcept\s*(?:BaseException\s*)?:")
_STUCK_ON_INFINITY = ("svd", "lstsq")
"""LAPACK may never return from these, and many an edit divides by zero."""
_ABSENT = object()
_STEPS_BETWEEN_LOOKS = 16


class OutOfSteps(BaseException):
    pass


class Unreadable(Exception):
    """The edit made text that is not Python."""


def run_request(function: str, text: str, steps: int, *, watched: bool = False) -> str:
    """The name under which to call `function` as `text` defines it, for at most so many steps."""
    return f"{RUN} {function} {steps} {int(watched)}\n{text}"


class Repairs:
    def __init__(self, namespace: dict[str, Any], call: Callable[[Any, list[Any]], Returned]):
        self._namespace, self._call = namespace, call
        self._used = self._left = self._room = self._line = 0
        self._lines: set[int] = set()
        self._sorts: dict[str, str] = {}
        self._empty: set[str] = set()

    def answer(self, request: str, arguments: list[Any]) -> Returned:
        if request.startswith(RUN):
            header, _, text = request.partition("\n")
            _, function, steps, watched = header.split()
            return self._run(function, text, int(steps), watched == "1", arguments)
        tools: dict[str, Callable[..., object]] = {
            FIND: _find,
            EDITS: _edits,
            GLOBALS: globals_read,
            REPORT: self._report,
        }
        return Returned(tools[request](*arguments))

    def _run(self, name: str, text: str, steps: int, watched: bool, given: list[Any]) -> Returned:
        codes, namespace = _compiled(text), self._namespace
        before = {each: namespace.get(each, _ABSENT) for code in codes for each in code.co_names}
        tracer, self._left, self._room = gettrace(), steps, 2 * steps + 2000
        try:
            for code in codes:
                exec(code, namespace)
            settrace(self._enter_watched if watched else self._enter)
            return self._call(namespace[name], given)
        finally:
            settrace(tracer)
            self._used += steps - self._left
            for each, value in before.items():
                if value is _ABSENT:
                    namespace.pop(each, None)
                else:
                    namespace[each] = value

    def _report(self) -> list[object]:
        """What has been run since the last report."""
        report = [self._used, sorted(self._lines), self._sorts, sorted(self._empty), self._line]
        self._used, self._lines, self._sorts, self._empty = 0, set(), {}, set()
        return report

    def _enter(self, frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_globals is self._namespace:
            return self._count
        if (
            frame.f_code.co_name in _STUCK_ON_INFINITY
            and np.isinf(frame.f_locals.get("a", 0)).any()
        ):
            raise np.linalg.LinAlgError("the matrix is not finite")
        return None

    def _count(self, frame: FrameType, event: str, argument: object) -> Any:
        self._left -= 1
        if self._left < 0 or (
            not self._left % _STEPS_BETWEEN_LOOKS and _is_swollen(frame, self._room)
        ):
            raise OutOfSteps
        return self._count

    def _enter_watched(self, frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_code.co_filename != EDITED_FILE:
            return self._enter(frame, event, argument)
        self._empty.update(name for name, value in frame.f_locals.items() if _is_empty(value))
        return self._watch

    def _watch(self, frame: FrameType, event: str, argument: object) -> Any:
        is_new = event == "line" and frame.f_lineno not in self._lines
        if event == "line":
            self._line = frame.f_lineno
            self._lines.add(self._line)
        if is_new or event == "return" or not self._left:
            for name, value in frame.f_locals.items():
                if value is not None:
                    self._sorts[name] = _sort_of(value)
        self._count(frame, event, argument)
        return self._watch


@lru_cache(maxsize=128)
def _compiled(text: str) -> list[CodeType]:
    """Compiling is most of a search's work, so the definitions that an edit leaves are kept."""
    codes, lines_above = [], 0
    for definition in text.split(BETWEEN):
        codes.append(_compiled_definition("\n" * lines_above + definition))
        lines_above += (definition + BETWEEN).count("\n")
    return codes


@lru_cache(maxsize=128)
def _compiled_definition(text: str) -> CodeType:
    # A bare `except` would catch OutOfSteps, and Python stops tracing once that is raised.
    text = _CATCH_ALL.sub("except Exception:", text) if "except" in text else text
    try:
        return compile(text, EDITED_FILE, "exec", __future__.annotations.compiler_flag, True)
    except SyntaxError:
        raise Unreadable from None


def _is_swollen(frame: FrameType, longest: int) -> bool:
    """A loop that doubles a list or squares a number would fill the memory within a few steps."""
    for value in frame.f_locals.values():
        kind = type(value)
        if kind is list or kind is tuple or kind is str:
            if len(value) > longest:
                return True
        elif kind is int and value.bit_length() > longest:
            return True
    return False


def _sort_of(value: object) -> str:
    if isinstance(value, int | float | np.number):
        return NUMBER
    if isinstance(value, list | tuple | str):
        return LIST
    return ARRAY if hasattr(type(value), "ndim") else OTHER


def _is_empty(value: Any) -> bool:
    if type(value) is np.ndarray:
        return not value.size
    return isinstance(value, int | float | list | tuple | str | dict | set) and not value


def _find(text: str, starts: list[int]) -> list[object]:
    lines = text.split("\n")
    return [found for start in starts if (found := definition_at(lines, start))]


def _edits(
    text: str, trace: list[Any], solution: str, first: int, last: int, is_further: bool
) -> list[object]:
    edits = edits_of(text, Trace(*trace), solution, range(first, last + 1), is_further=is_further)
    return [[int(edit.rank), *edit[1:]] for edit in edits]
