"""Every public function has help that names its parameters, and an example that gives what it shows."""

import doctest
import inspect
import re

import pytest

import metrics_core as mc

CLASSES = mc.Derivation, mc.Finding
FUNCTIONS = [
    *[function for name in mc.__all__ if inspect.isfunction(function := getattr(mc, name))],
    *[
        method
        for cls in CLASSES
        for name, method in inspect.getmembers(cls, inspect.isfunction)
        if name[0] != "_"
    ],
]
PROPERTIES = [vars(mc.Derivation)[name] for name in ("exact", "worked_values", "steps", "notices")]


def name_of(member):
    return (getattr(member, "fget", None) or getattr(member, "func", member)).__qualname__


@pytest.mark.parametrize("function", FUNCTIONS, ids=name_of)
def test_help_describes_each_parameter_in_order(function):
    described = inspect.getdoc(function).partition("\nArgs:\n")[2].partition("\n\n")[0]
    parameters = [name for name in inspect.signature(function).parameters if name != "self"]
    assert ", ".join(re.findall(r"^    ([\w, ]+): \S", described, re.MULTILINE)) == ", ".join(parameters)


def test_help_says_what_a_metric_returns(metric):
    assert "\nReturns: A `Derivation` whose `value` is " in inspect.getdoc(metric.function)


@pytest.mark.parametrize("member", [mc.Derivation, *FUNCTIONS, *PROPERTIES], ids=name_of)
def test_the_example_gives_what_it_shows(member):
    example = doctest.DocTestParser().get_doctest(
        inspect.getdoc(member), {"mc": mc}, name_of(member), None, 0
    )
    outcome = doctest.DocTestRunner(verbose=False).run(example)
    assert outcome.attempted and not outcome.failed
