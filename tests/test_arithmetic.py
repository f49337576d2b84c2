"""Every printed line is true, by a checker that shares nothing with the engine."""

import re
from fractions import Fraction

import numpy as np
import pytest
from cases import EXAMPLE_IDS, EXAMPLES, solved_calls
from checker import FalseLine, check_line, check_text, equation_lines, latex_line, mathml_lines

import metrics_core as mc


def givens(metric, true, predicted, options):
    """The symbols that a reader takes from the data itself."""
    known = {"n": Fraction(len(true))}
    columns = {"w": options.get("sample_weight")}
    if metric.inputs.kind == "numbers":
        columns |= {"x": true, "y": predicted} if metric.inputs.true == "x" else {"y": true, "ŷ": predicted}
    lengths = {"i": len(true)}
    if metric.inputs.kind == "points":
        points = np.reshape(predicted, (len(true), -1))
        columns["x"], lengths["f"] = points, points.shape[1]
    if metric.name == "coverage_error":
        for row, scores in enumerate(np.asarray(predicted), start=1):
            known |= {f"r[{row},{c}]": Fraction(int((scores >= s).sum())) for c, s in enumerate(scores)}
    known |= {f"Σ{letter}": [str(n + 1) for n in range(length)] for letter, length in lengths.items()}
    for symbol, values in columns.items():
        for index, value in np.ndenumerate(np.asarray([] if values is None else values, float)):
            if value == round(value, 6):
                known[f"{symbol}[{','.join(str(i + 1) for i in index)}]"] = Fraction(str(value))
    return known


def check_every_format(derivation, known, text=None):
    text = text or derivation.to_text()
    lines = equation_lines(text)
    with_symbols = check_text(text, known)
    typeset = mathml_lines(derivation.to_html())
    latex = [
        latex_line(i["latex"]) for s in derivation.to_dict()["steps"] for i in s["content"] if "latex" in i
    ]
    assert len(typeset) == len(lines) >= len(latex) > 0
    counts = [sum(map(check_line, form)) for form in (lines, typeset)]
    assert counts[0] == counts[1]
    assert sum(map(check_line, latex)) == sum(map(check_line, lines[-len(latex) :]))
    return max(counts[0], with_symbols)


@pytest.mark.parametrize(("metric", "example"), EXAMPLES, ids=EXAMPLE_IDS)
def test_examples(metric, example):
    known = givens(metric, example.true, example.predicted, example.options)
    assert check_every_format(metric.solve(example), known) > 0


def check_printed_result(metric, derivation, text):
    values = derivation.numbers[:4]
    assert bool(values) or not metric.is_score
    printed = [line.split()[-1] for line in equation_lines(text)[: len(values)]]
    np.testing.assert_allclose(
        [float(p.replace("−", "-").replace("∞", "inf")) for p in printed], values, rtol=5e-4, atol=5.1e-5
    )


def test_random_calls(metric):
    """Each is checked as text in both languages. The other formats print the same lines, so a third do."""
    checked = 0
    for number, (*call, derivation) in enumerate(solved_calls(metric, 30)):
        text, chinese, known = derivation.to_text(), derivation.to_text("zh"), givens(metric, *call)
        checked += check_every_format(derivation, known, text) if number % 3 == 0 else check_text(text, known)
        check_printed_result(metric, derivation, text)
        assert not re.search(r"[{}$`]|\b(the|of|row|rows|and|more)\b", chinese)
        assert len(chinese.splitlines()) == len(text.splitlines())
    assert checked > 30


def test_long_inputs(metric):
    for *_, derivation in solved_calls(metric, 2, rows=50_000):
        text = derivation.to_text(row=min(31_234, derivation.rows.size - 9))
        check_text(text)
        assert len(text.partition(f"\n{derivation.document().caption('appendix')}\n")[0].splitlines()) < 400


AWKWARD = {
    "cancelling": ([1000000.1234567891, 2 / 7], [1000000.1234599999, 2 / 7 + 1e-13]),
    "huge": ([1e80, 3e-80, 123456789012.5], [3e79, 1e-80, 7]),
    "halves": ([0.00005, 0.99995, 9.99995], [0, 0, 0]),
    "near_minus_one": ([-1 + 1e-12, 5], [1e9, -0.999999]),
    "float32": (np.float32([0.1, 0.7, 1e-5]), np.float32([0.3, 0.2, 2e-5])),
    "beyond_floats": ([1000000000000.1], [1000000000000.3]),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_numbers(name):
    from metrics_core.registry import FAMILIES

    for metric in FAMILIES["regression"]:
        sides = np.abs(AWKWARD[name]) + (name == "halves") if "deviance" in metric.name else AWKWARD[name]
        options = {"power": 1.5} if metric.name == "mean_tweedie_deviance" else {}
        options |= {option.name: option.start for option in metric.options if option.start is not None}
        checked = check_every_format(metric.call(*sides, **options), {})
        assert checked > 0 or len(sides[0]) == 1


@pytest.mark.parametrize("p", [0, 1, 1e-300, 1 - 1e-9, 0.999999999999, 0.99996, 1 / 3, 1 - 2**-53])
@pytest.mark.parametrize("eps", ["auto", 1e-15, 0.01])
def test_awkward_probabilities(p, eps):
    assert check_every_format(mc.log_loss([0, 1], [p, p], eps=eps), {}) > 0


def test_negative_weights_keep_lines_true(metric):
    if metric.takes_weights and not re.search("median|d2_(pin|abs|tweedie)", metric.name):
        for true, predicted, options, _ in solved_calls(metric, 10, rows=5):
            options |= {"multi_class": "ovr"} if "multi_class" in options else {}
            derivation = metric.call(true, predicted, **{**options, "sample_weight": [2, -1, 1, -3, 0.5]})
            check_every_format(derivation, {})
            assert "negative_weight" in [notice.id for notice in derivation.notices]


@pytest.mark.parametrize(
    "line",
    [
        "MAE = (8 + 1) / 2 = 0.5",
        "F1[0] = 2·2 / (2·2 + 1 + 0) = 4/6 = 0.8",
        "R = 2/3 = 0.6667",
        "R = 2/3 ≈ 0.6666",
        "ℓ[1] = −ln(0.9) ≈ 0.1057",
        "ℓ[1] = −ln(0.9) = 0.1054",
        "P = 0 / (0 + 1) → 0",
        "s = (−2)² = −4",
        "TP = count(rows 1, 4) = 3",
        "D[2] = 1/log[2](2 + 1) ≈ 0.5",
        "d = 4^(2 − 1.5) = 4",
        "P = C(2, 1)·C(4, 2) / C(6, 3) = 2/5",
    ],
)
def test_the_checker_catches_false_lines(line):
    with pytest.raises(FalseLine):
        check_line(line)


def test_the_checker_catches_a_number_that_is_not_its_symbol():
    with pytest.raises(FalseLine):
        check_text("  e[1] = |3 − 1| = 2\n  MAE = e[1]/n = 3/1 = 3", {"n": 1})


def test_the_checker_catches_a_sum_over_the_wrong_symbols():
    known = {"Σf": ["1", "2"], "c[A,1]": 1, "c[A,2]": 2, "c[B,1]": 4, "c[B,2]": 6}
    line = "M = √(Σ[f] (c[A,f] − c[B,f])²) = √((1 − 4)² + (2 − 6)²) = 5"
    assert check_line(line, dict(known)) == 2
    with pytest.raises(FalseLine):
        check_line(line.replace("c[B,f]", "c[A,f]"), known)


POINTS = [[1, 1], [1, 3], [5, 4], [5, 6]], ["A", "A", "B", "B"]


@pytest.mark.parametrize(
    ("derivation", "line"),
    [
        (mc.davies_bouldin_score(*POINTS), "M[A,B] = √(Σ[f] (c[A,f] − c[B,f])²) = "),
        (mc.calinski_harabasz_score(*POINTS), "e[3] = Σ[f] (x[3,f] − c[B,f])² = "),
        (mc.rand_score([0, 0, 1, 1, 1], [0, 1, 1, 1, 1]), " = C(2, 2) + C(3, 2) = 1 + 3 = 4"),
        (mc.mean_tweedie_deviance([9], [4], power=1.5), " = 2·(−12 − (−9) + 4) = 2\n"),
        (mc.mean_squared_log_error([1], [3]), " ≈ 0.6931 − 1.3863 ≈ −0.6931"),
        (mc.fbeta_score([0, 1, 1], [1, 1, 1], beta=2), "Fβ = (1 + β²)·TP / "),
        (mc.f1_score([0, 1, 1], [1, 1, 1]), " = 2·2 / (2·2 + 1 + 0) = 4/5 = 0.8"),
    ],
)
def test_a_line_reads_as_a_teacher_would_write_it(derivation, line):
    assert line in derivation.to_text()


def test_the_checker_catches_any_corrupted_result(metric):
    lines = [line for line in equation_lines(metric.solve(metric.examples[0]).to_text()) if check_line(line)]
    assert lines
    for line in lines:
        with pytest.raises(FalseLine):
            check_line(re.sub(r"[\d.]+$", lambda match: f"{float(match[0]) + 0.001:.4f}", line))
