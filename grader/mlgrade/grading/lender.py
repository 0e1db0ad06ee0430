"""Stand-ins for a student's helpers: the reference's, or their own with its result converted.

The student chooses a stand-in's arguments, so the reference runs in a confined process of its own:
neither in the student's, which must not hold it, nor in the grader's, which must not hang.

A student's functions may rely on one another's habits, such as lists or columns for flat arrays.
So the reference accepts those forms, and can be asked to answer in the form that their helper did.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from mlgrade.cases.suite import Suite
from mlgrade.expect.forms import as_numbers
from mlgrade.grading.checks import Attempt, value_of
from mlgrade.loader.loaded import Raised
from mlgrade.sandbox import wire
from mlgrade.sandbox.callbacks import encoded_arguments, rebuild_error
from mlgrade.sandbox.calls import (
    Budget,
    Call,
    Memory,
    Remembering,
    Reply,
    Returned,
    Sandbox,
    Session,
    StandIns,
)
from mlgrade.sandbox.objects import lent_class
from mlgrade.submission import Source

StandIn = Callable[..., object]
_EXAMPLES = 12
_BYTES_REMEMBERED, _BYTES_FOR_AN_ENTRY = 20_000_000, 500


class _Form(NamedTuple):
    """What holds of a parameter, or of a result, in every stored case."""

    is_array: bool = False
    is_vector: bool = False
    is_whole: bool = False
    is_number: bool = False
    parts: "tuple[_Form, ...]" = ()


class Lender:
    def __init__(self, suite: Suite, sandbox: Sandbox) -> None:
        self.suite = suite
        self._sandbox = sandbox
        self._session: Session | None = None
        self._replies = Memory[tuple[str, bytes], Reply](_BYTES_REMEMBERED)
        self._memories = {
            name: Memory[bytes, bytes](_BYTES_REMEMBERED // 4) for name in suite.exercises
        }

    def reply_to(self, call: Call, budget: Budget) -> Reply:
        """What the reference does. Right callers ask the same, so its replies are remembered."""
        key = (call.function, encoded_arguments(call))
        if reply := self._replies.get(key):
            return reply
        (reply,) = self._reference().run([call], budget)
        if isinstance(reply, Returned) and not any(map(callable, call.arguments)):
            size = len(key[1]) + len(wire.encode(reply.value)) + _BYTES_FOR_AN_ENTRY
            self._replies.keep(key, reply, size)
        return reply

    def _reference(self) -> Session:
        if self._session is None:
            assert self.suite.solution is not None
            source = Source(file="reference", text=self.suite.solution)
            rules = replace(self.suite.rules, forbidden={}, stub="")
            self._session = self._sandbox.open(source, list(self.suite.exercises), rules)
        return self._session

    def stand_ins(self, names: Iterable[str], budget: Budget, like: Mapping[str, Any]) -> StandIns:
        """With `like`, each answers in the form of that value from the student's own helper."""
        stand_ins: dict[str, StandIn] = {}
        for name in names:
            if isinstance(self.suite.exercises[name].stub, type):
                call = lent_class(self._reference(), name, budget)
            elif like:
                stand_ins[name] = partial(_in_own_form, self._stand_in(name, budget), like[name])
                continue
            else:
                call = self._stand_in(name, budget)
            stand_ins[name] = Remembering(call, self._memories[name])
        return stand_ins

    def close(self) -> None:
        if self._session:
            self._session.close()
            self._session = None

    def _stand_in(self, name: str, budget: Budget) -> StandIn:
        names, forms = self.suite.exercises[name].parameters, _parameter_forms(self.suite, name)

        def call(*arguments: Any, **keywords: Any) -> object:
            if not keywords.keys() <= set(names):
                # A student who renamed the parameters most likely kept their order.
                arguments, keywords = (*arguments, *keywords.values()), {}
            errors: list[Exception] = []

            def prepared(value: Any, position: int) -> object:
                if callable(value):
                    return partial(_noting_errors, errors, value)
                return _in_form(_moved_on(value), forms.get(position, _Form()))

            given = tuple(map(prepared, arguments, range(len(arguments))))
            named = {key: prepared(value, names.index(key)) for key, value in keywords.items()}
            # A callback can be passed only by position.
            while names[len(given) :] and names[len(given)] in named:
                given += (named.pop(names[len(given)]),)
            reply = self.reply_to(Call(name, given, named), budget)
            if isinstance(reply, Raised):
                # The reference's own message might quote its code.
                raise errors[-1] if errors else _error(reply.kind, name, reply.kind)
            return reply.value

        return call


def needs_converting(suite: Suite, name: str, attempt: Attempt) -> bool:
    """Whether a function that passed gives its results in another form than the reference."""
    form = _result_form(suite, name)
    replies = (first.reply for first in attempt.first_calls[:_EXAMPLES])
    values = [reply.value for reply in replies if isinstance(reply, Returned)]
    return any(_outline(_in_form(value, form)) != _outline(value) for value in values)


def converting(
    suite: Suite, name: str, session: Session, budget: Budget, stand_ins: StandIns
) -> StandIn:
    """The student's own function, with its result put into the form of the reference's."""
    form = _result_form(suite, name)

    def call(*arguments: Any, **keywords: Any) -> object:
        own = Call(name, tuple(map(_moved_on, arguments)), keywords)
        (reply,) = session.run([own], budget, stand_ins)
        if isinstance(reply, Raised):
            raise _error(reply.kind, name, reply.message)
        return _in_form(reply.value, form)

    return call


def _error(kind: str, name: str, why: str) -> Exception:
    """Of the same class if it is a built-in one, since the caller may be meant to catch it."""
    message = f"{name} cannot work with these arguments ({why})"
    try:
        return rebuild_error((kind, message))
    except KeyError:
        return ValueError(message)


def _noting_errors(errors: list[Exception], callback: StandIn, /, *given: Any, **named: Any) -> Any:
    """A callback's error says nothing of the reference, so the student may see all of it."""
    try:
        return callback(*given, **named)
    except Exception as error:
        errors.append(error)
        raise


def _moved_on(value: Any) -> object:
    """Only a copy of a generator crosses, so move the student's on, as their helper would have."""
    if isinstance(value, np.random.Generator):
        return np.random.default_rng(value.integers(2**63))
    return value


@lru_cache(maxsize=200)
def _parameter_forms(suite: Suite, name: str) -> dict[int, _Form]:
    trials = (trial for ready in suite.checks[name] for trial in ready.trials[:_EXAMPLES])
    calls = [(trial.opening or trial.first_call()).arguments for trial in trials]
    forms = enumerate(map(_form_of, zip(*calls, strict=False)))
    return {position: form._replace(is_number=False, parts=()) for position, form in forms}


@lru_cache(maxsize=200)
def _result_form(suite: Suite, name: str) -> _Form:
    trials = (trial for ready in suite.checks[name] for trial in ready.trials[:_EXAMPLES])
    values = [value_of(trial.stored.right) for trial in trials if trial.stored.right]
    return _form_of(values) if values else _Form()


def _form_of(examples: Sequence[Any]) -> _Form:
    arrays = [each for each in examples if isinstance(each, np.ndarray)]
    if len(arrays) == len(examples):
        is_whole = all(array.dtype.kind == "i" for array in arrays)
        return _Form(True, all(array.ndim == 1 for array in arrays), is_whole)
    if all(type(each) is int or isinstance(each, float | np.number) for each in examples):
        return _Form(
            is_whole=all(isinstance(e, int | np.integer) for e in examples), is_number=True
        )
    if all(isinstance(each, list | tuple) and len(each) == len(examples[0]) for each in examples):
        return _Form(parts=tuple(map(_form_of, zip(*examples, strict=True))))
    return _Form(is_array=bool(arrays))


def _in_form(value: Any, form: _Form) -> Any:
    """The same numbers, as an array, flat or whole where the form says so."""
    if form.parts and isinstance(value, list | tuple) and len(value) == len(form.parts):
        return type(value)(map(_in_form, value, form.parts))
    is_wrapped = isinstance(value, list | tuple) or (form.is_number and type(value) is np.ndarray)
    is_off = is_wrapped or (form.is_whole and isinstance(value, float))
    numbers = as_numbers(value) if is_off and (form.is_number or form.is_array) else None
    if numbers is not None and form.is_number and numbers.size == 1:
        number = numbers.item()
        return int(number) if form.is_whole and number.is_integer() else number
    if numbers is not None and form.is_array and is_wrapped:
        value = numbers if any(type(each) is np.ndarray for each in value) else np.array(value)
    if not isinstance(value, np.ndarray):
        return value
    if form.is_vector and value.ndim == 2 and 1 in value.shape:
        value = value.ravel()
    if form.is_whole and value.dtype.kind in "bf" and (value == value.round()).all():
        value = value.astype(int)
    return value


def _outline(value: Any) -> object:
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype
    return list(map(_outline, value)) if isinstance(value, list | tuple) else type(value)


def _in_own_form(stand_in: StandIn, own: object, /, *arguments: Any, **keywords: Any) -> object:
    as_column = any(map(_is_column, (*arguments[1:], *keywords.values())))
    return _in_the_form_of(stand_in(*arguments, **keywords), own, as_column)


def _is_column(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 2 and value.shape[1] == 1


def _in_the_form_of(value: Any, own: Any, as_column: bool) -> object:
    """The right `value`, in the form of one that the student's `own` helper returned."""
    if isinstance(value, list | tuple) and isinstance(own, list | tuple):
        pairs = zip(value, own, strict=True) if len(value) == len(own) else None
        return type(own)([_in_the_form_of(*pair, as_column) for pair in pairs] if pairs else value)
    if not isinstance(value, np.ndarray):
        return value
    if isinstance(own, list | tuple):
        return value.tolist()
    return value[:, None] if value.ndim == 1 and (as_column or _is_column(own)) else value
