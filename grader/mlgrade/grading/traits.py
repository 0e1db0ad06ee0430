"""What holds of all of an exercise's stored cases, as a stand-in for its contract.

A stub may promise that the ages differ, that a matrix has full rank, or that `k` is at most the
number of rows. No code says so, but every stored case keeps the promise. So a smaller case is
trusted only if it keeps all that they keep: their lower bounds, and the order among their sizes.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from mlgrade.sandbox import wire
from mlgrade.sandbox.values import Record, Table, Tensor

Place = tuple[object, ...]
"""The way to a part of a case, through positions and keys."""
Axis = tuple[Place, int]

_LONGEST_RECORD = 8


class Traits:
    def __init__(self, cases: Sequence[Any]) -> None:
        self._least: dict[Place, float] = {}
        self._orders: dict[tuple[Axis, Axis], set[int]] = defaultdict(set)
        for case in cases:
            for key, value in _measures([tuple(case)], ()):
                self._least[key] = min(value, self._least.get(key, value))
            for pair, order in _orders(case):
                self._orders[pair].add(order)
        texts = [each for case in cases for each in leaves(case) if isinstance(each, str)]
        self.usual_texts = {each for each in set(texts) if texts.count(each) > len(cases) / 8 + 1}
        """Such as the name of an option, which has no shorter form."""
        numbers = {each for case in cases for each in leaves(case) if type(each) is int}
        self.small_integers = sorted(numbers, key=lambda each: (abs(each), -each))[:5]

    def hold_for(self, case: Any) -> bool:
        return all(
            order in self._orders.get(pair, [order]) for pair, order in _orders(case)
        ) and all(
            value >= self._least.get(key, np.inf) for key, value in _measures([tuple(case)], ())
        )

    def linked(self, case: Any, axis: Axis) -> list[Axis]:
        """The axes that are always as long as this one, and so must be cut with it."""
        return [
            other
            for other in lengths(case)
            if other == axis
            or {0} in (self._orders.get((axis, other)), self._orders.get((other, axis)))
        ]


def parts(value: Any) -> list[tuple[object, Any]]:
    """What a container holds, each with its position or key."""
    if isinstance(value, list | tuple):
        return list(enumerate(value))
    if isinstance(value, set | frozenset):
        return list(enumerate(sorted(value, key=repr)))
    if isinstance(value, Record):
        return list(enumerate(value.values))
    if isinstance(value, Tensor):
        return [(0, value.array)]
    return list(value.items()) if isinstance(value, dict) else []


def leaves(value: Any) -> Iterator[Any]:
    if inner := parts(value):
        for _, part in inner:
            yield from leaves(part)
    else:
        yield value


def lengths(case: Any) -> dict[Axis, int]:
    """The lengths of the case's fields, and of the parts of those that are tuples."""
    found: dict[Axis, int] = {}
    for place, value in _fields(tuple(case), ()):
        if isinstance(value, np.ndarray):
            found |= {(place, axis): length for axis, length in enumerate(value.shape)}
        elif isinstance(value, list | tuple | str | dict | set | frozenset):
            found[place, 0] = len(value)
        elif isinstance(value, Table):
            found[place, 0] = len(value.rows)
    return found


def _fields(value: Any, place: Place) -> Iterator[tuple[Place, Any]]:
    if isinstance(value, Tensor) or (isinstance(value, tuple) and len(place) < 2):
        for key, part in parts(value):
            yield from _fields(part, (*place, key))
    else:
        yield place, value


def _orders(case: Any) -> Iterator[tuple[tuple[Axis, Axis], int]]:
    """How each two of the lengths, counts and highest labels compare."""
    sizes = lengths(case)
    fields = list(_fields(tuple(case), ()))
    for place, value in fields:
        if type(value) is int:
            sizes[place, -1] = value
            for other, items in fields:
                if isinstance(items, list | tuple) and all(type(each) is int for each in items):
                    yield ((place, -1), (other, -2)), value in items
        elif isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind == "i":
            sizes[place, -1] = int(value.max(initial=-1)) + 1
            sizes[place, -2] = len(set(value.tolist()))
    for (one, first), (other, second) in combinations(sizes.items(), 2):
        yield (one, other), (first > second) - (first < second)


def _measures(values: list[Any], place: Place) -> Iterator[tuple[Place, float]]:
    """Numbers that describe the values at one place. Only their lower bounds are kept."""
    by_type = defaultdict(list)
    for value in values:
        by_type[type(value)].append(value)
    for kind, alike in by_type.items():
        here = (*place, kind)
        yield (
            (*here, "distinct"),
            len(alike) == 1 or len(set(map(wire.encode, alike))) == len(alike),
        )
        if kind is np.ndarray or issubclass(kind, np.number):
            for array in alike:
                yield from (((*here, key), n) for key, n in _array_measures(np.asarray(array)))
        elif kind in (int, float):
            bounds = (min(alike), -max(alike), min(map(abs, alike)))
            yield from (((*here, n), bound) for n, bound in enumerate(bounds))
        elif kind in (list, tuple, str, dict, set, frozenset, Record, Tensor, Table):
            yield from _container_measures(alike, here)
        if kind in (int, float, str):
            yield (*here, "rising"), all(a <= b for a, b in pairwise(alike))
            yield (*here, "falling"), all(a >= b for a, b in pairwise(alike))


def _container_measures(containers: list[Any], place: Place) -> Iterator[tuple[Place, float]]:
    first = containers[0]
    if isinstance(first, Table):
        yield (*place, "length"), min(len(each.rows) for each in containers)
        return
    contents = [parts(each) for each in containers]
    sizes = set(map(len, containers if isinstance(first, str) else contents))
    yield (*place, "length"), min(sizes)
    yield (*place, "even"), len(sizes) == 1
    if isinstance(first, str):
        return
    is_record = isinstance(first, tuple | Record) and max(sizes) <= _LONGEST_RECORD
    if is_record:
        for position in range(max(sizes)):
            column = [each[position][1] for each in contents if position < len(each)]
            yield from _measures(column, (*place, position))
    for each in contents:
        items = [part for _, part in each]
        if not is_record or {*map(type, items)} <= {int, float}:
            yield from _measures(items, (*place, "items"))


def _array_measures(array: np.ndarray) -> Iterator[tuple[object, float]]:
    yield from (((array.ndim, axis), length) for axis, length in enumerate(array.shape))
    if not array.size or array.dtype.kind not in "iuf" or not np.isfinite(array).all():
        return
    yield from zip("<>|", (array.min(), -float(array.max()), abs(array).min()), strict=True)
    rows = array.reshape(len(array) if array.ndim else 1, -1)
    yield "distinct", len(set(map(bytes, np.ascontiguousarray(rows + 0.0)))) == len(rows)
    yield "varied", bool((rows != rows[0]).any(axis=0).all()) or len(rows) == 1
    yield "values", min(2, len(set(array.ravel()[:200].tolist())))
    yield "exact in binary", not (array * 1024.0 % 1).any()
    yield "sums to 1", bool(array.ndim and (abs(array.sum(axis=-1) - 1) < 1e-9).all())
    if array.ndim == 1:
        yield "rising", bool((array[1:] >= array[:-1]).all())
        yield "falling", bool((array[1:] <= array[:-1]).all())
    elif array.ndim == 2:
        strengths = np.linalg.svd(array, compute_uv=False)
        yield "full rank", bool(strengths[-1] > 1e-3 * strengths[0])
        yield "ones first", bool((array[:, 0] == 1).all())
        is_square = len(set(array.shape)) == 1
        yield "symmetric", is_square and bool((array == array.T).all())
        yield "zero diagonal", is_square and not array.diagonal().any()
