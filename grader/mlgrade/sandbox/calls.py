"""What the grader asks of a sandbox, and what it gets back.

All that comes back was made in the student's process, so none of it is to be trusted.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from msgspec import Struct

from mlgrade.loader.loaded import NO_RULES, Loaded, Raised, Rules
from mlgrade.submission import Source

StandIns = Mapping[str, Callable[..., object]]
Key = TypeVar("Key")
Kept = TypeVar("Kept")


class Remembering(Struct):
    """A stand-in whose result follows from plain arguments alone, so a request is answered once."""

    call: Callable[..., object]
    memory: "Memory[bytes, bytes]"
    """Answers by request, both as they cross the pipe."""

    def __call__(self, /, *arguments: object, **keywords: object) -> object:
        return self.call(*arguments, **keywords)


class Memory(dict[Key, Kept]):
    """It keeps the first entries that come, until they have used up its bytes of room."""

    def __init__(self, room: int) -> None:
        self._room = room

    def keep(self, key: Key, value: Kept, size: int) -> None:
        self._room -= size
        if self._room > 0:
            self[key] = value


class Step(Struct, frozen=True):
    """A method to call on an object, or an attribute to read."""

    name: str
    arguments: tuple[Any, ...] = ()
    keywords: dict[str, Any] = {}
    names: tuple[str, ...] = ()
    """The method's parameters, for feedback."""
    is_attribute: bool = False


class Watch(Struct, frozen=True, kw_only=True):
    """What belongs to the answer besides the returned value. The reply's value then holds it all.

    Arguments are named by position, or by keyword if that is how they are passed.
    """

    raises: tuple[str, ...] = ()
    prints: bool = False
    may_change: tuple[int | str, ...] = ()
    must_change: tuple[int | str, ...] = ()


class Call(Struct):
    """A call that can be repeated by itself, in any process that has loaded the file."""

    function: str
    arguments: tuple[Any, ...]
    keywords: dict[str, Any] = {}
    steps: tuple[Step, ...] = ()
    """What to do with the object that the call makes. With no `watch`, the last step replies."""
    typed: tuple[str, ...] = ()
    """The lines that `input()` reads."""
    watch: Watch | None = None
    encoded: bytes | None = None
    """For the sandbox to keep the wire form in, since one call is put to many students."""
    familiar: "dict[bytes, Familiar] | None" = None
    """Some replies that it has had, by their wire form. They need not be decoded again."""


class Opaque(Struct, frozen=True):
    """Stands for a value that is not plain data."""

    description: str
    """Such as "a generator"."""


class Returned(Struct):
    value: Any
    changed: tuple[int, ...] = ()
    """The positions of the arguments that the call changed. Keywords count after the others."""


class Familiar(Returned):
    """A reply that has passed before. Students share it, so its value must not be changed."""

    then: Call | None = None
    """The check's next call, if it made another."""


Reply = Returned | Raised


@dataclass
class Stopped(Exception):
    """The process ran out of time or died. The session starts a new one when next asked."""

    timed_out: bool
    reason: str = ""
    """Why it died, for the student: "it crashed Python (segmentation fault)"."""
    position: int = 0
    """Which of the calls was running, as far as is known."""
    line: int | None = None
    stack: tuple[str, ...] = ()
    """The student's top-level functions that were running, outermost first."""


class SandboxError(Exception):
    """Our own fault, which nothing in a submission can bring about."""


@dataclass
class Budget:
    """Seconds left, of computing or sleeping. Waiting for a busy machine is not counted."""

    seconds: float


class Session(Protocol):
    """One student's file, loaded."""

    loaded: Loaded

    def run(
        self, calls: Sequence[Call], budget: Budget, stand_ins: StandIns | None = None
    ) -> list[Reply]:
        """A reply for each call, or `Stopped`.

        Each call gets its own writable copies of the arguments. While they run, `stand_ins`
        replace the student's functions of those names. Stand-ins, and callables among the
        arguments, run on the grader's side, and their time comes out of the budget.
        """

    def take_printed(self) -> str:
        """What was printed since last asked, if the sandbox keeps prints."""

    def close(self) -> None: ...


class Sandbox(Protocol):
    confinement: str

    def open(self, source: Source, functions: Sequence[str], rules: Rules = NO_RULES) -> Session:
        """Load a file. Several sessions may be open at once."""

    def close(self) -> None: ...


LANDLOCK = "landlock+seccomp"
SECCOMP = "seccomp"
NONE = "none"
LEVELS = (LANDLOCK, SECCOMP, NONE)
"""Strongest first."""
