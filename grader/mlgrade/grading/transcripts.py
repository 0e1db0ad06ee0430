"""Sparing a check where it has passed the very same replies before.

A check's verdict, and each call that it makes, follow from the replies so far. Running it costs
more than the calls do, and many students' replies agree to the last bit. So each trial remembers a
few ways in which it was passed. Every call is still made of the student's own code, one at a time
and only once the earlier replies are in, so that it learns nothing sooner than the check tells it.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from hashlib import blake2b

from mlgrade.cases.suite import Trial
from mlgrade.sandbox import wire
from mlgrade.sandbox.calls import Call, Reply, Returned, Stopped

_MOST_WAYS, _MOST_BYTES = 6, 50_000
"""For one trial. The bytes are those of its later calls."""


class _Ways:
    def __init__(self) -> None:
        self.next: dict[bytes, Call | None] = {}
        """By a hash of the replies so far. None is where the check ended, and passed."""
        self.count = self.size = 0


@lru_cache(maxsize=50_000)
def _ways_of(trial: Trial) -> _Ways:
    return _Ways()


class Transcript:
    """One student's replies in one trial, of which the first is in already."""

    def __init__(
        self, trial: Trial, run: Callable[[Sequence[Call]], list[Reply]], first: Reply
    ) -> None:
        self._ways, self._run = _ways_of(trial), run
        self._hashes = [_hash(b"", first)]
        self._unjudged: list[Reply | Stopped] = []

    def follows_a_passing_way(self) -> bool:
        """Make the calls that the check would, for as long as the replies are known ones."""
        while self._hashes[-1] in self._ways.next:
            call = self._ways.next[self._hashes[-1]]
            if call is None:
                return True
            try:
                self._unjudged += self._ask([call])
            except Stopped as stopped:
                self._unjudged.append(stopped)
                break
        return False

    def run(self, calls: Sequence[Call]) -> list[Reply]:
        """For the check, which gets the replies that are in before any new call is made."""
        if not self._unjudged:
            return self._ask(calls)
        if isinstance(reply := self._unjudged.pop(0), Stopped):
            raise reply
        return [reply]

    def passed(self, calls: Sequence[Call]) -> None:
        """The check made these calls, and found nothing wrong."""
        ways, later = self._ways, calls[1:]
        size = ways.size + sum(len(call.encoded or b"") for call in later)
        # What a callback saw is no part of the replies.
        is_whole = all(call.encoded and not any(map(callable, call.arguments)) for call in later)
        if is_whole and all(self._hashes) and ways.count < _MOST_WAYS and size <= _MOST_BYTES:
            ways.next.update(zip(self._hashes, [*later, None], strict=True))
            ways.count, ways.size = ways.count + 1, size

    def _ask(self, calls: Sequence[Call]) -> list[Reply]:
        replies = self._run(calls)
        # It is hashed at once, since a check may change a value that it is given.
        self._hashes.append(_hash(self._hashes[-1], replies[0]))
        return replies


def _hash(earlier: bytes, reply: Reply) -> bytes:
    if type(reply) is not Returned:
        return b""
    said = wire.encode([reply.value, *reply.changed])
    return blake2b(said, digest_size=24, key=earlier).digest()
