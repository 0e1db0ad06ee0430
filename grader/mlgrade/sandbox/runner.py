"""Calling a student's functions, in whichever process holds them."""

import random
import sys
from collections.abc import Callable, Collection, Iterable
from traceback import walk_tb
from typing import Any

import numpy as np

from mlgrade.loader.loaded import Raised
from mlgrade.sandbox.calls import Reply, StandIns
from mlgrade.sandbox.observing import Caller
from mlgrade.sandbox.repair import EDITED_FILE, Repairs
from mlgrade.sandbox.stand_ins import Substitution
from mlgrade.submission import Source
from mlgrade.text import shortened

MAX_MESSAGE = 1000


def may_be_random(source: Source, allowed_imports: Collection[str]) -> bool:
    """Seeding costs more than a small call does, so it is left out where it cannot matter."""
    texts = (source.text, *source.modules.values())
    return bool(allowed_imports) or any("rand" in text for text in texts)


def seed() -> None:
    random.seed(0)
    np.random.seed(0)
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(0)


class Runner:
    def __init__(
        self,
        namespace: dict[str, Any],
        file: str,
        *,
        seeded: bool,
        on_error: Callable[[BaseException], None] | None = None,
    ) -> None:
        self._namespace = namespace
        self._caller = Caller(namespace)
        self._repairs = Repairs(namespace, self._caller.call)
        self._file = file
        self._seeded = seeded
        self._seeded_for: set[str] = set()
        self._on_error = on_error
        self._substitution: Substitution | None = None

    def run(
        self,
        calls: Iterable[tuple[str, list[Any]]],
        functions: Collection[str],
        stand_ins: StandIns | None,
        deliver: Callable[[Reply], None],
    ) -> None:
        """Make calls of `functions`, whose arguments are the student's to change.

        Each reply must be copied when delivered, since the next call may reuse its arrays.
        """
        # A callback may run a batch of its own, which must not see this one's stand-ins.
        outer, self._substitution = self._substitution, None
        if outer:
            outer.remove()
        elif self._seeded and self._seeded_for != set(functions):
            # Once for each function. Seeding every call would hide that it is random.
            self._seeded_for = set(functions)
            seed()
        try:
            self._caller.use_helpers(stand_ins or ())
            if stand_ins:
                stand_ins = {name: self._caller.reviving(each) for name, each in stand_ins.items()}
                called = [self._namespace.get(name) for name in functions]
                self._substitution = Substitution(self._namespace, stand_ins, called)
                self._substitution.install()
            for function, arguments in calls:
                deliver(self._call(function, arguments))
        finally:
            if self._substitution:
                self._substitution.remove()
            self._substitution = outer
            if outer:
                outer.install()

    def _call(self, name: str, arguments: list[Any]) -> Reply:
        try:
            if name not in self._namespace:
                if name.startswith("@"):
                    return self._repairs.answer(name, arguments)
                raise NameError(f"name {name!r} is not defined")
            return self._caller.call(self._namespace[name], arguments)
        except BaseException as error:
            if self._on_error:
                self._on_error(error)
            return self._raised(error)

    def _raised(self, error: BaseException) -> Raised:
        try:
            message = str(error)
        except BaseException:
            message = ""
        raised = Raised(_text(type(error).__name__), _text(message))
        for frame, line in walk_tb(error.__traceback__):
            code = frame.f_code
            if self._file:
                own = code.co_filename in (self._file, EDITED_FILE)
            else:  # A notebook's cells each have a file name of their own.
                own = frame.f_globals is self._namespace and code.co_name != "_forward"
            if own:
                raised.line = line
                raised.function = code.co_qualname.partition(".")[0]
        return raised


def _text(text: str) -> str:
    return shortened(text, MAX_MESSAGE).encode(errors="replace").decode()
