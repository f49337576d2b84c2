"""A call to another library gives that library's value, or a refusal that names the option."""

import json

import pytest
from brought import cells, note_ids, refusal_of, score
from sklearn import metrics

from metrics_core.tables.reading import parse_text
from metrics_ui import cli

DATA = """import torch.nn.functional as F
import torchmetrics as tm
from torchmetrics.classification import MulticlassAccuracy, MultilabelAccuracy
from torchmetrics.functional import auroc, f1_score, precision, r2_score
t = torch.tensor([0, 1, 2, 2, 2])
z = torch.tensor([[2., 0, -1], [0.3, 0.1, 0], [0, 1, 3], [1, 2, 0.5], [-1, 0, 1]])
b = torch.tensor([[1, 0, 1], [0, 0, 1], [1, 1, 0], [0, 1, 1], [1, 0, 0]])
p = torch.tensor([[.8, .1, .1], [.5, .2, .3], [.1, .6, .3], [.2, .1, .7], [.6, 0, .4]])
hot = F.one_hot(t, 3).float()
"""


# The values are those of torchmetrics 1.9, PyTorch 2.13 and Keras 3.16.
@pytest.mark.parametrize(
    ("call", "value"),
    [
        ("r2_score(z[:, 0], p[:, 0])", -13.12651),
        ("tm.MeanSquaredError(squared=False)(z, p)", 1.07920),
        ("tm.TweedieDevianceScore()(z, p)", 1.16467),
        ("f1_score(z, t, task='multiclass', num_classes=3)", 0.60000),
        ("tm.functional.classification.multiclass_f1_score(z, t, 3)", 0.48889),
        ("tm.JaccardIndex('multiclass', num_classes=3)(z, t)", 0.38889),
        ("MulticlassAccuracy(3)(z, t)", 0.55556),
        ("tm.Accuracy(task='multiclass', num_classes=3, top_k=2)(z, t)", 0.80000),
        ("MultilabelAccuracy(num_labels=3)(p, b)", 0.73333),
        ("precision(p[:, 0], b[:, 0], 'binary')", 1.00000),
        ("precision(z[:, 0], b[:, 0], task='binary', threshold=0.7)", 0.50000),
        ("auroc(z, t, task='multiclass', num_classes=3)", 0.86111),
        ("m = tm.Recall('binary'); m(p[:2], b[:2]); m.update(p[2:], b[2:]); m.compute()", 0.50000),
        ("m = tm.Recall('binary'); m.update(p, b); m.reset(); m.update(p[2:], b[2:])", 0.60000),
        ("torch.nn.L1Loss()(z, p)", 0.75333),
        ("F.cross_entropy(z, t)", 0.77030),
        ("F.cross_entropy(z.softmax(1), hot, reduction='sum')", 4.54087),
        ("F.cross_entropy(z, t, weight=torch.tensor([1., 2, 3]), ignore_index=0)", 0.90047),
        ("F.nll_loss(F.log_softmax(z, dim=1), t)", 0.77030),
        ("torch.nn.BCELoss()(torch.sigmoid(z[:, 1]), b[:, 1].float())", 0.51418),
        ("F.binary_cross_entropy_with_logits(z, b.float())", 0.91428),
        ("keras.losses.CategoricalCrossentropy(from_logits=True)(hot, z)", 0.77030),
        ("keras.losses.SparseCategoricalCrossentropy()(t, p * 0.5)", 0.86190),
        ("keras.losses.BinaryCrossentropy()(b, p)", 0.78837),
        ("keras.metrics.CategoricalAccuracy()(hot, p)", 0.40000),
        ("keras.metrics.F1Score(average='macro')(hot, p)", 0.33333),
        ("keras.metrics.AUC(num_thresholds=3)(b, p)", 0.75000),
        ("m = keras.metrics.Precision(thresholds=0.25); m.update_state(b, p); m.result()", 0.62500),
        ("keras.metrics.BinaryAccuracy()(b, p, sample_weight=t + 1)", 0.75000),
    ],
)
def test_the_value_is_the_library_s(call, value):
    wanted = parse_text(DATA + call)
    model = wanted.roles[-1].model if len({role.model for role in wanted.roles}) > 1 else None
    assert score(wanted, model=model) == pytest.approx(value, abs=2e-5)


@pytest.mark.parametrize(
    ("call", "id"),
    [
        ("f1_score(z, t, task='multiclass', num_classes=3, top_k=2)", "unsupported_option"),
        ("precision(p, b, task='binary', ignore_index=0)", "unsupported_option"),
        ("auroc(p, b, task='binary', thresholds=5)", "unsupported_option"),
        ("r2_score(z, p, adjusted=1)", "unsupported_option"),
        ("f1_score(z, t)", "no_task"),
        ("F.cross_entropy(z, t, label_smoothing=0.1)", "unsupported_option"),
        ("F.cross_entropy(z, p)", "soft_truth"),
        ("F.cross_entropy(z, t + 1)", "unnumbered_classes"),
        ("F.nll_loss(z, t)", "not_logarithms"),
        ("F.mse_loss(z[:, :1], t)", "broadcast"),
        ("keras.losses.MeanSquaredError()(b, p, sample_weight=t)", "loss_weights"),
        ("keras.metrics.AUC(curve='PR')(b, p)", "unsupported_option"),
        ("m = tm.Recall('binary')\nwhile more:\n    m.update(p, b)\nm.compute()", "computed"),
    ],
)
def test_what_cannot_be_honoured_is_refused(call, id):
    assert refusal_of(DATA + call) == id


def test_a_softmax_before_a_loss_leaves_the_logits():
    parsed = parse_text(DATA + "keras.losses.SparseCategoricalCrossentropy()(t, tf.nn.softmax(z).numpy())")
    assert parsed.are_logits and cells(parsed)["logits 0"] == ["2", "0.3", "0", "1", "-1"]


def test_a_step_that_the_library_takes_is_noted():
    assert note_ids(parse_text(DATA + "precision(z[:, 0], b[:, 0], task='binary')")) == ["sigmoid", "cut"]


def test_hugging_face():
    true, predicted = [0, 1, 2, 2], [0, 2, 2, 1]
    given = f"predictions={predicted}, references={true}"
    parsed = parse_text(f"import evaluate\nm = evaluate.load('f1')\nm.compute({given}, average='macro')")
    assert score(parsed) == metrics.f1_score(true, predicted, average="macro")
    batches = "m = evaluate.combine(['accuracy', 'mae'])\n" + f"m.add_batch({given})\n" * 2 + "m.compute()"
    parsed = parse_text(batches)
    assert (list(parsed.calls), len(parsed.content)) == (["accuracy_score", "mean_absolute_error"], 8)
    scores = "evaluate.load('roc_auc').compute(references=[0, 1, 1], prediction_scores=[.4, .3, .9])"
    assert score(parse_text(scores)) == 0.5


@pytest.mark.parametrize(
    ("call", "asked", "value", "is_mapped"),
    [
        ("tm.Accuracy(task='multiclass', num_classes=3, top_k=2)(z, t)", "accuracy_score", 0.8, True),
        ("MulticlassAccuracy(3)(z, t)", "accuracy_score", 5 / 9, True),
        ("tm.MeanSquaredError(squared=False)(z, p)", "mean_squared_error", 1.0792, True),
        ("MulticlassAccuracy(3)(z, t)", "hamming_loss", 0.4, False),
        (
            "MulticlassAccuracy(3)(z, t); MulticlassAccuracy(3, average='micro')(z, t)",
            "accuracy_score",
            0.6,
            False,
        ),
    ],
)
def test_the_command_works_the_metric_that_a_call_computes(call, asked, value, is_mapped, tmp_path, capsys):
    (path := tmp_path / "call.py").write_text(DATA + call)
    assert cli.main(["explain", asked, str(path), "--format", "json"]) == 0
    out, notes = capsys.readouterr()
    assert json.loads(out)["value"] == pytest.approx(value, abs=1e-4)
    assert ("but computes" in notes) == is_mapped


def test_compute_without_the_line_that_loads_the_metric():
    data = "predictions=[0, 2, 1, 1], references=[0, 1, 1, 2]"
    assert score(parse_text(f"f1_metric.compute({data}, average='macro')")) == pytest.approx(0.5)
    unnamed = parse_text(f"metric.compute({data})")
    assert not unnamed.calls and score(unnamed, "accuracy_score") == 0.5
