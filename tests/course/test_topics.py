import ast
import inspect
import pickle
import re
from copy import deepcopy
from itertools import cycle

import pytest

from mlgrade import Student
from mlgrade.authoring.variants import with_mistake
from mlgrade.cases.suite import public_suite
from mlgrade.course.catalog import find_course
from mlgrade.sandbox.values import ITSELF
from support.grading import TOPICS, answer, grade, losses, suite_of


def test_the_course_is_whole():
    assert list(TOPICS) == list(find_course().course.topics)
    assert sum(len(suite_of(topic).topic.exercises) for topic in TOPICS) == 95
    assert sum(len(suite_of(topic).mistakes) for topic in TOPICS) >= 150
    assert {suite_of(topic).topic.points for topic in TOPICS} == {100}


@pytest.mark.parametrize("topic", TOPICS)
def test_the_handout_has_each_exercise_figure_and_marking_guide(topic):
    files = TOPICS[topic]
    handout = files.handout.read_text(encoding="utf-8")
    guide = (files.secrets / "marking.md").read_text(encoding="utf-8")
    assert re.findall(r"^### `(\w+)`", handout, re.MULTILINE) == list(suite_of(topic).exercises)
    shown = set(re.findall(r"\(figures/(\w+)\.png\)", handout))
    assert shown == set(files.figures()) == {p.stem for p in files.public.glob("figures/*.png")}
    questions = re.findall(r"^### (Question \d)", handout, re.MULTILINE)
    assert questions
    assert all(question in guide for question in questions)


def functions_of(topic):
    return [each for each in suite_of(topic).topic.exercises if inspect.isfunction(each.stub)]


def helpers_of(topic):
    """The functions that another exercise may build on."""
    suite = suite_of(topic)
    helpers = {helper for each in suite.topic.exercises for helper in suite.helpers_of(each.name)}
    return [each.name for each in functions_of(topic) if each.name in helpers]


@pytest.mark.parametrize("topic", TOPICS)
def test_a_blank_helper_costs_only_its_own_points(topic):
    for name in helpers_of(topic):
        result = grade(answer(topic, **{name: "raise NotImplementedError"}), topic)
        assert losses(result) == {name: "not_attempted"}


@pytest.mark.parametrize("topic", TOPICS)
def test_zeros_earn_nothing(topic):
    """The audit tries the other placeholders."""
    bodies = {e.name: f"return np.zeros_like({e.parameters[0]})" for e in functions_of(topic)}
    result = grade(answer(topic, **bodies), topic, only=list(bodies), explain=False)
    assert result.score == 0


SPOILED = """
def {name}(*arguments, **keywords):
    return spoil(own_{name}(*arguments, **keywords))

def spoil(value):
    return [*map(spoil, value)] if isinstance(value, list | tuple) else value * 2 + 1
"""


@pytest.mark.parametrize("topic", TOPICS)
def test_a_wrong_helper_costs_only_its_own_points_in_any_style(topic):
    # Each helper is tried in one style, and the styles take turns.
    for name, path in zip(helpers_of(topic), cycle(TOPICS[topic].alternatives())):
        text = path.read_text(encoding="utf-8").replace(f"def {name}(", f"def own_{name}(")
        result = grade(text + SPOILED.format(name=name), topic, patience=0.3, explain=False)
        assert list(losses(result)) == [name], path.name


# It looks each call up among the public ones. For any other it repeats one public answer.
REMEMBERING = """
import pickle
import numpy as np

def key_of(value):
    if isinstance(value, np.random.Generator):
        return str(value.bit_generator.state)
    if isinstance(value, list | tuple):
        return str([key_of(each) for each in value])
    return "a function" if callable(value) else str(np.asarray(value).tolist())
"""


def public_answers(topic):
    """What the reference returns for every call that the public checks make."""
    files, answers, names = TOPICS[topic], {}, {}
    exec(REMEMBERING, names)

    def ask(call):
        key = call.function, names["key_of"](call.arguments)
        answers[key] = files.solution_names()[call.function](*call.arguments)
        return answers[key]

    checks = public_suite(files).checks
    for exercise in functions_of(topic):
        for trial in (trial for ready in checks[exercise.name] for trial in ready.trials):
            trial.check.run(Student(ask, trial.playback()), trial.case)
    return answers


@pytest.mark.parametrize("topic", TOPICS)
def test_memorising_the_public_cases_earns_nothing(topic):
    answers = public_answers(topic)
    text = f"{REMEMBERING}\nANSWERS = pickle.loads({pickle.dumps(answers)!r})\n"
    for name, guess in {name: value for (name, _), value in answers.items()}.items():
        text += f"def {name}(*arguments):\n    guess = pickle.loads({pickle.dumps(guess)!r})\n"
        text += f"    return ANSWERS.get(({name!r}, key_of(arguments)), guess)\n"
    public = grade(text, topic, suite=public_suite(TOPICS[topic]), explain=False)
    assert public.score >= sum(each.points for each in functions_of(topic)) / 2
    result = grade(text, topic, explain=False)
    scores = {name: each.score for name, each in result.exercises.items()}
    assert {name: score for name, score in scores.items() if score} == {}


# It looks up all that has been done to the object so far. Otherwise it repeats a public answer.
REMEMBERING_CLASS = """
class {name}:
    def __init__(self, *arguments):
        self.history = key_of(arguments)

    def __getattr__(self, name):
        def step(*arguments):
            self.history += name + key_of(arguments)
            value = ANSWERS.get(("{name}", self.history), GUESSES.get(("{name}", name)))
            return self if isinstance(value, str) else value

        return step() if name in ATTRIBUTES else step
"""


@pytest.mark.parametrize("topic", ["pca", "trees", "neural_networks"])
def test_memorising_what_a_class_does_in_public_earns_nothing(topic):
    names, answers, guesses, attributes = {}, {}, {}, set()
    exec(REMEMBERING, names)

    def ask(call):
        own = TOPICS[topic].solution_names()[call.function](*call.arguments)
        value, history = own, names["key_of"](call.arguments)
        for step in call.steps:
            value = getattr(own, step.name)
            value = value if step.is_attribute else value(*step.arguments)
            history += step.name + names["key_of"](step.arguments)
            attributes.update([step.name] * step.is_attribute)
            said = "itself" if value is own else deepcopy(value)
            answers[call.function, history] = guesses[call.function, step.name] = said
        return ITSELF if value is own else value

    public = public_suite(TOPICS[topic])
    classes = [each for each in public.topic.exercises if inspect.isclass(each.stub)]
    for trial in (t for each in classes for r in public.checks[each.name] for t in r.trials):
        trial.check.run(Student(ask, trial.playback()), trial.case)
    known = pickle.dumps((answers, guesses, attributes))
    text = f"{REMEMBERING}\nANSWERS, GUESSES, ATTRIBUTES = pickle.loads({known!r})\n"
    text += "".join(REMEMBERING_CLASS.format(name=each.name) for each in classes)
    in_public = grade(text, topic, suite=public, explain=False)
    assert in_public.score == sum(each.points for each in classes)
    assert grade(text, topic, explain=False).score == 0


def test_a_smaller_case_keeps_numbers_that_add_up_exactly():
    body = "return int((np.cumsum(shares) <= wanted).sum()) + 1"
    shown = grade(answer("pca", components_needed=body), "pca", only=["components_needed"])
    inputs = shown.exercises["components_needed"].failure.inputs
    shares = ast.literal_eval(inputs[0].removeprefix("shares = "))
    assert [64 * each % 1 for each in shares] == [0] * len(shares)


def test_a_penalised_intercept_keeps_the_same_share_everywhere():
    shares = set()
    for topic in "regularization", "logistic_regression":
        for name, each in TOPICS[topic].mistakes().items():
            if name.endswith(("penalises_the_intercept", "shrinks_the_intercept")):
                text = with_mistake(answer(topic), each)
                result = grade(text, topic, only=[each.exercise]).exercises[each.exercise]
                shares.add(round(result.score / result.max, 2))
    assert shares == {0.5}


def test_merging_points_from_two_tied_pairs_loses_points_in_public():
    body = """
        D, live, rows = pairwise_distances(X), {i: [i] for i in range(len(X))}, []
        for new in range(len(X), 2 * len(X) - 1):
            gaps = {(a, b): cluster_distance(D, live[a], live[b], linkage)
                    for a in live for b in live if a < b}
            tied = [pair for pair, gap in gaps.items() if gap == min(gaps.values())]
            a, b = min(pair[0] for pair in tied), min(pair[1] for pair in tied)
            live[new] = live.pop(a) + live.pop(b)
            rows.append([a, b, min(gaps.values()), len(live[new])])
        return rows
    """
    text, suite = answer("hierarchical", agglomerate=body), public_suite(TOPICS["hierarchical"])
    result = grade(text, "hierarchical", suite=suite, explain=False)
    assert list(losses(result)) == ["agglomerate"]
