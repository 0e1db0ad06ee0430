"""Choosing what to try: each single edit, likeliest first, and then several together.

One edit earns points, so all of those come first. Several earn only a pointer. For them, the first
draft in the queue is edited again, and its own best edits join the queue.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlgrade.grading.search.bench import MOST_STEPS, Bench, Witness, ran_out
from mlgrade.grading.search.drafts import Change, Draft
from mlgrade.grading.search.queue import Queue, Tried, Waiting
from mlgrade.loader.edits.code import BEYOND_A_SLIP, WHOLE_LINE, Edit, Rank

_MOST_EDITS, _MOST_ON_A_LINE = 4, 2
_FEWEST_TRIES = 5
"""Several edits are not looked for in code so slow that the work would not buy so many tries."""
_MOST_GUESSES = 2
"""Edits that no error called for. With more, they would write another answer, and mend nothing."""


class Effort(NamedTuple):
    """How far a search goes, in the bench's units of work."""

    worst_rank: Rank
    for_a_likely_edit: float
    for_any_edit: float
    for_more_edits: float = 0


class _Found(Exception):
    def __init__(self, draft: Draft) -> None:
        self.draft = draft


@dataclass
class Search:
    bench: Bench
    effort: Effort
    work_for_one: float | None = None
    """How much work went into single edits, if the search got further than those."""

    def find(self, start: Draft) -> tuple[Change, ...]:
        """The changes that make every check pass, or none."""
        try:
            with np.errstate(all="ignore"):
                self._search(start)
        except _Found as found:
            return found.draft.changes
        return ()

    def _search(self, start: Draft) -> None:
        if witness := self.bench.watch(start):
            edits = self.bench.edits(start, witness, (Rank.OPERATOR, self.effort.worst_rank))
            tried = self._one_edit(
                start, [e for e in edits if e.kind not in BEYOND_A_SLIP], witness
            )
            self.work_for_one = self.bench.work
            if self.effort.for_more_edits > _FEWEST_TRIES * self.bench.work_of(witness.steps):
                self._more_edits(
                    start, [e for e in edits if e.kind in BEYOND_A_SLIP], witness, tried
                )

    def _one_edit(self, draft: Draft, edits: list[Edit], witness: Witness) -> Tried:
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

    def _more_edits(self, start: Draft, wider: list[Edit], witness: Witness, tried: Tried) -> None:
        bench, work = self.bench, self.effort.for_more_edits
        limit = bench.work + work
        tried = tried + self._sift(start, wider, witness, limit) + self._rewrite(start, witness)
        queue = Queue(bench, start, witness)
        queue.add(Waiting(start), witness, tried)
        while bench.work < limit and (waiting := queue.take()):
            self._edit_again(waiting, queue, min(limit, bench.work + work / 3))

    def _edit_again(self, waiting: Waiting, queue: Queue, limit: float) -> None:
        draft = waiting.draft
        witness = self.bench.watch(draft)
        if witness is None or (waiting.guesses == _MOST_GUESSES and not witness.tells_where):
            return
        edits = self.bench.edits(draft, witness, (Rank.OPERATOR, Rank.COMMON))
        edits = [edit for edit in edits if _has_room(draft, edit)]
        tried = self._sift(draft, edits, witness, limit)
        if not witness.tells_where:
            self._rewrite(draft, witness)
        if draft.changes[0].kind != WHOLE_LINE and len(draft.changes) + 1 < _MOST_EDITS:
            queue.add(waiting, witness, tried)

    def _rewrite(self, draft: Draft, witness: Witness) -> Tried:
        """A line written anew goes with one small edit at most, so most of the code stays."""
        kinds = [change.kind for change in draft.changes]
        if not self.bench.solution or kinds[1:] or set(kinds) & set(BEYOND_A_SLIP):
            return []
        lines = self.bench.edits(draft, witness, (Rank.REWRITTEN, Rank.REWRITTEN))
        share = self.effort.for_more_edits / (12 if kinds else 4)
        return self._sift(draft, lines, witness, self.bench.work + share)

    def _sift(self, draft: Draft, edits: list[Edit], witness: Witness, limit: float) -> Tried:
        """Try edits until the work reaches `limit`. Raises `_Found` at one that passes."""
        tried: Tried = []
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
                results = zip(edits, self.bench.outcomes(pairs, 4 * witness.steps), strict=True)
                edits = [edit for edit, (fault, _) in results if not fault or ran_out(fault)]
        return edits


def _has_room(draft: Draft, edit: Edit) -> bool:
    """With many edits, one line could be made to do the whole exercise."""
    line = draft.line_of(edit.line)
    return sum(change.line == line for change in draft.changes) < _MOST_ON_A_LINE
