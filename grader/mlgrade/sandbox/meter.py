"""How much time a student's process has had, leaving out its waits for a busy machine."""

import io
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress

TICK = 0.005
"""How often a process that has not answered is looked at."""
_BUSY_SHARE = 0.8


class WallMeter:
    """For systems that do not show another process's CPU time: the time it keeps us waiting."""

    leeway = 0.0
    """How long a reading can be put off during a quick exchange of messages."""

    def __init__(self) -> None:
        self._since = time.monotonic()

    def resume(self) -> None:
        """We begin to wait for the process."""
        self._since = time.monotonic()

    def take(self, silent: bool = False) -> float:
        """Seconds used since last asked. `silent` says that it has just let a tick go by."""
        since, self._since = self._since, time.monotonic()
        return self._since - since


class ProcessMeter(WallMeter):
    """CPU time from the kernel, and sleep by sampling the process's state."""

    leeway = TICK / 5

    def __init__(self, pid: int) -> None:
        self._clock = (~pid << 3) | 2  # What clock_getcpuclockid(3) gives.
        self._pid = pid
        self._cpu = time.clock_gettime(self._clock)
        self._asleep: tuple[float, float] | None = None

    def resume(self) -> None:
        pass

    def take(self, silent: bool = False) -> float:
        before = self._cpu
        slept = 0.0
        with suppress(OSError):  # It has died, which the pipe will show, or /proc hides it.
            self._cpu = time.clock_gettime(self._clock)
            # Its state is slow to read, and one that computed for most of a tick is not asleep.
            if silent and self._cpu - before > TICK * _BUSY_SHARE:
                self._asleep = None
            elif silent:
                slept = self._slept()
        return self._cpu - before + slept

    def _slept(self) -> float:
        earlier, now = self._asleep, time.monotonic()
        asleep = set(thread_states(self._pid)) == {"S"}
        self._asleep = (now, self._cpu) if asleep else None
        # One sample proves nothing: the process may have replied while we waited for a CPU.
        if not asleep or earlier is None:
            return 0.0
        return now - earlier[0] if earlier[1] == self._cpu else TICK


def thread_states(pid: int) -> Iterator[str]:
    """Linux's letter for each thread of a process: S if it sleeps, Z if it has ended."""
    for thread in os.listdir(f"/proc/{pid}/task"):  # noqa: PTH208
        path = f"/proc/{pid}/task/{thread}/stat"
        with suppress(FileNotFoundError, ProcessLookupError), io.FileIO(path) as file:
            yield chr(file.read(1000).rpartition(b") ")[2][0])


def meter_for(pid: int) -> WallMeter:
    if sys.platform == "linux":
        with suppress(OSError):
            return ProcessMeter(pid)
    return WallMeter()
