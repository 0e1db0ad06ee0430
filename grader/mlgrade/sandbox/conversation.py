"""The grader's side of one request to a student's process.

While it waits for the answer, the grader serves the callbacks that the student's code makes, and
takes the time that both sides use out of the request's budget.
"""

import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from mlgrade.sandbox import frames, wire
from mlgrade.sandbox.calls import Budget, Call, Remembering, SandboxError, StandIns, Stopped
from mlgrade.sandbox.frames import Closed, Frame, Garbled
from mlgrade.sandbox.peer import Peer, Target, argument_place
from mlgrade.sandbox.process import Process

MAX_NESTING = 16
_WALL_FACTOR, _WALL_EXTRA = 30, 60.0
_LONGEST_PAUSE = 1.0
_INTERVAL = 0.05
_time_checks: list[Callable[[], None]] = []
"""One for each conversation that is running a callback, the innermost last."""


class OutOfTime(BaseException):
    """Time is up. It is no Exception, so that it gets out of any callback."""


class OverLimit(BaseException):
    """The process broke another limit, which the argument names."""


class Conversation(Peer):
    parity = 0

    def __init__(
        self,
        process: Process,
        budget: Budget,
        calls: Sequence[Call] = (),
        stand_ins: StandIns | None = None,
    ) -> None:
        self._process = process
        self._budget = budget
        self._calls = calls
        self._stand_ins = stand_ins or {}
        self.fault: Exception | None = None
        """How this process failed. A callback may have turned that into another error."""
        self._nesting = 0
        self._computing = False
        self._limits: _CallbackLimits | None = None
        self._own_time = 0.0
        # The backstop, for a process that neither computes nor sleeps, yet never answers.
        self._wall_left = budget.seconds * _WALL_FACTOR + _WALL_EXTRA
        self._watched_at = time.monotonic()

    def ask(self, kind: int, payload: bytes, expected: int) -> bytes:
        try:
            kind, payload = self.converse(kind, payload)
        finally:
            self._computing = False
            if self._limits:
                self._limits.close()
                self._charge_own_time()
        if kind != expected:
            raise Garbled
        self._inspect()
        return payload

    def converse(self, kind: int, payload: bytes) -> Frame:
        process = self._process
        computing = self._computing
        while True:
            self._computing = False
            process.meter.resume()
            try:
                kind, payload = process.exchange(frames.pack(kind, payload), self.watch)
            except (Closed, Garbled) as fault:
                self.fault = fault
                raise
            if kind != frames.INVOKE:
                self._budget.seconds -= process.meter.take()
                self._computing = computing
                return kind, payload
            if time.monotonic() - self._watched_at >= process.meter.leeway:
                self._charge_own_time()
                self.watch(False)
            if known := self._remembered(payload):
                kind, payload = frames.RESULT, known
                continue
            if self._limits is None:
                self._own_time = time.thread_time()
                self._limits = _CallbackLimits(self._check_callback)
            if self._nesting >= MAX_NESTING:
                raise OverLimit("it nested its calls to the functions it was given too deeply")
            self._nesting += 1
            self._computing = True
            kind, payload = self.answer(payload)
            self._nesting -= 1

    def _remembered(self, request: bytes) -> bytes | None:
        for stand_in in self._stand_ins.values():
            if type(stand_in) is Remembering and (answer := stand_in.memory.get(request)):
                return answer
        return None

    def watch(self, silent: bool) -> None:
        self._budget.seconds -= self._process.meter.take(silent)
        earlier, self._watched_at = self._watched_at, time.monotonic()
        # A long gap means that the grader was suspended, which is not the student's doing.
        self._wall_left -= min(self._watched_at - earlier, _LONGEST_PAUSE)
        if self._budget.seconds <= 0 or self._wall_left <= 0:
            raise OutOfTime
        self._inspect()

    def _inspect(self) -> None:
        if limit := self._process.broken_limit():
            raise OverLimit(limit)

    def _charge_own_time(self) -> None:
        if self._limits:
            earlier, self._own_time = self._own_time, time.thread_time()
            self._budget.seconds -= self._own_time - earlier

    def _check_callback(self) -> None:
        if self._computing and time.thread_time() - self._own_time > self._budget.seconds:
            raise OutOfTime

    def read(self, payload: bytes) -> Any:
        if len(payload) > frames.MAX_VALUE:
            raise Garbled
        try:
            return wire.decode(payload)
        except wire.WireError:
            raise Garbled from None

    def outgoing(self, value: object) -> object:
        return value

    def find(self, target: Target) -> Callable[..., object]:
        try:
            if isinstance(target, str):
                return self._stand_ins[target]
            position, index = argument_place(target)
            if callable(argument := self._calls[position].arguments[index]):
                return argument
        except LookupError:
            pass
        raise RuntimeError("this function was given to an earlier call")

    def failed(self, error: Exception) -> None:
        if isinstance(error, Stopped | SandboxError | Closed | Garbled):
            raise error


class _CallbackLimits:
    """Limits the grader's own functions while they work on arguments that a student chose.

    Until closed, it caps this process's memory and calls `check_time` from a timer.
    """

    def __init__(self, check_time: Callable[[], None]) -> None:
        self._undo: list[Callable[[], object]] = []
        if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
            return
        if not _time_checks:
            if sys.platform == "linux":
                from mlgrade.sandbox.linux.kernel import cap_memory

                self._undo.append(cap_memory())
            quiet = warnings.catch_warnings(action="ignore")
            quiet.__enter__()
            self._undo.append(lambda: quiet.__exit__(None, None, None))
            _handle_alarms()
            timer = signal.setitimer(signal.ITIMER_VIRTUAL, _INTERVAL, _INTERVAL)
            self._undo.append(lambda: signal.setitimer(signal.ITIMER_VIRTUAL, *timer))
        _time_checks.append(check_time)
        self._undo.append(_time_checks.pop)

    def close(self) -> None:
        while self._undo:
            self._undo.pop()()


@cache
def _handle_alarms() -> None:
    """Once, because setting a handler takes longer than most callbacks do."""
    if sys.platform != "win32":
        signal.signal(signal.SIGVTALRM, lambda *_: _time_checks and _time_checks[-1]())
