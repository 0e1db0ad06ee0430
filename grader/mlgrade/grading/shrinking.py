"""Making a failing case as small as it can be while the student's code still fails on it.

Hypothesis shrinks by drawing again, which is too slow for a class and is not in the students' kit.
Here the case itself is cut down: rows, items and steps are dropped, and numbers made simpler. A
smaller case is shown only if the check can be trusted on it:

- It keeps the traits of the stored cases, and so the stub's promises.
- The reference passes the check there, and gives the same answer if the numbers move by a hair.
  At a tie it does not, and the student's answer might be as right as the reference's.

`mlgrade check` has no reference. It shrinks a crash, and a property that needs no stored answer.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
from msgspec.structs import replace

from mlgrade.cases.likeness import alike
from mlgrade.cases.store import StoredCase
from mlgrade.cases.suite import Suite, Trial
from mlgrade.course.student import Student
from mlgrade.expect import Mismatch
from mlgrade.grading.checks import Fault, Run, run_trial
from mlgrade.grading.traits import Axis, Place, Traits, leaves, lengths, parts
from mlgrade.loader.loaded import Raised
from mlgrade.sandbox import wire
from mlgrade.sandbox.calls import Call, Reply, SandboxError, Stopped
from mlgrade.sandbox.values import Column, Record, Table, Tensor

Reference = Callable[[Call], Reply]

_MOST_CANDIDATES, _MOST_RUNS = 400, 120
_MOST_CASES = 40
_FEW_NUMBERS = 16
_MOST_REMEMBERED = 5000


def shrunk(suite: Suite, fault: Fault, run: Run, reference: Reference | None, fully: bool) -> Fault:
    """The same kind of fault on a smaller case. Unless `fully`, the numbers stay as they are."""
    check = fault.trial.check
    if reference is None and isinstance(fault.cause, Mismatch):
        # Any other field may hold an answer, or a fact that a smaller case no longer bears out.
        fields = wire.decode(fault.trial.stored.fields)
        if fault.trial.stored.recorded or len(fields) != len(fault.call.arguments):
            return fault
        fully = False
    exercise, traits = (
        suite.exercises[check.exercise],
        _traits(suite, check.exercise, _kind(fault.trial)),
    )
    known, tried, runs = _judgeable(suite), {fault.trial.stored.fields}, 0
    case, skip = wire.decode(fault.trial.stored.fields), 0
    with np.errstate(all="ignore"), suppress(Stopped):
        while len(tried) < _MOST_CANDIDATES and runs < _MOST_RUNS:
            # Go on from where the last success came, and then look once more at what went before.
            for position, smaller in islice(enumerate(_smaller(case, traits, fully)), skip, None):
                encoded = wire.encode(smaller)
                if encoded in tried or len(tried) >= _MOST_CANDIDATES or runs >= _MOST_RUNS:
                    continue
                tried.add(encoded)
                if (check, encoded) not in known:
                    fits = traits.hold_for(smaller)
                    known[check, encoded] = (
                        _trial(fault.trial, encoded, reference) if fits else None
                    )
                if trial := known[check, encoded]:
                    runs += 1
                    if found := _same_fault(fault, trial, run, exercise):
                        fault, case, skip = found, smaller, position if position > 8 else 0
                        break
            else:
                if not skip:
                    break
                skip = 0
    if len(known) > _MOST_REMEMBERED:
        known.clear()
    return fault


def _same_fault(fault: Fault, trial: Trial, run: Run, exercise: Any) -> Fault | None:
    try:
        ran = run_trial(trial, run, exercise)
    except SandboxError:
        raise
    except Exception:  # The check needed an answer of the reference's, and there is none.
        return None
    if ran.fault and isinstance(ran.fault.cause, Stopped):
        raise ran.fault.cause
    found = (each for each in (ran.fault, ran.change) if each and _sort(each) == _sort(fault))
    return next(found, None)


def _sort(fault: Fault) -> object:
    cause = fault.cause
    if isinstance(cause, Raised):
        return cause.kind, cause.line if cause.kind != "OutOfSteps" else None
    return type(cause), getattr(cause, "stage", "")


def _trial(like: Trial, fields: bytes, reference: Reference | None) -> Trial | None:
    """The check on another case, or None if the reference shows that it cannot be judged there."""
    trial = Trial(like.check, StoredCase(fields))
    if reference is None:
        return trial
    recorded: list[bytes] = []

    def answer(call: Call) -> Any:
        value = _value(reference(call))
        if not any(map(callable, call.arguments)) and not _is_steady(call, value, reference):
            raise ValueError("the right answer hangs on a tie")
        return wire.decode_own(wire.encode(value))

    def record(call: Call) -> Any:
        recorded.append(wire.encode(value := answer(call)))
        return value

    try:
        like.check.run(Student(answer, record), trial.case)
    except (SandboxError, Stopped):
        raise
    except Exception:
        return None
    return Trial(like.check, StoredCase(fields, tuple(recorded)))


def _value(reply: Reply) -> Any:
    if isinstance(reply, Raised):
        raise ValueError("the reference raised")
    return reply.value


def _is_steady(call: Call, value: Any, reference: Reference) -> bool:
    if not any(isinstance(each, np.ndarray) and each.ndim > 1 for each in call.arguments):
        return True
    for sign in (1, -1):
        nudged = tuple(_nudged(each, sign * (n + 1)) for n, each in enumerate(call.arguments))
        if not alike(
            _value(reference(replace(call, arguments=nudged, encoded=None, familiar=None))), value
        ):
            return False
    return True


def _nudged(value: Any, amount: int) -> Any:
    """Tables hold measurements. Flat arrays are often labels, which must stay as they are."""
    if not isinstance(value, np.ndarray) or value.ndim < 2 or value.dtype.kind not in "if":
        return value
    noise = np.sin(np.arange(1, value.size + 1) ** 2 * abs(amount)).reshape(value.shape)
    return value * (1 + 1e-10 * np.sign(amount) * noise)


def _kind(trial: Trial) -> type:
    return type(trial.case)


@lru_cache(maxsize=200)
def _traits(suite: Suite, name: str, kind: type) -> Traits:
    """From the exercise's checks whose cases have these fields: the smallest, and a spread."""
    checks = [each for each in suite.checks[name] if _kind(each.trials[0]) is kind]
    share = max(4, _MOST_CASES // len(checks))
    chosen = [
        trial
        for ready in checks
        for trial in dict.fromkeys(
            (*ready.trials[: share // 2], *ready.trials[:: len(ready.trials) * 2 // share + 1])
        )
    ]
    return Traits([wire.decode(trial.stored.fields) for trial in chosen])


@lru_cache(maxsize=2)
def _judgeable(suite: Suite) -> dict[object, Trial | None]:
    """Whether a smaller case can be judged does not depend on the student, so it is remembered."""
    return {}


def _smaller(case: list[Any], traits: Traits, fully: bool) -> Iterator[list[Any]]:
    """Cases that are one step smaller, the largest steps first."""
    done: set[Axis] = set()
    for axis, length in lengths(case).items():
        if axis not in done:
            done.update(linked := traits.linked(case, axis))
            for kept in _selections(length):
                smaller = case
                for place, number in linked:
                    if _may_cut(_at(case, place), traits):
                        smaller = _put(smaller, place, _cut(_at(smaller, place), kept, number))
                yield smaller
    for place, value in _everywhere(case, ()):
        if _are_paired(value):
            for kept in _selections(len(value[0])):
                yield _put(case, place, tuple(_cut(each, kept, 0) for each in value))
        elif (place, 0) not in done and len(place) > 1 and _may_cut(value, traits):
            length = len(value.rows) if isinstance(value, Table) else len(value)
            yield from (_put(case, place, _cut(value, kept, 0)) for kept in _selections(length))
    if not fully:
        return
    # Equal numbers change together first, since it may be their being equal that matters.
    numbers = [each for each in leaves(case) if type(each) in (int, float)]
    for number in dict.fromkeys(each for each in numbers if numbers.count(each) > 1):
        yield from (_swapped(case, number, other) for other in _simpler(number, traits))
    for place, value in _everywhere(case, ()):
        yield from (_put(case, place, other) for other in _simpler(value, traits))


def _selections(length: int) -> Iterator[list[int]]:
    """The positions to keep: none, then without a half, without a quarter, and so on."""
    step = length
    while step:
        for start in reversed(range(0, length, step)[:12]):
            yield [n for n in range(length) if not start <= n < start + step]
        step = (step + 1) // 2 if step > 1 else 0


def _are_paired(value: Any) -> bool:
    """A method's arguments that have a row for each example, as in `fit(X, y)`."""
    arrays = isinstance(value, tuple) and all(getattr(each, "ndim", 0) for each in value)
    return arrays and len(value) > 1 and len(set(map(len, value))) == 1


def _may_cut(value: Any, traits: Traits) -> bool:
    if isinstance(value, str):
        return value not in traits.usual_texts
    if isinstance(value, tuple):
        return len(set(map(type, value))) == 1
    is_array = isinstance(value, np.ndarray) and value.ndim > 0
    return is_array or isinstance(value, list | dict | set | frozenset | Table)


def _cut(value: Any, kept: Sequence[int], axis: int) -> Any:
    if isinstance(value, np.ndarray):
        return value.take(np.array(kept, int), axis)
    if isinstance(value, str):
        return "".join(value[n] for n in kept)
    if isinstance(value, Table):
        levels = [_cut_column(each, kept) for each in value.rows.levels]
        data = [_cut_column(each, kept) for each in value.data]
        return replace(value, rows=replace(value.rows, levels=levels), data=data)
    own = parts(value)
    return _rebuilt(value, [own[n] for n in kept])


def _cut_column(column: Column, kept: Sequence[int]) -> Column:
    return replace(
        column, values=_cut(column.values, range(len(kept)) if column.dtype == "range" else kept, 0)
    )


def _simpler(value: Any, traits: Traits) -> Iterator[Any]:
    if isinstance(value, np.ndarray) and value.dtype.kind in "if":
        yield from (value.round(digits) + 0 for digits in (0, 1, 2) if value.dtype.kind == "f")
        for index in np.ndindex(value.shape) if value.size <= _FEW_NUMBERS else ():
            for number in _simpler(value[index].item(), traits):
                if number in (0, 1):
                    changed = value.copy()
                    changed[index] = number
                    yield changed
    elif type(value) is int:
        options = {0, 1, 2, *traits.small_integers, int(Fraction(value, 2)), abs(value), value - 1}
        yield from sorted((n for n in options if (abs(n), -n) < (abs(value), -value)), key=abs)
    elif type(value) is float and np.isfinite(value):
        rounded = [0.0, 1.0, *(round(value, digits) + 0.0 for digits in (0, 1, 2))]
        yield from (n for n in rounded if (len(repr(n)), abs(n)) < (len(repr(value)), abs(value)))
    elif type(value) is str and value not in traits.usual_texts:
        for letter in sorted(set(value) - set("ab")) if len(value) <= _FEW_NUMBERS else ():
            if letter.islower() or not letter.isascii():
                yield from (value.replace(letter, each) for each in "ab" if each not in value)


def _everywhere(value: Any, place: Place) -> Iterator[tuple[Place, Any]]:
    for key, part in parts(value):
        yield (*place, key), part
        yield from _everywhere(part, (*place, key))


def _at(value: Any, place: Place) -> Any:
    return _at(dict(parts(value))[place[0]], place[1:]) if place else value


def _put(value: Any, place: Place, new: Any) -> Any:
    if not place:
        return new
    own = [
        (key, _put(part, place[1:], new) if key == place[0] else part) for key, part in parts(value)
    ]
    return _rebuilt(value, own)


def _swapped(value: Any, old: float, new: float) -> Any:
    if own := parts(value):
        return _rebuilt(value, [(key, _swapped(part, old, new)) for key, part in own])
    return new if type(value) is type(old) and value == old else value


def _rebuilt(like: Any, own: list[tuple[object, Any]]) -> Any:
    """A container of the same kind, with these parts."""
    values = [part for _, part in own]
    if isinstance(like, Record):
        return replace(like, values=tuple(values))
    if isinstance(like, Tensor):
        return replace(like, array=values[0])
    return dict(own) if isinstance(like, dict) else type(like)(values)
