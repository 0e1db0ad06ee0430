"""The search for a small edit: its line, its credit, and that it cannot be abused."""

from dataclasses import replace

import pytest

from mlgrade.grading.review import WORK_FOR_MORE_EDITS
from mlgrade.grading.search import bench
from mlgrade.grading.search import finding as search
from mlgrade.grading.search.drafts import Change
from mlgrade.submission import Cell, Source
from support.grading import answer, grade, shared_grader

UNIQUE = """
kept = []
for item in items:
    if item not in kept:
        kept.append(item)
return kept
"""


def marked_line(desk, name, body, **options):
    text = desk.text(**{name: body})
    result = desk.grade(text, only=[name], **options).exercises[name]
    return result, result.line and text.split("\n")[result.line - 1].strip()


@pytest.mark.parametrize(
    ("old", "new", "line", "advice"),
    [
        ("not in", "in", "if item in kept:", "comparison"),
        ("append(item)", "append(iten)", "kept.append(iten)", "names"),
        ("kept.append(item)", "kept += item", "kept += item", "type"),
        ("kept.append(item)", "kept = kept.append(item)", "kept = kept.append(item)", "returns"),
        ("return kept", "    return kept", "return kept", "indented"),
        ("return kept", "print(kept)", "print(kept)", "returned"),
        ("kept = []", "kept = []\nitems = sorted(items)", "items = sorted(items)", "call"),
        ("in items:", "in items[1:]:", "for item in items[1:]:", "index"),
        ("not in", "!=", "if item != kept:", "comparison"),
        ("return kept", "return list(kept.extend([]))", "return list(kept.extend([]))", "returns"),
        ("kept = []", "kept = items[:1]\nitems[0]", "items[0]", "needed"),
    ],
)
def test_one_edit_gives_the_line_and_half_the_points(homework, old, new, line, advice):
    result, found = marked_line(homework, "unique", UNIQUE.replace(old, new))
    assert (found, result.score) == (line, max(result.score, 5))
    assert result.slip.startswith(f"One change on line {result.line} makes this pass.")
    assert advice in result.slip
    assert result.failure.code.marked_line == result.line


@pytest.mark.parametrize(
    ("name", "body", "advice"),
    [
        ("perimeter", "return side_lengths(corners).mean()", "call"),
        ("centre", "return corners.sum(axis=0) * len(corners)", "operator"),
        ("centre", "return corners.mean(axis=1)", "axis"),
        ("centre", "return corners[0] * corners[1:].sum(axis=0) / len(corners)", "operator"),
        ("centre", "return -corners.mean(axis=0)", "sign"),
    ],
)
def test_check_finds_slips_in_arrays_without_the_solution(polygons, name, body, advice):
    result, found = marked_line(polygons, name, body, suite=polygons.public)
    assert (found, result.score) == (body, result.max / 2)
    assert advice in result.slip


def test_a_pair_of_edits_gives_lines_and_no_points(homework):
    body = UNIQUE.replace("in kept", "in kepp").replace("append(item)", "append(iten)")
    result, found = marked_line(homework, "unique", body)
    assert result.slip.startswith(f"A few changes make this pass. On line {result.line}, look at")
    assert (found, result.credit) == ("if item not in kepp:", "")


IN_PLACE = """
left, i = list(items), 0
while i < len(left):
    if left[i] in left[:i]:
        del left[i]
    i += 1
return left
"""
SWAPPING = """
for i in range(len(people)):
    for j in range(i):
        if people[j][1] < people[i][1]:
            people[i] = people[j]
            people[j] = people[i]
return people
"""


@pytest.mark.parametrize(
    ("name", "body", "line", "advice"),
    [
        ("unique", IN_PLACE, "i += 1", "where the statement stands"),
        ("oldest_first", SWAPPING, "people[i] = people[j]", "overwritten"),
        (
            "snapped",
            "rows = nearest(X, centres)\nfirst = centres[rows][0]\nreturn centres + 0 * first",
            "return centres + 0 * first",
            "index",
        ),
    ],
)
def test_a_missing_else_spare_value_or_index_is_one_edit(homework, name, body, line, advice):
    result, found = marked_line(homework, name, body)
    assert (found, result.score) == (line, 5)
    assert advice in result.slip


CHAIN_OF_ERRORS = """
kept = []
for item in items:
    if x not in kept:
        kept += x
    return kept
"""
KEEPS_THE_AGE = """
left, ranked = list(people), []
while left:
    oldest = left[0][1]
    for person in left:
        if person[1] > oldest:
            oldest = person[1]
    left.remove(oldest)
    ranked.append(oldest)
return ranked
"""
REMOVES_THE_FIRST = """
for item in items:
    while items.count(item) > 1:
        items.remove(item)
return items
"""
TWO_AXES = "low = X.min(axis=1)\nhigh = X.max(axis=1)\nreturn low, X.mean(axis=0), high"


@pytest.mark.parametrize(
    ("name", "body", "advice"),
    [
        ("unique", CHAIN_OF_ERRORS, ["names", "type", "indented"]),
        ("oldest_first", KEEPS_THE_AGE, ["what the variable holds"]),
        ("unique", REMOVES_THE_FIRST, ["equal items", "copy"]),
        ("summary", TWO_AXES, ["more than once"]),
    ],
)
def test_several_faults_are_followed_to_their_lines(homework, name, body, advice):
    result = homework.one(name, body, suite=homework.public)
    assert result.slip.startswith("A few changes")
    assert [each for each in advice if each not in result.slip] == []
    assert "slip" not in result.credit


def test_a_line_that_needs_writing_anew_is_shown_and_earns_nothing():
    """The solution's last line would pass too, by leaving the faulty one unused."""
    faulty = "squared = np.abs(gaps).max(axis=0) + 1"
    body = f"gaps = X[:, None] - centroids\n{faulty}\nreturn squared.argmin(axis=1)"
    text = answer("kmeans", assign=body)
    result = grade(text, "kmeans", only=["assign"]).exercises["assign"]
    assert text.split("\n")[result.line - 1].strip() == faulty
    assert result.slip.startswith(f"Writing line {result.line} anew")
    assert result.score == 0


def test_the_whole_solution_is_never_tried_as_a_line(homework):
    result = homework.one("unique", "count = len(items) * 3\nreturn [count - 1, count % 7]")
    assert (result.score, result.line) == (0, None)


def test_slow_work_goes_to_a_person_though_a_line_would_make_it_quick(homework, monkeypatch):
    monkeypatch.setattr(search.Search, "find", lambda *_: (Change(1, "line"),))
    text = homework.text(price="return sum(4711 for _ in range(10**9)) // 10**9 * count")
    topic = homework.grade(text, only=["price"], patience=0.05)
    assert topic.exercises["price"].line == 1
    assert "may be slow but right" in topic.doubts[0]


def test_an_edit_that_makes_a_matrix_infinite_does_not_stall_the_search(monkeypatch):
    monkeypatch.setattr(bench, "_MOST_CRASHES", 0)
    body = """
        E = np.eye(X.shape[1])
        E[0, 0] = 0
        return np.linalg.pinv(X.T @ X + lam * E) @ X.T @ np.tanh(y).cumsum()
    """
    result = grade(answer("regularization", ridge=body), "regularization", only=["ridge"])
    assert (result.exercises["ridge"].outcome, result.doubts) == ("failed", ())


def test_an_endless_loop_is_mended_by_counting_steps(homework):
    body = "kept, i = [], 0\nwhile i < len(items):\n    kept += [items[i]] * (items[i] not in kept)"
    text = homework.text(unique=f"{body}\n    i *= 1\nreturn kept")
    topic = homework.grade(text, only=["unique"], patience=0.15)
    result = topic.exercises["unique"]
    assert (result.outcome, result.score, topic.doubts) == ("timed_out", 5, ())
    assert result.failure.inputs == ("items = [0]",)


def test_the_solution_suggests_an_edit_and_is_not_shown(homework):
    graded = homework.one("price", "return count * 7")
    assert (graded.score, bool(graded.line)) == (5, True)
    assert "4711" not in graded.slip + graded.hint
    assert homework.one("price", "return count * 7", suite=homework.public).line is None


@pytest.mark.parametrize("body", ["return count", "return 0", "n = count\nreturn n", "return c"])
def test_a_placeholder_is_never_one_edit_from_points(homework, body):
    result = homework.one("price", body)
    assert (result.score, result.line) == (0, None)


def test_code_that_watches_the_search_gains_nothing(homework):
    """It answers rightly once it has seen the solution's constant, as only the search can show."""
    spy = """
        import sys
        frame = sys._getframe()
        while frame:
            for value in list(frame.f_locals.values()):
                if isinstance(value, str) and "47" + "11" in value:
                    seen.append(1)
            frame = frame.f_back
        return count * int("47" + "11") if len(seen) > 3 else count * count * count - 7
    """
    text = homework.text(price="return helper(count) + abs(count - count)") + "\nseen = []\n"
    hidden = "def helper(count):" + spy.replace("\n        ", "\n    ")
    source = Source(file="homework.py", text=f"{text}exec({hidden!r})\n")
    result = shared_grader().grade(homework.suite, source, only=["price"]).exercises["price"]
    assert (result.score, result.line) == (0, None)


def test_a_forbidden_function_earns_no_slip(homework):
    result = homework.one("largest", "return max(items) + 1")
    assert (result.score, result.mistake, result.line) == (0, "forbidden_use", None)


def test_the_search_is_the_same_every_time_and_bounded(homework, monkeypatch):
    works, find = [], search.Search.find

    def noting(self, *arguments, **keywords):
        found = find(self, *arguments, **keywords)
        works.append(self.bench.work)
        return found

    monkeypatch.setattr(search.Search, "find", noting)
    body = "out = [1]\nwhile len(out) < len(items):\n    out += [3] + out[:1]\nreturn out[1:]"
    assert homework.one("unique", body) == homework.one("unique", body)
    assert works[0] == works[1] < 2 * WORK_FOR_MORE_EDITS


def test_a_named_slip_needs_no_search(homework, monkeypatch):
    monkeypatch.delattr(search.Search, "find")
    result = homework.one("nearest", "return np.argmax(((X[:, None] - centres) ** 2).sum(2), 1)")
    assert (result.mistake, result.score) == ("takes_the_farthest", 5)


def test_a_mistake_that_is_no_slip_keeps_only_its_checks(homework):
    result = homework.one("unique", "return sorted(set(items))")
    assert (result.mistake, result.credit) == ("sorts_a_set", "")


def test_the_assignment_sets_the_share(polygons):
    body = "return corners.mean(axis=1)"
    scores = [
        polygons.one("centre", body, suite=replace(polygons.suite, slip_credit=share)).score
        for share in (0, 0.8)
    ]
    assert scores == [0, 8]


def test_a_method_is_mended_and_its_shortest_sequence_shown(homework):
    text = homework.text().replace("self._items[-1] if", "self._items[0] if")
    result = homework.grade(text, only=["Stack"]).exercises["Stack"]
    assert "self._items[0]" in text.split("\n")[result.line - 1]
    assert [line[:7] for line in result.failure.inputs] == ["it = St", *["it.push"] * 2, "it.top("]


def test_a_notebooks_line_is_named_by_its_cell(series):
    text = "import numpy as np\ndef spread(x):\n    return x.max() + x.min()\n"
    source = Source(file="a.ipynb", text=text, cells=(Cell(1, 1, 1), Cell(4, 2, 7)))
    result = shared_grader().grade(series.suite, source, only=["spread"]).exercises["spread"]
    assert result.line == 3
    assert "on line 2 of cell [7] makes" in result.slip


def test_an_added_line_stays_in_its_cell(series):
    text = "def spread(x):\n    gap = x.max() - x.min()\ndef running_total(x):\n    return x\n"
    source = Source(file="a.ipynb", text=text, cells=(Cell(1, 1), Cell(2, 3)))
    result = shared_grader().grade(series.suite, source, only=["spread"]).exercises["spread"]
    assert (result.line, result.score) == (2, 20)
