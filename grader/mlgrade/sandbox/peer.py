"""Calls across the pipe, in either direction.

A student's code calls the grader's callbacks and stand-ins, and may pass them functions of its
own, which they call in turn. Callables cross as handles: odd for the student's, even for ours.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from numpy.random import Generator

from mlgrade.sandbox import frames, wire
from mlgrade.sandbox.callbacks import describe_error, rebuild_error
from mlgrade.sandbox.calls import Remembering
from mlgrade.sandbox.frames import Frame, Garbled

_BYTES_FOR_AN_ENTRY = 200

Target = str | int
"""A stand-in's name, or a handle's number."""


class Remote:
    """A callable in the other process."""

    def __init__(self, peer: "Peer", target: Target) -> None:
        self.peer = peer
        self.target = target
        self.__name__ = target if isinstance(target, str) else "function"

    def __call__(self, *arguments: object, **keywords: object) -> Any:
        if keywords:
            return self.peer.invoke(self.target, (*arguments, *keywords.values()), list(keywords))
        return self.peer.invoke(self.target, arguments, None)

    def __deepcopy__(self, memo: object) -> "Remote":
        return self


def argument_handle(position: int, index: int) -> int:
    """The handle of argument `index` of a batch's call."""
    return (position << 16 | index) << 1


def argument_place(handle: int) -> tuple[int, int]:
    return divmod(handle >> 1, 1 << 16)


class Peer(ABC):
    parity: int
    """Of the handles of this side's callables."""

    @abstractmethod
    def converse(self, kind: int, payload: bytes) -> Frame:
        """Send a message and return its answer, serving whatever is asked in between."""

    @abstractmethod
    def read(self, payload: bytes) -> Any: ...

    @abstractmethod
    def outgoing(self, value: object) -> object:
        """A value of this side's, as the wire carries it."""

    @abstractmethod
    def find(self, target: Target) -> Callable[..., object]: ...

    def invoke(self, target: Target, values: Sequence[object], names: list[str] | None) -> Any:
        """The last of `values` are passed by the keywords in `names`."""
        request = wire.encode([target, names, *map(self._lent, values)])
        if self.parity and len(request) > frames.MAX_VALUE:
            raise ValueError("the arguments are too large (over 2 MB)")
        kind, payload = self.converse(frames.INVOKE, request)
        try:
            if kind == frames.RESULT:
                result, *advanced = self.read(payload)
                if advanced:
                    generators = [value for value in values if type(value) is Generator]
                    for own, theirs in zip(generators, advanced, strict=True):
                        own.bit_generator.state = theirs.bit_generator.state
                return result
            if kind != frames.FAILURE:
                raise Garbled
            error = rebuild_error(self.read(payload))
        except (*wire.MALFORMED, AttributeError):
            raise Garbled from None
        raise error

    def answer(self, request: bytes) -> Frame:
        message = self.read(request)
        try:
            target, names, *values = message
            generators, is_plain = [], True
            for index, item in enumerate(values):
                if type(item) is wire.Handle:
                    values[index], is_plain = self._borrowed(item), False
                elif type(item) is Generator:
                    generators.append(item)
            function = self.find(target)
            if names:
                keywords = dict(zip(names, values[-len(names) :], strict=True))
                result = function(*values[: -len(names)], **keywords)
            else:
                result = function(*values)
            answer = wire.encode([self.outgoing(result), *generators])
            if is_plain and type(function) is Remembering:
                function.memory.keep(
                    request, answer, len(request) + len(answer) + _BYTES_FOR_AN_ENTRY
                )
            return frames.RESULT, answer
        except Exception as error:
            self.failed(error)
            return frames.FAILURE, wire.encode(describe_error(error))

    @abstractmethod
    def failed(self, error: Exception) -> None:
        """Raise `error` again if it is not to be reported to the caller."""

    def _lent(self, value: object) -> object:
        if type(value) is Remote and isinstance(value.target, int):
            return wire.Handle(value.target)
        return value if type(value) is Generator else self.outgoing(value)

    def _borrowed(self, handle: wire.Handle) -> Callable[..., object]:
        own = handle.number & 1 == self.parity
        return self.find(handle.number) if own else Remote(self, handle.number)
