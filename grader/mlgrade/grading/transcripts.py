"""Sparing a check where it has passed the very same replies before.

A check's verdict, and each call that it makes, follow from the replies so far. Running it costs
more than the calls do, and many students' replies agree to the last bit. So a call remembers a few
replies that went on to pass, each with the call that came next. Every call is still made of the
student's own code, and only once the earlier replies are in, so it learns nothing any sooner.
"""

from collections.abc import Callable, Sequence

from mlgrade.sandbox import messages
from mlgrade.sandbox.calls import Call, Familiar, Reply, Returned, Stopped

_MOST_REPLIES, _MOST_BYTES = 6, 30_000
"""For one call, and for one way through a trial."""


class Transcript:
    """One student's replies in one trial, of which the first is in already."""

    def __init__(self, run: Callable[[Sequence[Call]], list[Reply]], call: Call, reply: Reply):
        self._run = run
        self._calls, self._first = [call], reply
        self._unjudged: list[Reply | Stopped] = []
        self._said: list[bytes] = []

    def follows_a_passing_way(self) -> bool:
        """Make the calls that the check would, for as long as the replies are familiar."""
        reply = self._first
        while type(reply) is Familiar:
            if reply.then is None:
                return True
            self._calls.append(reply.then)
            try:
                (reply,) = self._run([reply.then])
            except Stopped as stopped:
                self._unjudged.append(stopped)
                return False
            self._unjudged.append(reply)
        self._note(reply)
        return False

    def run(self, calls: Sequence[Call]) -> list[Reply]:
        """For the check, which gets the replies that are in before any new call is made."""
        if self._unjudged:
            if isinstance(reply := self._unjudged.pop(0), Stopped):
                raise reply
            return [reply]
        (reply,) = self._run(calls)
        self._calls += calls
        self._note(reply)
        return [reply]

    def passed(self) -> None:
        """The check found nothing wrong, so the unfamiliar replies become familiar."""
        first, *later = self._calls[-len(self._said) :]
        size = sum(map(len, self._said)) + sum(len(call.encoded or b"") for call in later)
        # What a callback saw is no part of the replies.
        is_whole = all(self._said) and not any(callable(x) for c in later for x in c.arguments)
        if is_whole and size <= _MOST_BYTES and len(first.familiar or ()) < _MOST_REPLIES:
            for call, said, then in zip([first, *later], self._said, [*later, None], strict=True):
                call.familiar = (call.familiar or {}) | {said: messages.familiar(said, then)}

    def _note(self, reply: Reply) -> None:
        # It is encoded at once, since a check may change a value that it is given.
        self._said.append(messages.encoded_reply(reply) if type(reply) is Returned else b"")
