"""Replies that have passed before spare the check, and change no verdict and no call."""

from contextlib import closing

import pytest

from mlgrade import expect
from mlgrade.cases.store import StoredCase
from mlgrade.cases.suite import ReadyCheck, Trial
from mlgrade.course.model import Check, Exercise
from mlgrade.grading.checks import judge
from mlgrade.sandbox import wire
from mlgrade.sandbox.calls import Budget, Stopped
from mlgrade.submission import Source
from support.grading import shared_grader

RIGHT = "return [n + 1]"


def following(n):
    """A list of the next number."""


class Counting:
    """A check that asks for three numbers in a row, and uses up each list that it is given."""

    def __init__(self):
        self.runs = 0
        check = Check(
            exercise="following", title="Counts on.", run=self.run, cases=None, weight=1, examples=1
        )
        trial = Trial(check, StoredCase(wire.encode([0])))
        self.ready = ReadyCheck("counts_on", check, (trial,))
        assert trial.opening

    def run(self, student, case):
        for _ in range(3):
            case, before = student(following)(case).pop(), case
            expect.that(abs(case - before - 1) < 1e-6, "that is not the next number")
        self.runs += 1

    def verdict_on(self, body):
        """The fault, and the arguments that the student's process was sent."""
        source, sent = Source(file="a.py", text=f"def following(n):\n    {body}\n"), []
        with closing(shared_grader().sandbox.open(source, ["following"])) as session:

            def run(calls):
                sent.extend(call.arguments[0] for call in calls)
                return session.run(calls, Budget(0.2))

            return judge(self.ready, run, None, Exercise(following, points=1)).fault, sent


def test_the_check_runs_once_for_each_way_of_passing_and_every_call_is_made():
    counting = Counting()
    for body in [RIGHT, "return [n + 1.0]"] * 3:
        assert counting.verdict_on(body) == (None, [0, 1, 2])
    assert counting.runs == 2


@pytest.mark.parametrize(
    "body",
    [
        "return [n + 2]",
        "return [n + 1 + (n == 1)]",
        "return [n + 1 + (n == 2)]",
        "return [n + 1 + 1e-9 * (n == 1)]",
        "return [n + 1 // (2 - n) * 0 + 1]",
        "while n == 1: pass\n    return [n + 1]",
    ],
)
def test_leaving_a_familiar_way_is_judged_as_if_nobody_had_gone_before(body):
    def seen(counting):
        fault, sent = counting.verdict_on(body)
        cause = fault and (
            fault.cause.timed_out if type(fault.cause) is Stopped else str(fault.cause)
        )
        return cause, fault and fault.call.arguments, sent

    familiar = Counting()
    familiar.verdict_on(RIGHT)
    assert seen(familiar) == seen(familiar) == seen(Counting())
    assert familiar.verdict_on(RIGHT) == (None, [0, 1, 2])
