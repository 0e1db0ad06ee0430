"""Making one call in the student's process, and noting all that it did.

Most calls are a function and its arguments. A call may also have keywords, lines for `input()`, and
steps to take on the object that it makes. With a `Watch`, exceptions, prints and changed arguments
become part of the value that is sent back, so the grader compares them like any other value.

An object never leaves this process. A call carries its object's whole history, and so can be
repeated anywhere. The latest object is kept, so that the next step need not repeat the others.
"""

import builtins
import io
import marshal
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
from numpy import ndarray

from mlgrade.sandbox import wire
from mlgrade.sandbox.calls import Returned, Watch
from mlgrade.sandbox.live import live, table_snapshot
from mlgrade.sandbox.objects import Borrowed
from mlgrade.sandbox.plain import copied, plain
from mlgrade.sandbox.values import ITSELF, Itself, Observed, Thrown, Transcript

MAX_PRINTED = 100_000

_NO_OBJECT = object()
BUILT_IN_FOR: dict[str, Any] = {f"__{f.__name__}__": f for f in (len, str, repr, bool, iter, next)}
"""Python has fallbacks for these, such as `__len__` for `bool`, which right answers may use."""


class Caller:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self._helpers: frozenset[str] = frozenset()
        self._kept: tuple[list[object], Any] = ([], None)
        """The history of the latest object, and the object."""

    def use_helpers(self, names: Collection[str]) -> None:
        """Say which functions have stand-ins. An object made with others must be made again."""
        self._helpers = frozenset(names)

    def reviving(self, stand_in: Callable[..., object]) -> Callable[..., object]:
        """The stand-in, giving real objects where the wire gave plain data."""

        def answer(*arguments: object, **keywords: object) -> object:
            return self._revived(stand_in(*arguments, **keywords))

        def call(*arguments: object, **keywords: object) -> object:
            value = answer(*arguments, **keywords)
            if type(value) is Itself:
                return Borrowed(partial(answer, *deepcopy(arguments), **deepcopy(keywords)))
            return value

        return call

    def call(self, function: Any, arguments: list[Any]) -> Returned:
        if not arguments or type(arguments[-1]) is not wire.Extras:
            return self._simple(function, arguments, {})
        *arguments, extras = arguments
        with _typing(extras.typed, self._namespace):
            if extras.watch is not None:
                return self._watched(function, arguments, extras, Watch(**extras.watch))
            if extras.history[1:]:
                return self._last_step(function, arguments, extras)
            return self._simple(function, arguments, extras.keywords)

    def _simple(
        self, function: Any, arguments: list[Any], keywords: dict[str, Any], own: Any = _NO_OBJECT
    ) -> Returned:
        """`own` is the object whose method this is. The arguments are revived in place."""
        before, look = list(map(_quick_snapshot, arguments)), _quick_snapshot
        if keywords or None in before:
            before = self._revive(arguments, range(len(arguments)))
            before, look = before + self._revive(keywords, keywords), _snapshot
        value = function(*arguments, **keywords)
        value = ITSELF if value is own or type(value) is function else plain(value)
        after = list(map(look, [*arguments, *keywords.values()]))
        if after == before:
            return Returned(value)
        return Returned(value, tuple(i for i, old in enumerate(before) if old != after[i]))

    def _last_step(self, kind: Any, arguments: list[Any], extras: wire.Extras) -> Returned:
        history: list[object] = [kind, self._helpers, *extras.history]
        (earlier, own), self._kept = self._kept, ([], None)
        if earlier != history[:-1] or extras.typed:
            own = kind(*self._revived(arguments), **self._revived(extras.keywords))
            for step in extras.history[1:-1]:
                method, given, keywords = _step(own, step)
                method(*self._revived(given), **self._revived(keywords))
        reply = self._simple(*_step(own, extras.history[-1]), own)
        self._kept = (history, own)
        return reply

    def _watched(
        self, function: Any, arguments: list[Any], extras: wire.Extras, watch: Watch
    ) -> Returned:
        steps = extras.history[1:]
        if not steps:
            return self._observe(watch, function, arguments, extras.keywords)
        made: list[Any] = []

        def make(*given: Any, **keywords: Any) -> object:
            made.append(function(*given, **keywords))
            return ITSELF

        replies = [self._observe(watch, make, arguments, extras.keywords)]
        for step in steps if made else ():
            replies.append(self._observe(watch, *_step(made[0], step), made[0]))
        return Returned(Transcript([reply.value for reply in replies]))

    def _observe(
        self,
        watch: Watch,
        function: Any,
        arguments: list[Any],
        keywords: dict[str, Any],
        own: Any = _NO_OBJECT,
    ) -> Returned:
        printed = _Printed()
        with ExitStack() as stack:
            if watch.prints:
                stack.enter_context(redirect_stdout(printed))
            try:
                reply = self._simple(function, arguments, keywords, own)
            except Exception as error:
                reply = Returned(_expected(error, watch.raises))
        given: dict[Any, Any] = dict(enumerate(arguments)) | keywords
        free = {*watch.may_change, *watch.must_change}
        changed = tuple(i for i, key in enumerate(given) if i in reply.changed and key not in free)
        value = reply.value
        if watch.prints or watch.must_change:
            after = {key: plain(given[key]) for key in watch.must_change if key in given}
            value = Observed(value, plain(printed.getvalue()) if watch.prints else None, after)
        # A later step may change the arrays that this one returned.
        return Returned(value if own is _NO_OBJECT else copied(value), changed)

    def _revived(self, value: Any) -> Any:
        is_plain = type(value) is ndarray or _quick_snapshot(value) is not None
        return value if is_plain else live(value, self._namespace)

    def _revive(self, arguments: Any, keys: Iterable[int | str]) -> list[object]:
        """Put real objects in place of plain data, and return a snapshot of each argument."""
        snapshots = []
        for key in keys:
            if (snapshot := _quick_snapshot(arguments[key])) is None:
                arguments[key] = live(arguments[key], self._namespace)
                snapshot = _snapshot(arguments[key])
            snapshots.append(snapshot)
        return snapshots


def _step(own: Any, encoded: bytes) -> tuple[Any, list[Any], dict[str, Any]]:
    """The method and its arguments. It is looked up when called, so its absence is an outcome."""
    name, arguments, keywords, is_attribute = wire.decode_own(encoded)
    if is_attribute:
        return partial(getattr, own, name), [], {}
    if name in BUILT_IN_FOR:
        return partial(BUILT_IN_FOR[name], own), [], {}
    return lambda *args, **named: getattr(own, name)(*args, **named), arguments, keywords


def _expected(error: Exception, kinds: Collection[str]) -> Thrown:
    """Raises the error again unless it is of one of these kinds."""
    for kind in type(error).__mro__:
        if kind.__name__ in kinds and not isinstance(error, NotImplementedError):
            return Thrown(kind.__name__, plain(str(error)[:200]))
    raise error


def _quick_snapshot(value: Any) -> object:
    """What would show that a value has changed, if it is made of built-in types and arrays."""
    kind = type(value)
    if kind is ndarray:
        return value.shape, value.tobytes()
    if kind in wire.SIMPLE:
        return ()
    try:
        # These bytes are only ever compared. Version 2 does not depend on reference counts.
        return marshal.dumps(value, 2)
    except ValueError:
        return None


def _snapshot(value: Any) -> object:
    if (snapshot := _quick_snapshot(value)) is not None:
        return snapshot
    if callable(value) or isinstance(value, np.random.Generator | Iterator):
        return ()
    return table_snapshot(value) or wire.encode(plain(value))


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_PRINTED - self.tell())])
        return len(text)


@contextmanager
def _typing(lines: list[str], namespace: dict[str, Any]) -> Iterator[None]:
    """Answer `input()` with these lines. Its prompt is no part of what the call prints."""
    if not lines:
        yield
        return

    def answer(prompt: object = "") -> str:
        if line := sys.stdin.readline():
            return line.removesuffix("\n")
        raise EOFError("your code asked for more input than there is")

    scope = namespace.get("__builtins__", builtins)
    names = scope if isinstance(scope, dict) else vars(scope)
    earlier = names["input"], sys.stdin
    names["input"], sys.stdin = answer, io.StringIO("".join(f"{line}\n" for line in lines))
    try:
        yield
    finally:
        names["input"], sys.stdin = earlier
