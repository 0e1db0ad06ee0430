"""The drafts that wait to be edited again, with the most promising first."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

from mlgrade.grading.search import promise
from mlgrade.grading.search.bench import Bench, Outcome, Witness
from mlgrade.grading.search.drafts import Draft
from mlgrade.loader.edits.code import WHOLE_LINE, Edit, Rank

_MOST_CHILDREN, _MOST_ALIKE, _PROBES_FOR_A_LOOK = 10, 3, 5
_COST_OF_AN_EDIT, _COST_OF_A_REPEAT = 0.05, 0.15
_LEAST_PROMISE, _LEAST_AMONG_ARRAYS = 0.2, 0.5
"""Among arrays, an answer that is merely nearer is seldom on the way."""

Tried = list[tuple[Edit, Outcome]]


class Waiting(NamedTuple):
    draft: Draft
    oddness: float = 0
    guesses: int = 0
    """How many of its edits no error called for."""


class _Rated(NamedTuple):
    edit: Edit
    worth: float
    oddness: float
    behaviour: object
    is_hidden: bool


class Queue:
    def __init__(self, bench: Bench, start: Draft, witness: Witness) -> None:
        self._bench, self._trials = bench, bench.probes[:_PROBES_FOR_A_LOOK]
        self._heap: list[tuple[float, int, Waiting]] = []
        self._order = count()
        self._texts: set[str] = set()
        (unedited,) = self._look_at([start], witness)
        self._seen = Counter({_behaviours(unedited): _MOST_ALIKE})

    def take(self) -> Waiting | None:
        return heapq.heappop(self._heap)[-1] if self._heap else None

    def add(self, parent: Waiting, witness: Witness, tried: Tried) -> None:
        """Take a closer look at the best of a draft's edits, and let them wait their turn."""
        best = islice(self._best(parent.draft, witness, tried), _MOST_CHILDREN)
        children = {rated: parent.draft.edited(rated.edit) for rated in best}
        visible = {rated: child for rated, child in children.items() if not rated.is_hidden}
        looks = dict(zip(visible, self._look_at(list(visible.values()), witness), strict=True))
        guesses = parent.guesses + (not witness.tells_where)
        for rated, child in children.items():
            worth = self._worth(rated, looks[rated]) if rated in looks else rated.worth
            waiting = Waiting(child, parent.oddness + rated.oddness, guesses)
            heapq.heappush(self._heap, (waiting.oddness - worth, next(self._order), waiting))

    def _best(self, draft: Draft, witness: Witness, tried: Tried) -> Iterator[_Rated]:
        """The edits that did something new, best first, with only a few that did the same."""
        least = _LEAST_PROMISE if self._bench.is_plain else _LEAST_AMONG_ARRAYS
        rated = []
        for edit, (fault, behaviour) in tried:
            is_new = behaviour != witness.behaviour or edit.rank == Rank.SURE
            is_new &= edit.kind != WHOLE_LINE or not promise.is_hidden(fault)
            if is_new and (worth := promise.first_look(edit, fault, witness, draft)) > least:
                oddness = promise.oddness(edit, draft.text) + _COST_OF_AN_EDIT
                rated.append(_Rated(edit, worth, oddness, behaviour, promise.is_hidden(fault)))
        alike: Counter[object] = Counter()
        for each in sorted(rated, key=lambda each: (each.oddness - each.worth, each.edit)):
            alike[each.behaviour] += 1
            # Those that are right on the witness all do the same there, and may differ elsewhere.
            most = 2 * _MOST_ALIKE if each.worth == 1 else _MOST_ALIKE
            text = each.edit.applied_to(draft.text)
            if text not in self._texts and alike[each.behaviour] <= most:
                self._texts.add(text)
                yield each

    def _worth(self, rated: _Rated, outcomes: list[Outcome]) -> float:
        behaviours = _behaviours(outcomes)
        worth = promise.closer_look(outcomes) - _COST_OF_A_REPEAT * self._seen[behaviours]
        self._seen[behaviours] += 1
        return max(worth, rated.worth) if rated.edit.rank == Rank.SURE else worth

    def _look_at(self, drafts: Sequence[Draft], witness: Witness) -> list[list[Outcome]]:
        pairs = [(draft.text, trial) for draft in drafts for trial in self._trials]
        outcomes, each = self._bench.outcomes(pairs, 2 * witness.steps), len(self._trials)
        return [outcomes[at : at + each] for at in range(0, len(pairs), each)]


def _behaviours(outcomes: list[Outcome]) -> tuple[object, ...]:
    return tuple(each.behaviour for each in outcomes)
