"""What is in the replies to a batch of calls."""

from collections.abc import Sequence
from typing import Any

from msgspec import Raw, msgpack
from numpy import ndarray

from mlgrade.loader.loaded import Raised
from mlgrade.sandbox import frames, wire
from mlgrade.sandbox.calls import Call, Familiar, Opaque, Reply, Returned
from mlgrade.sandbox.plain import TOO_LARGE
from mlgrade.sandbox.runner import MAX_MESSAGE
from mlgrade.text import shortened

_MAX_NAME = 100
_FLAT = wire.SIMPLE | {ndarray}
_NO_ROOM = Opaque("a value that is too large (over 16 MB with those of the other calls)")


encode = msgpack.Encoder().encode
_split = msgpack.Decoder(list[Raw]).decode
_read_reply = msgpack.Decoder(
    tuple[Any, tuple[int, ...]] | Raised, ext_hook=wire.read_result
).decode


def _list_header(length: int) -> bytes:
    return b"\xdd" + length.to_bytes(4, "big")


def encoded_reply(reply: Returned) -> bytes:
    return encode((wire.packed(reply.value), reply.changed))


def familiar(encoded: bytes, then: Call | None) -> Familiar:
    value, changed = wire.decode_own(encoded)
    return Familiar(value, tuple(changed), then)


class ReplyWriter:
    def __init__(self, count: int) -> None:
        self._parts = [_list_header(count)]
        self._room = frames.MAX_FRAME // 8 * 7  # The rest is for the refusals.

    def add(self, reply: Reply) -> None:
        if isinstance(reply, Raised):
            data = encode(reply)
        else:
            data = encoded_reply(reply)
            if len(data) > frames.MAX_VALUE:
                data = encode((wire.packed(TOO_LARGE), reply.changed))
            elif len(data) > self._room:
                data = encode((wire.packed(_NO_ROOM), reply.changed))
        self._room -= len(data)
        self._parts.append(data)

    def payload(self) -> bytes:
        return b"".join(self._parts)


def read_replies(payload: bytes, calls: Sequence[Call], last_line: int) -> list[Reply]:
    """Takes nothing on trust, and decodes one reply at a time so that memory stays bounded."""
    if not payload.startswith(_list_header(len(calls))):
        raise frames.Garbled
    replies: list[Reply] = []
    room = frames.MAX_FRAME
    try:
        for call, raw in zip(calls, _split(payload), strict=True):
            if call.familiar and (known := call.familiar.get(bytes(raw))):
                replies.append(known)
                continue
            if len(raw) > frames.MAX_VALUE:
                raise frames.Garbled
            reply = _read_reply(raw) if room > 0 else (_NO_ROOM, ())
            if isinstance(reply, Raised):
                replies.append(_tamed(reply, last_line))
                continue
            value, changed = reply
            if type(value) not in _FLAT:
                room -= wire.weigh(value)
            if changed:
                last = call.steps[-1] if call.steps else call
                count = len(last.arguments) + len(last.keywords)
                changed = tuple(i for i in range(count) if i in changed)
            replies.append(Returned(value, changed))
    except wire.MALFORMED:
        raise frames.Garbled from None
    return replies


def line_within(line: int | None, last_line: int) -> int | None:
    return None if line is None else min(max(line, 1), last_line)


def _tamed(raised: Raised, last_line: int) -> Raised:
    """Safe to show and to look up in the file, even if the student's code forged it."""
    return Raised(
        shortened(raised.kind, _MAX_NAME),
        shortened(raised.message, MAX_MESSAGE),
        line_within(raised.line, last_line),
        shortened(raised.function, _MAX_NAME),
    )
