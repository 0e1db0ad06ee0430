"""Turning whatever a student's function returned into data that the wire carries."""

import numbers
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np
from msgspec.structs import astuple
from numpy import float64, ndarray
from numpy.typing import NDArray

from mlgrade.sandbox import wire
from mlgrade.sandbox.calls import Opaque
from mlgrade.sandbox.live import as_data
from mlgrade.sandbox.values import Stream, Value

MAX_BYTES = 2_000_000
TOO_LARGE = Opaque("a value that is too large (over 2 MB)")
TOO_DEEP = Opaque("a value that is nested too deeply")
_MAX_DEPTH = wire.MAX_DEPTH - 4  # Messages wrap the value in a few lists.
MAX_YIELDS = 300
"""An iterator that gives more than this is taken to be endless."""

_SMALL = 2**63
_USUAL = frozenset(dtype for dtype in wire.DTYPE_CODES if dtype.kind in "fi")


_AS_THEY_ARE = frozenset({Opaque, Fraction, Decimal, date, time, datetime, timedelta})


class _Refused(Exception):
    def __init__(self, instead: Opaque) -> None:
        self.instead = instead


def plain(value: Any) -> Any:
    """Python's own values, arrays and `values`, with an `Opaque` for anything else.

    An iterator is run here, so whatever it raises is raised.
    """
    kind = type(value)
    if kind is ndarray:
        if _is_ready(value):
            return value
    elif kind is float or kind is float64:
        return float(value)
    try:
        return _Walk().visit(value, 0)
    except _Refused as refusal:
        return refusal.instead


def _is_ready(array: NDArray[Any]) -> bool:
    return (
        0 < array.nbytes <= MAX_BYTES
        and array.ndim <= wire.MAX_DIMENSIONS
        and array.dtype in _USUAL
    )


class _Walk:
    def __init__(self) -> None:
        self._room = MAX_BYTES

    def _spend(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise _Refused(TOO_LARGE)

    def visit(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if kind is float or kind is bool or value is None:
            return value
        if kind is float64:
            return float(value)
        if kind is int or kind is np.int64:
            return self._integer(int(value))
        if kind is str and value.isascii():
            self._spend(len(value))
            return value
        if depth >= _MAX_DEPTH:
            raise _Refused(TOO_DEEP)
        self._spend(wire.CONTAINER_WEIGHT)
        if kind is ndarray:
            if not _is_ready(value):
                return self._array(value, depth)
            self._spend(value.nbytes)
            return value
        if kind is list:
            return self._items(value, depth)
        if kind is not tuple and isinstance(value, Value):
            return kind(*self._items(astuple(value), depth))
        if isinstance(value, tuple):
            return tuple(self._items(value, depth))
        if isinstance(value, Iterator):
            return self._stream(value, depth)
        try:
            return self._unusual(value, depth)
        except (_Refused, ImportError):  # A placeholder says which library it stands for.
            raise
        except Exception:
            return _opaque(value)

    def _items(self, items: Sequence[Any], depth: int) -> list[Any]:
        self._spend(wire.ITEM_WEIGHT * len(items))
        if type(items) is list and set(map(type, items)) == {str}:
            self._spend(sum(map(len, items)))
            if all(map(str.isascii, items)):
                return list(items)
        return [
            item
            if type(item) is float or (type(item) is int and -_SMALL < item < _SMALL)
            else self.visit(item, depth + 1)
            for item in items
        ]

    def _stream(self, iterator: Iterator[Any], depth: int) -> Stream:
        # Each item is copied as it comes, since a generator may go on to change it.
        items = [copied(self.visit(item, depth + 1)) for item in islice(iterator, MAX_YIELDS + 1)]
        return Stream(items[:MAX_YIELDS], endless=len(items) > MAX_YIELDS)

    def _integer(self, value: int) -> int | Opaque:
        if -_SMALL <= value < _SMALL:
            return value
        self._spend(value.bit_length() // 8)
        return value if value.bit_length() <= wire.MAX_INTEGER_BITS else TOO_LARGE

    def _unusual(self, value: Any, depth: int) -> Any:
        if (data := as_data(value)) is not value:
            return self.visit(data, depth)
        if type(value) in _AS_THEY_ARE:
            return copied(value)
        if isinstance(value, bytes | bytearray):
            self._spend(len(value))
            return bytes(value)
        if isinstance(value, set | frozenset):
            items = self._items(list(value), depth)
            return frozenset(items) if isinstance(value, frozenset) else set(items)
        if isinstance(value, str):
            self._spend(len(value))
            return str.encode(value, errors="replace").decode()
        if isinstance(value, np.timedelta64 | type):
            return _opaque(value)
        if isinstance(value, np.bool_):
            return bool(value)
        if isinstance(value, numbers.Integral):
            return self._integer(int(value))
        if isinstance(value, numbers.Real | Decimal):
            return float(value)
        if isinstance(value, numbers.Complex):
            return np.complex128(complex(value))
        if isinstance(value, Mapping):
            keys = self._items(list(value), depth)
            return dict(zip(keys, self._items(list(value.values()), depth), strict=True))
        if isinstance(value, np.ndarray) and np.any(getattr(value, "mask", False)):
            # A masked item has no value, so the data under the mask must not pass for one.
            return self._array(np.where(value.mask, np.nan, np.asarray(value)), depth)  # type: ignore[attr-defined]
        if hasattr(value, "__array__") or hasattr(value, "__array_interface__"):
            return self._array(np.asarray(value), depth)
        if hasattr(value, "__len__") and hasattr(value, "__getitem__"):
            return self._items(value, depth)
        return _opaque(value)

    def _array(self, array: NDArray[Any], depth: int) -> Any:
        if array.ndim > wire.MAX_DIMENSIONS:
            raise _Refused(TOO_DEEP)
        if wire.empty_rows(array) > wire.MAX_EMPTY_ROWS:
            raise _Refused(TOO_LARGE)
        self._spend(array.nbytes)
        kind = array.dtype.kind
        if kind in "OUT":
            return _as_array(self.visit(array.tolist(), depth + 1))
        if kind == "b":
            return array.astype(np.uint8).astype(bool)
        if array.dtype.newbyteorder("<") in wire.DTYPE_CODES:
            return array
        if kind in "fc":
            return array.astype(float if kind == "f" else complex)
        return Opaque(f"an array of {array.dtype.name}")


def _as_array(items: Any) -> Any:
    """An array if the items are all numbers or all text, and not ragged; else as they are."""
    try:
        array = np.array(items)
    except ValueError:
        return items
    if array.dtype not in wire.DTYPE_CODES or array.ndim > wire.MAX_DIMENSIONS:
        return items
    mixed = array.dtype.kind == "U" and array.tolist() != items
    return items if mixed else array


def copied(value: Any) -> Any:
    """A copy of plain data, as the other end of the wire would see it."""
    return value if type(value) in wire.SIMPLE else wire.decode_own(wire.encode(value))


def _opaque(value: object) -> Opaque:
    name = type(value).__name__[:60]
    if name in ("function", "module"):
        return Opaque(f"a {name}")
    if isinstance(value, type):
        return Opaque("a class")
    if callable(value) and type(value).__module__ in ("builtins", "numpy", "functools"):
        return Opaque("a function")
    return Opaque(f"an object of type {name}")
