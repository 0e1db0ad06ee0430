"""The student's code, as checks and figures see it."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, ParamSpec, TypeVar, overload

from msgspec.structs import replace

from mlgrade.sandbox.calls import Call, Step, Watch
from mlgrade.sandbox.live import live
from mlgrade.sandbox.values import Itself

Parameters = ParamSpec("Parameters")
Answer = TypeVar("Answer")
Send = Callable[[Call], Any]


class Student:
    def __init__(self, ask: Send, recall: Send) -> None:
        self._ask = ask
        self._recall = recall

    @overload
    def __call__(self, stub: type) -> Callable[..., Any]: ...

    @overload
    def __call__(self, stub: Callable[Parameters, object]) -> Callable[Parameters, object]: ...

    def __call__(self, stub: Any) -> Any:
        """The student's version of a stub. Pass what it returns through `expect` before use.

        Give the arguments by position where you can, since students may rename them. For a class,
        the result is a handle on which to call the object's methods.
        """
        return partial(_call, self._ask, stub)

    def recorded(self, stub: Callable[Parameters, Answer]) -> Callable[Parameters, Answer]:
        """The reference's version, as recorded when the cases were stored.

        Answers are played back in order, so the calls must not depend on the student's results.
        """
        namespace = getattr(stub, "__globals__", {})
        return partial(_call, lambda call: live(self._recall(call), namespace), stub)

    def attribute(self, handle: Any, name: str) -> object:
        """An attribute of an object that `student(...)` or `student.recorded(...)` made."""
        return handle._take(Step(name, is_attribute=True))

    def outcome(self, stub: Callable[..., object], *call: Any, **options: Any) -> object:
        """All that one call does, for `expect.same_outcome`. See `whole_call` for the rest."""
        return self._ask(whole_call(stub, *call, **options))

    def recorded_outcome(self, stub: Callable[..., object], *call: Any, **options: Any) -> object:
        return self._recall(whole_call(stub, *call, **options))


def whole_call(
    stub: Callable[..., object],
    arguments: Sequence[Any] = (),
    keywords: Mapping[str, Any] | None = None,
    *,
    steps: Sequence[Step] = (),
    typed: Sequence[str] = (),
    watch: Watch | None = None,
) -> Call:
    """One call. With `steps`, it makes an object, and the outcome of every step counts."""
    if watch == Watch() or watch is None:
        watch = Watch() if steps else None
    return Call(
        stub.__name__, tuple(arguments), dict(keywords or {}), tuple(steps), tuple(typed), watch
    )


class _Handle:
    """An object that stays in the student's process. Each method call is sent there."""

    def __init__(self, send: Send, stub: type, made_by: Call) -> None:
        self._send, self._stub, self._history = send, stub, made_by

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_") and not name.endswith("__"):
            raise AttributeError(name)
        return partial(self._method, name)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._method("__call__", *arguments, **keywords)

    def _method(self, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        return self._take(Step(name, arguments, keywords, _parameters(self._stub, name)))

    def _take(self, step: Step) -> Any:
        self._history = replace(self._history, steps=(*self._history.steps, step), encoded=None)
        value = self._send(self._history)
        return self if type(value) is Itself else value


@lru_cache(maxsize=1000)
def _parameters(stub: type, method: str) -> tuple[str, ...]:
    return tuple(inspect.signature(getattr(stub, method)).parameters)[1:]


def _call(send: Send, stub: Any, /, *arguments: Any, **keywords: Any) -> Any:
    call = Call(stub.__name__, arguments, keywords)
    value = send(call)
    return _Handle(send, stub, call) if isinstance(stub, type) else value
