"""Choosing what to try: each single edit, likeliest first, and then several together.

One edit earns points, so all of those come first. Several earn only a pointer. For them, the draft
with the most promise is edited again, and its own best edits join the queue.
"""

import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from mlgrade.cases.suite import Trial
from mlgrade.grading.search import promise
from mlgrade.grading.search.bench import MOST_STEPS, Bench, Outcome, Witness, ran_out
from mlgrade.grading.search.drafts import Change, Draft
from mlgrade.loader.edits.code import BEYOND_A_SLIP, WHOLE_LINE, Edit, Rank

_MOST_EDITS, _MOST_ON_A_LINE = 4, 2
_MOST_GUESSES = 2
"""Edits that no error called for. With more, they would write another answer, and mend nothing."""
_MOST_CHILDREN, _MOST_ALIKE, _PROBES_FOR_A_LOOK = 10, 3, 5
_COST_OF_AN_EDIT, _COST_OF_A_REPEAT = 0.05, 0.15
_LEAST_PROMISE, _LEAST_AMONG_ARRAYS = 0.2, 0.5
"""Among arrays, an answer that is merely nearer is seldom on the way."""


class Effort(NamedTuple):
    """How far a search goes, in the bench's units of work."""

    worst_rank: Rank
    for_a_likely_edit: float
    for_any_edit: float
    for_more_edits: float = 0


class _Found(Exception):
    def __init__(self, draft: Draft) -> None:
        self.draft = draft


class _Rated(NamedTuple):
    edit: Edit
    worth: float
    oddness: float
    behaviour: object
    is_hidden: bool


class _Waiting(NamedTuple):
    cost: float
    order: int
    draft: Draft
    oddness: float
    guesses: int


_Tried = list[tuple[Edit, Outcome]]


@dataclass
class Search:
    bench: Bench
    effort: Effort
    work_for_one: float | None = None
    """How much work went into single edits, if the search got further than those."""
    _waiting: list[_Waiting] = field(default_factory=list)
    _order: Iterator[int] = field(default_factory=count)
    _seen: Counter[object] = field(default_factory=Counter)
    _trials: list[Trial] = field(default_factory=list)
    _texts: set[str] = field(default_factory=set)

    def find(self, start: Draft) -> tuple[Change, ...]:
        """The changes that make every check pass, or none."""
        try:
            with np.errstate(all="ignore"):
                if witness := self.bench.watch(start):
                    edits = self.bench.edits(
                        start, witness, (Rank.OPERATOR, self.effort.worst_rank)
                    )
                    single = [edit for edit in edits if edit.kind not in BEYOND_A_SLIP]
                    tried = self._one_edit(start, single, witness)
                    self.work_for_one = self.bench.work
                    if self.effort.for_more_edits:
                        wider = [edit for edit in edits if edit.kind in BEYOND_A_SLIP]
                        self._more_edits(start, wider, witness, tried)
        except _Found as found:
            return found.draft.changes
        return ()

    def _one_edit(self, draft: Draft, edits: list[Edit], witness: Witness) -> _Tried:
        likely = [edit for edit in edits if edit.rank <= Rank.SLIP]
        tried = self._sift(draft, likely, witness, self.effort.for_a_likely_edit)
        # An edit that ran out of steps may be right and only long, so the likeliest get more.
        if witness.steps < MOST_STEPS / 4:
            patient = witness._replace(steps=min(MOST_STEPS, 20 * witness.steps))
            long = [edit for edit, (fault, _) in tried if fault and ran_out(fault)]
            long = [edit for edit in long if edit.rank == Rank.OPERATOR]
            self._sift(draft, long, patient, self.effort.for_a_likely_edit)
        rest = [edit for edit in edits if edit.rank > Rank.SLIP]
        return tried + self._sift(draft, rest, witness, self.effort.for_any_edit)

    def _more_edits(self, start: Draft, wider: list[Edit], witness: Witness, tried: _Tried) -> None:
        bench, work = self.bench, self.effort.for_more_edits
        limit, self._trials = bench.work + work, bench.probes[:_PROBES_FOR_A_LOOK]
        tried = tried + self._sift(start, wider, witness, limit) + self._rewrite(start, witness)
        self._seen[self._behaviours(self._look_at([start], witness)[0])] = _MOST_ALIKE
        self._queue(_Waiting(0, 0, start, 0, 0), witness, tried)
        while self._waiting and bench.work < limit:
            self._edit_again(heapq.heappop(self._waiting), min(limit, bench.work + work / 3))

    def _edit_again(self, waiting: _Waiting, limit: float) -> None:
        draft = waiting.draft
        witness = self.bench.watch(draft)
        if witness is None or (waiting.guesses == _MOST_GUESSES and not witness.tells_where):
            return
        edits = self.bench.edits(draft, witness, (Rank.OPERATOR, Rank.COMMON))
        tried = self._sift(
            draft, [each for each in edits if _has_room(draft, each)], witness, limit
        )
        if not witness.tells_where:
            self._rewrite(draft, witness)
        if draft.changes[0].kind != WHOLE_LINE and len(draft.changes) + 1 < _MOST_EDITS:
            self._queue(waiting, witness, tried)

    def _rewrite(self, draft: Draft, witness: Witness) -> _Tried:
        """A line written anew goes with one small edit at most, so most of the code stays."""
        kinds = [change.kind for change in draft.changes]
        if not self.bench.solution or kinds[1:] or set(kinds) & set(BEYOND_A_SLIP):
            return []
        lines = self.bench.edits(draft, witness, (Rank.REWRITTEN, Rank.REWRITTEN))
        share = self.effort.for_more_edits / (12 if kinds else 4)
        return self._sift(draft, lines, witness, self.bench.work + share)

    def _sift(self, draft: Draft, edits: list[Edit], witness: Witness, limit: float) -> _Tried:
        """Try edits until the work reaches `limit`. Raises `_Found` at one that passes."""
        tried: _Tried = []
        size = self.bench.batch_size(witness.steps)
        for at in range(0, len(edits), size):
            if self.bench.work >= limit:
                break
            batch = edits[at : at + size]
            texts = [edit.applied_to(draft.text) for edit in batch]
            outcomes = self.bench.try_out(texts, witness.fault.trial, witness.steps)
            tried += zip(batch, outcomes, strict=True)
            hopeful = [edit for edit, (fault, _) in tried[at:] if not fault]
            for edit in self._passing_the_probes(draft, hopeful, witness):
                if self.bench.passes_all(mended := draft.edited(edit), witness.steps):
                    raise _Found(mended)
        return tried

    def _passing_the_probes(self, draft: Draft, edits: list[Edit], witness: Witness) -> list[Edit]:
        for trial in self.bench.probes:
            if edits and trial is not witness.fault.trial:
                pairs = [(edit.applied_to(draft.text), trial) for edit in edits]
                faults = [each.fault for each in self.bench.outcomes(pairs, 4 * witness.steps)]
                edits = [
                    e for e, fault in zip(edits, faults, strict=True) if not fault or ran_out(fault)
                ]
        return edits

    def _queue(self, parent: _Waiting, witness: Witness, tried: _Tried) -> None:
        """Take a closer look at the best of a draft's edits, and let them wait their turn."""
        draft, guesses = parent.draft, parent.guesses + (not witness.tells_where)
        best = list(islice(self._best(draft, witness, tried), _MOST_CHILDREN))
        children = {each: draft.edited(each.edit) for each in best}
        seen = [each for each in best if not each.is_hidden]
        looks = dict(zip(seen, self._look_at([children[e] for e in seen], witness), strict=True))
        for rated, child in children.items():
            worth = rated.worth
            if rated in looks:
                self._seen[key := self._behaviours(looks[rated])] += 1
                closer = promise.closer_look(looks[rated]) - _COST_OF_A_REPEAT * (
                    self._seen[key] - 1
                )
                worth = max(closer, worth) if rated.edit.rank == Rank.SURE else closer
            odd = parent.oddness + rated.oddness
            heapq.heappush(
                self._waiting, _Waiting(odd - worth, next(self._order), child, odd, guesses)
            )

    def _best(self, draft: Draft, witness: Witness, tried: _Tried) -> Iterator[_Rated]:
        """The edits that did something new, best first, with only a few that did the same."""
        least = _LEAST_PROMISE if self.bench.is_plain else _LEAST_AMONG_ARRAYS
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
            text = each.edit.applied_to(draft.text)
            # Those that are right on the witness all do the same there, and may differ elsewhere.
            if text not in self._texts and alike[each.behaviour] <= _MOST_ALIKE * (
                1 + (each.worth == 1)
            ):
                self._texts.add(text)
                yield each

    def _look_at(self, drafts: list[Draft], witness: Witness) -> list[list[Outcome]]:
        trials = self._trials
        pairs = [(draft.text, trial) for draft in drafts for trial in trials]
        outcomes = self.bench.outcomes(pairs, 2 * witness.steps)
        return [outcomes[at : at + len(trials)] for at in range(0, len(pairs), len(trials))]

    @staticmethod
    def _behaviours(outcomes: list[Outcome]) -> object:
        return tuple(each.behaviour for each in outcomes)


def _has_room(draft: Draft, edit: Edit) -> bool:
    """With many edits, one line could be made to do the whole exercise."""
    line = draft.line_of(edit.line)
    return sum(change.line == line for change in draft.changes) < _MOST_ON_A_LINE
