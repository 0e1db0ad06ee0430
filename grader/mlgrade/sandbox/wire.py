"""Values as bytes: MessagePack, with extensions for what it lacks. Nothing is pickled.

An array is an extension whose data is its kind, item size and number of dimensions, then each
dimension's length, then its items in C order, little-endian. Any other extended value is the list
of its parts, in MessagePack again, after a byte that says how to put them together. The stored
cases are kept in this form too, so the numbers of the kinds never change.
"""

import math
import struct
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from importlib import import_module
from operator import index
from typing import Any, NamedTuple, cast

import numpy as np
from msgspec import DecodeError, Raw, Struct, convert, msgpack
from msgspec.msgpack import Ext
from msgspec.structs import astuple
from numpy import ndarray
from numpy.random.bit_generator import ISpawnableSeedSequence
from numpy.typing import NDArray

from mlgrade.sandbox.calls import Opaque
from mlgrade.sandbox.live import as_data
from mlgrade.sandbox.values import KINDS

MAX_DEPTH = 32
MAX_DIMENSIONS = 16
ITEM_WEIGHT, CONTAINER_WEIGHT = 8, 64
"""Roughly the bytes that a list's item, and a list, dict or array, add once decoded."""
MAX_EMPTY_ROWS = 100_000
"""An array of shape (n, 0) takes no bytes, but looping over it is not free."""

_ARRAY, _SCALAR, _OPAQUE, _GENERATOR, _HANDLE, _COMPOUND, _EXTRAS = range(1, 8)
_NUMBERS = ("b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16")
DTYPE_CODES: dict[np.dtype[Any], tuple[int, int]] = {
    dtype: (ord(dtype.kind), dtype.itemsize)
    for name in (*_NUMBERS, *(f"U{length}" for length in range(1, 257)))
    for dtype in [np.dtype(f"<{name}")]
}
"""The dtypes that can cross: booleans, numbers and text of up to 256 characters."""
_DTYPES = {code: dtype for dtype, code in DTYPE_CODES.items()}
_HEADERS = [struct.Struct(f"<BHB{ndim}I") for ndim in range(MAX_DIMENSIONS + 1)]
_PCG64 = struct.Struct("<16s16s?I")
SIMPLE = frozenset({type(None), bool, int, float, str})
MAX_INTEGER_BITS = 64_000
_MOST_EQUAL_HASHES = 64


class WireError(ValueError):
    """The bytes are not an encoded value."""


class Handle(Struct, frozen=True):
    """Stands for a callable that stays on the grader's side."""

    number: int


class Extras(Struct, frozen=True):
    """The parts of a call besides its positional arguments."""

    keywords: dict[str, Any]
    history: list[bytes]
    """The arguments that make the object, and then each step, all still encoded."""
    typed: list[str]
    watch: dict[str, Any] | None


def encode(value: object) -> bytes:
    """Raises TypeError for a value that the format does not carry.

    A named tuple that is the whole value is a case, and is stored as the list of its fields.
    """
    is_case = isinstance(value, tuple) and type(value) is not tuple
    try:
        return _encode(packed(list(value) if is_case else value))  # type: ignore[call-overload]
    except (RecursionError, UnicodeError) as error:
        raise TypeError(f"the value cannot be encoded ({type(error).__name__})") from None


def decode(data: bytes) -> Any:
    """Arrays come back writable. Memory is in proportion to the bytes, whatever they claim."""
    try:
        # Skipping through first shows that every list is as long as it says.
        _skip(data)
        value = decode_own(data)
    except MALFORMED as error:
        raise WireError(str(error)) from None
    weigh(value)
    return value


def weigh(value: Any, depth: int = 0) -> int:
    """What the containers of a decoded value weigh. Refuses what `encode` never writes."""
    kind = type(value)
    if kind is not list and kind is not tuple:
        if kind in _CONTAINERS:
            is_set = kind is set or kind is frozenset
            value = value if is_set else _COMPOUNDS[_NUMBERS_OF[kind]].parts(value)
        elif kind in SIMPLE or kind in _NUMBERS_OF or isinstance(value, _EXTENDED):
            return CONTAINER_WEIGHT
        else:
            raise WireError(f"{kind.__name__} is not carried")
    if depth >= MAX_DEPTH:
        raise WireError("nested too deeply")
    weight = CONTAINER_WEIGHT + ITEM_WEIGHT * len(value)
    for item in value:
        if type(item) is ndarray:
            weight += CONTAINER_WEIGHT
        elif type(item) not in SIMPLE:
            weight += weigh(item, depth + 1)
    return weight


def packed(value: Any) -> object:
    kind = type(value)
    if kind is ndarray:
        return Ext(_ARRAY, _array_bytes(value))
    if kind is list:
        return [item if type(item) in _NATIVE else packed(item) for item in value]
    if kind in _NATIVE or (kind is int and -(2**63) <= value < 2**63):
        return value
    if kind is dict and all(type(key) is str for key in value):
        return {key: packed(item) for key, item in value.items()}
    if (number := _NUMBERS_OF.get(kind)) is not None:
        parts = packed(list(_COMPOUNDS[number].parts(value)))
        return Ext(_COMPOUND, bytes([number]) + _encode(parts))
    if kind is Handle:
        return Ext(_HANDLE, value.number.to_bytes(8, "little"))
    if isinstance(value, (np.generic, complex)):
        return Ext(_SCALAR, _array_bytes(np.asarray(value)))
    if kind is Opaque:
        return Ext(_OPAQUE, value.description.encode(errors="replace"))
    if kind is np.random.Generator:
        return Ext(_GENERATOR, _generator_bytes(value))
    if kind is Extras:
        return Ext(_EXTRAS, _encode(packed(list(astuple(value)))))
    if (data := as_data(value)) is not value:
        return packed(data)
    raise TypeError(f"a {kind.__name__} cannot be encoded")


class _Compound(NamedTuple):
    kind: type
    parts: Callable[[Any], Iterable[Any]]
    build: Callable[[list[Any]], object]


def _distinct(keys: list[Any]) -> list[Any]:
    """Keys that were chosen to collide would take the grader hours to put in a set."""
    if len(keys) > _MOST_EQUAL_HASHES < max(Counter(map(hash, keys)).values()):
        raise ValueError("too many keys collide")
    return keys


def _set(kind: type) -> _Compound:
    # The order of a set differs from process to process, and stored bytes should not.
    return _Compound(kind, partial(sorted, key=encode), lambda parts: kind(_distinct(parts)))


def _mapping(kind: type) -> _Compound:
    return _Compound(
        kind,
        lambda mapping: [*mapping, *mapping.values()],
        lambda parts: kind(
            dict(zip(_distinct(parts[: len(parts) // 2]), parts[len(parts) // 2 :], strict=True))
        ),
    )


def _integer_parts(value: int) -> list[bytes]:
    if value.bit_length() > MAX_INTEGER_BITS:
        raise TypeError("the integer is too large to be encoded")
    return [value.to_bytes(value.bit_length() // 8 + 1, "little", signed=True)]


def _integer(parts: list[Any]) -> int:
    (data,) = parts
    if len(data) > MAX_INTEGER_BITS // 8 + 1:
        raise ValueError("the integer is too large")
    return int.from_bytes(data, "little", signed=True)


def _decimal(parts: list[Any]) -> Decimal:
    value = Decimal(parts[0][:MAX_INTEGER_BITS])
    if value.is_snan() or abs(value.adjusted()) > MAX_INTEGER_BITS:
        raise ValueError("the decimal is out of range")
    return value


def _moment(parts: list[Any]) -> datetime:
    text, zone = parts
    moment = datetime.fromisoformat(text)
    # A student's process may not be able to read the time zones. The offset is then kept.
    with suppress(LookupError, OSError, ImportError):
        if zone:
            return moment.astimezone(import_module("zoneinfo").ZoneInfo(zone))
    return moment


# A position here is a number in the stored cases, so add new kinds at the end.
_COMPOUNDS = (
    _Compound(tuple, tuple, tuple),
    _Compound(deque, list, deque),
    *map(_set, (set, frozenset)),
    *map(_mapping, (dict, Counter, OrderedDict)),
    _Compound(int, _integer_parts, _integer),
    _Compound(Fraction, Fraction.as_integer_ratio, lambda parts: Fraction(*map(index, parts))),
    _Compound(Decimal, lambda value: [str(value)], _decimal),
    _Compound(date, lambda value: [str(value)], lambda parts: date.fromisoformat(*parts)),
    _Compound(time, lambda value: [str(value)], lambda parts: time.fromisoformat(*parts)),
    _Compound(datetime, lambda value: [str(value), getattr(value.tzinfo, "key", "")], _moment),
    _Compound(timedelta, lambda value: value.__reduce__()[1], lambda parts: timedelta(*parts)),
    *(_Compound(kind, astuple, partial(convert, type=kind)) for kind in KINDS),
)
_NUMBERS_OF = {compound.kind: number for number, compound in enumerate(_COMPOUNDS)}
_CONTAINERS = frozenset({deque, set, frozenset, dict, Counter, OrderedDict, *KINDS})
_NATIVE = frozenset({type(None), bool, float, str, bytes})


def _compound(data: memoryview, decode_parts: Callable[[memoryview], Any]) -> object:
    data = data.cast("B")  # With msgspec 0.19, a slice of the view as given would run on.
    _skip(data[1:])
    parts = decode_parts(data[1:])
    if type(parts) is not list:
        raise ValueError("the parts are not a list")
    return _COMPOUNDS[data[0]].build(parts)


def _array_bytes(array: NDArray[Any]) -> bytes:
    code = DTYPE_CODES.get(array.dtype)
    if code is None:
        little_endian = array.dtype.newbyteorder("<")
        if little_endian not in DTYPE_CODES:
            raise TypeError(f"an array of {array.dtype} cannot be encoded")
        return _array_bytes(array.astype(little_endian))
    return _HEADERS[array.ndim].pack(*code, array.ndim, *array.shape) + array.tobytes()


def _array(data: memoryview) -> NDArray[Any]:
    header = _HEADERS[data[3]]
    fields = header.unpack_from(data)
    array: NDArray[Any] = ndarray(fields[3:], _DTYPES[fields[:2]], data, header.size).copy()
    if header.size + array.nbytes != data.nbytes:  # With msgspec 0.19, `len` is wrong.
        raise ValueError("bytes are left over")
    if not array.size and empty_rows(array) > MAX_EMPTY_ROWS:
        raise ValueError("too many empty rows")
    if fields[0] in b"bU" and not _is_well_formed(array):
        raise ValueError("invalid items")
    return array


def empty_rows(array: NDArray[Any]) -> int:
    return 0 if array.size else math.prod(filter(None, array.shape))


def _is_well_formed(array: NDArray[Any]) -> bool:
    if array.dtype.kind == "b":
        return not array.tobytes().translate(None, b"\0\1")
    array.tobytes().decode("utf-32-le")
    return True


def _generator_bytes(generator: np.random.Generator) -> bytes:
    state: Any = generator.bit_generator.state
    if state["bit_generator"] != "PCG64":
        raise TypeError("only generators made by default_rng can be encoded")
    words = [state["state"][name].to_bytes(16, "little") for name in ("state", "inc")]
    return _PCG64.pack(*words, state["has_uint32"], state["uinteger"])


class _SeedForSpawning(ISpawnableSeedSequence):
    """A generator's seed takes longer to mix than most calls take, and only `spawn` needs it."""

    def __init__(self, entropy: int) -> None:
        self.entropy = entropy

    @cached_property
    def _mixed(self) -> np.random.SeedSequence:
        return np.random.SeedSequence(self.entropy)

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> NDArray[Any]:
        return np.zeros(n_words, dtype)

    def spawn(self, n_children: int) -> list[Any]:
        return self._mixed.spawn(n_children)


def _generator(data: memoryview) -> np.random.Generator:
    position, increment, has_spare, spare = _PCG64.unpack(data)
    position = int.from_bytes(position, "little")
    bits = np.random.PCG64(cast("np.random.SeedSequence", _SeedForSpawning(position)))
    # With an even increment the stream can stick, and a draw from it never return.
    bits.state = {
        "bit_generator": "PCG64",
        "state": {"state": position, "inc": int.from_bytes(increment, "little") | 1},
        "has_uint32": int(has_spare),
        "uinteger": spare,
    }
    return np.random.Generator(bits)


_READERS: dict[int, Callable[[memoryview], object]] = {
    _ARRAY: _array,
    _SCALAR: lambda data: _array(data).reshape(())[()],
    _OPAQUE: lambda data: Opaque(str(data, "utf-8")[:200]),
    _GENERATOR: _generator,
    _HANDLE: lambda data: Handle(*struct.unpack("<Q", data)),
    _COMPOUND: lambda data: _compound(data, decode_own),
    _EXTRAS: lambda data: Extras(*decode_own(data)),
}
_EXTENDED = (bytes, ndarray, np.generic, Opaque, Handle, np.random.Generator)
MALFORMED = (
    DecodeError,
    ValueError,
    LookupError,
    TypeError,
    RecursionError,
    ArithmeticError,
    struct.error,
)
"""What msgspec and the readers raise for bad bytes."""


def read_result(code: int, data: memoryview) -> object:
    """An extension in what a student's function returned, which is data and nothing else."""
    if code == _COMPOUND:
        return _compound(data, _decode_result)
    if code > _OPAQUE:
        raise ValueError("not plain data")
    return _READERS[code](data)


_encode = msgpack.Encoder().encode
_skip = msgpack.Decoder(Raw).decode
_decode_result = msgpack.Decoder(ext_hook=read_result).decode
decode_own: Callable[[bytes | memoryview], Any] = msgpack.Decoder(
    ext_hook=lambda code, data: _READERS[code](data)
).decode
"""Skips the checks, for bytes that `encode` made in the grader."""
