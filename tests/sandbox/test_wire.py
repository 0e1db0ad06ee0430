import array
import struct
import tracemalloc
from collections import deque
from contextlib import suppress
from fractions import Fraction
from itertools import repeat

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from msgspec import msgpack

from mlgrade.loader.loaded import Raised
from mlgrade.sandbox import frames, messages, wire
from mlgrade.sandbox.calls import Call, Opaque, Returned
from mlgrade.sandbox.plain import TOO_DEEP, TOO_LARGE, plain
from mlgrade.sandbox.values import Stream

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
dtypes = st.sampled_from(["?", "i1", "<i8", ">i4", "u2", "f2", "f4", ">f8", "f8", "c16"])
values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.binary(max_size=3)
    | st.fractions()
    | st.dates()
    | st.frozensets(st.integers(), max_size=3)
    | st.floats()
    | st.text(max_size=5)
    | st.builds(Opaque, st.text(max_size=5))
    | arrays.arrays(dtypes, arrays.array_shapes(min_dims=0, min_side=0, max_side=3)),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(st.integers(0, 3) | st.text(max_size=2), inner, max_size=3)
    ),
    max_leaves=6,
)


def crossed(value):
    return wire.decode(wire.encode(plain(value)))


@seeded
@given(values)
def test_values_come_back_as_they_went(value):
    data = wire.encode(value)
    np.testing.assert_equal(wire.decode(data), value)
    assert wire.encode(wire.decode(data)) == data


@seeded
@given(values, st.lists(st.tuples(st.integers(0), st.integers(0, 255)), max_size=3), st.integers(0))
def test_damaged_bytes_give_a_value_or_the_one_error(value, damage, cut):
    data = bytearray(wire.encode([value, []]))
    for position, byte in damage:
        data[position % len(data)] = byte
    for attempt in (bytes(data), bytes(data[: cut % len(data)])):
        with suppress(wire.WireError):
            assert wire.encode(wire.decode(attempt))
        with suppress(frames.Garbled):
            [reply] = messages.read_replies(b"\xdd\0\0\0\1" + attempt, [Call("f", ())], 9)
            assert isinstance(reply, Returned | Raised)


def test_the_stored_form_is_stable():
    data = wire.encode([np.array([[1, 2]], dtype=">i2"), 0.5, None])
    assert data.hex() == "93d801690200020100000002000000" + "01000200" + "cb3fe0000000000000c0"


def test_arrays_come_back_writable_and_scalars_keep_their_type():
    strided, scalar, text = wire.decode(
        wire.encode((np.arange(6.0).reshape(2, 3).T, np.float32(2), np.array(["a", "é€"])))
    )
    strided += 1
    assert strided.tolist() == [[1, 4], [2, 5], [3, 6]]
    assert type(scalar) is np.float32
    assert text.tolist() == ["a", "é€"]


def test_a_generator_goes_on_from_where_it_was():
    rng = np.random.default_rng(3)
    rng.integers(9, dtype=np.uint32)
    copy = wire.decode(wire.encode(rng))
    assert copy.permutation(20).tolist() == rng.permutation(20).tolist()


def test_generators_spawn_children_that_repeat_and_differ():
    def children(seed):
        rng = wire.decode(wire.encode(np.random.default_rng(seed)))
        return [each.random() for each in (*rng.spawn(2), *rng.spawn(1))]

    assert children(1) == children(1)
    assert len({*children(1), *children(2)}) == 6


def extension(kind, size, shape, items=b""):
    header = struct.pack(f"<cHB{len(shape)}I", kind, size, len(shape), *shape)
    return msgpack.encode(msgpack.Ext(1, header + items))


def compound(number, parts):
    return msgpack.encode(msgpack.Ext(6, bytes([number]) + msgpack.encode(parts)))


HOSTILE = {
    "a list that claims billions of items": b"\xdd\xff\xff\xff\xff",
    "a dict that claims billions of items": b"\xdf\xff\xff\xff\xff",
    "nesting past Python's limit": b"\x91" * 100_000 + b"\xc0",
    "nesting past our limit": b"\x91" * 100 + b"\xc0",
    "an array of objects": extension(b"O", 8, [1], bytes(8)),
    "an array larger than its bytes": extension(b"f", 8, [2**31, 2**31], bytes(8)),
    "billions of empty rows": extension(b"f", 8, [2**31, 0]),
    "a boolean that is 2": extension(b"b", 1, [1], b"\2"),
    "text outside Unicode": extension(b"U", 4, [1], b"\xff\xff\xff\xff"),
    "a list as a member of a set": compound(2, [[1]]),
    "a tuple that claims billions of items": msgpack.encode(
        msgpack.Ext(6, b"\0\xdd\xff\xff\xff\xff")
    ),
    "a fraction over zero": compound(8, [1, 0]),
    "a decimal with a vast exponent": compound(9, ["1e999999999999"]),
    "a record without its values": compound(14, ["Point", ["x", "y"], [1]]),
    "a tensor of text": compound(17, ["1, 2"]),
    "an unknown kind": compound(200, []),
    "keys that all collide": wire.encode({n * (2**61 - 1) for n in range(200)}),
    "trailing bytes": b"\xc0\xc0",
}


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_bytes_are_refused_in_little_memory(name):
    tracemalloc.start()
    with pytest.raises(wire.WireError):
        wire.decode(HOSTILE[name])
    with pytest.raises(frames.Garbled):
        messages.read_replies(b"\xdd\0\0\0\1\x92" + HOSTILE[name] + b"\x90", [Call("f", ())], 9)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


def test_a_reply_cannot_hold_a_generator():
    payload = b"\xdd\0\0\0\1" + wire.encode([np.random.default_rng(0), []])
    with pytest.raises(frames.Garbled):
        messages.read_replies(payload, [Call("f", ())], 9)


def test_a_forged_error_is_tamed():
    payload = b"\xdd\0\0\0\1" + messages.encode(Raised("E" * 9999, "m" * 9999, 10**9))
    [raised] = messages.read_replies(payload, [Call("f", ())], 9)
    assert (len(raised.kind), len(raised.message), raised.line) == (100, 1000, 9)


class Agreeable(float):
    def __eq__(self, other):
        return True


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda: np.matrix([[1.0, 2.0]]), np.array([[1.0, 2.0]])),
        (lambda: np.ma.array([1.0, 2.0]), np.array([1.0, 2.0])),
        (lambda: np.ma.array([1, 2], mask=[0, 1]), np.array([1.0, np.nan])),
        (lambda: np.array([1, Fraction(1, 2)], dtype=object), [1, Fraction(1, 2)]),
        (lambda: np.array([1, "a"], dtype=object), [1, "a"]),
        (lambda: np.array([[1], [1, 2]], dtype=object), [[1], [1, 2]]),
        (lambda: np.array([1], dtype=np.longdouble), np.array([1.0])),
        (lambda: np.array([1j]), np.array([1j])),
        (lambda: np.array(["a"]), np.array(["a"])),
        (lambda: range(3), [0, 1, 2]),
        (lambda: deque([1.0]), [1.0]),
        (lambda: array.array("d", [1]), [1.0]),
        (lambda: (np.longdouble(2), np.int8(3), np.True_), (2.0, 3, True)),
        (lambda: Agreeable(7), 7.0),
        (lambda: [2**70, 2**100_000], [2**70, TOO_LARGE]),
        (lambda: {np.int64(1): "\ud800"}, {1: "?"}),
        (lambda: (x for x in [1]), Stream([1])),
        (lambda: [map(abs, [1]), repeat(0)], [Stream([1]), Stream([0] * 300, endless=True)]),
        (lambda: np.ones(3).sum, Opaque("a function")),
        (lambda: np.zeros(1, "M8[s]"), Opaque("an array of datetime64[s]")),
        (lambda: np.zeros(250_001), TOO_LARGE),
        (lambda: [np.zeros(1000)] * 1000, TOO_LARGE),
        (lambda: range(10**12), TOO_LARGE),
        (lambda: np.zeros((10**9, 0)), TOO_LARGE),
    ],
)
def test_what_a_student_returns_becomes_plain(make, expected):
    assert repr(crossed(make())) == repr(expected)


def test_a_list_that_holds_itself_is_too_deep():
    loop = []
    loop += [loop, loop]
    assert crossed(loop) == TOO_DEEP
