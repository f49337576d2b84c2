"""Sentences, tags, probabilities, masks and boxes as a notebook or an exercise writes them."""

from fractions import Fraction

import pytest
from editing import editor, pasted, visited
from test_overlap_pages import brought, complaint, sides
from test_text_files import call_of, refusal_of

from metrics_core.locales import plain
from metrics_ui.cli import main


def notes(visit, lang="en"):
    return " ".join(plain(note, lang) for note in editor(visit).view.dataset.table.notes)


def both_ways(name, text):
    """The arguments, which must be the same from the import panel, a cell and a file."""
    visits = brought(name, ("", text)), visited(name, pasted(text)), brought(name, ("a.txt", text.encode()))
    assert [complaint(visit) for visit in visits] == [None] * 3
    first, *others = map(sides, visits)
    assert others == [first, first]
    return first


PRED, GT = "[[0, 1],\n       [2, 2]]", "[[0, 0],\n       [255, 2]]"


@pytest.mark.parametrize(
    "text",
    [
        f">>> pred\narray({PRED}, dtype=uint8)\n>>> gt\narray({GT}, dtype=uint8)",
        f"pred:\narray({PRED}, dtype=uint8)\ngt:\narray({GT}, dtype=uint8)",
        f">>> print(pred)\n{PRED}\n>>> print(gt)\n{GT}",
        f"In [3]: pred[0]\nOut[3]:\ntensor({PRED}, device='cuda:0')\nIn [4]: gt[0]\nOut[4]:\ntensor({GT})",
        f"print(pred)\nprint(gt)\n{PRED}\n{GT}",
        f">>> pred, gt\n(array({PRED}), array({GT}))",
        f"pred = np.array({PRED}, dtype=np.uint8)\ngt = torch.tensor(\n{GT})",
        f">>> pred\n<tf.Tensor: shape=(2, 2), dtype=int32, numpy=\narray({PRED}, dtype=int32)>\n>>> gt\n{GT}",
    ],
)
def test_a_printed_mask_keeps_its_name(text):
    assert both_ways("mean_iou", text) == [[[0, 0], [255, 2]], [[0, 1], [2, 2]]]
    assert notes(brought("mean_iou", ("", text))) == "Truth: “gt”. Prediction: “pred”."


def test_arrays_with_no_names_are_taken_in_order():
    assert notes(brought("mean_iou", ("", f"array({GT})\ntensor({PRED})"))).startswith("The first is")


ONE = [["a b c"], ["a d c"]]
TWO = [[["a b", "c d"], ["e f", "g h"]], ["a x", "e x"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('predictions = ["a d c"]\nreferences = ["a b c"]', ONE),
        ('y_true = ["a b c"]\ny_pred = ["a d c"]', ONE),
        ('# Question 2\nreference = "a b c"\nhypothesis = "a d c"\nwer(reference, hypothesis)', ONE),
        ("Reference: a b c\nHypothesis: a d c", ONE),
        (">>> hyp\n['a d c']\n>>> ref\n['a b c']", ONE),
        ("reference = [['a', 'b', 'c']]\ncandidate = ['a', 'd', 'c']", ONE),
        ("ref_tokens = ['a', 'b', 'c']\nhyp_tokens = ['a', 'd', 'c']", ONE),
        ('import evaluate\nr = rouge.compute(predictions=["a d c"], references=["a b c"])', ONE),
        ("ref1 = 'a b'.split()\nref2 = 'c d'.split()\nhyp = 'a x'.split()", [TWO[0][:1], ["a x"]]),
        ("refs = [[['a','b'], ['c','d']], [['e','f'], ['g','h']]]\nhyps = [['a','x'], ['e','x']]", None),
        ("import sacrebleu\nrefs = [['a b', 'e f'], ['c d', 'g h']]\nsys = ['a x', 'e x']", TWO),
        ("y_true = [['a b', 'c d'], ['e f', 'g h']]\ny_pred = ['a x', 'e x']", TWO),
        ("refs = [['a b', 'e f']]\nsys = ['a x', 'e x']", [["a b", "e f"], TWO[1]]),
        ("predictions = ['Rome', '12']\nreferences = ['Oslo', '12']", [["Oslo", "12"], ["Rome", "12"]]),
        ("REF: y_true = [1]\nHYP: y_pred = [2]", [["y_true = [1]"], ["y_pred = [2]"]]),
    ],
)
def test_sentences_are_read_from_the_variables_of_code(text, expected):
    assert both_ways("corpus_bleu", text) == (expected or TWO)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("refs = [['a b', 'e f'], ['c d', 'g h']]\nsys = ['a x', 'e x']", "two ways"),
        ("references = ['a b']\npredictions = model(x)", "would have to be run"),
        ("references = ['a b', 'c d', 'e']\npredictions = ['a b', 'c']", "equally long"),
        ("references = [{'answers': 'a'}]\npredictions = [{'prediction_text': 'a'}]", "dictionaries"),
        ("source = 'x y'\nreference = 'a b'", "only one side"),
        ("import jiwer\nx = 1", "no variable"),
        ("a = 'x y'\nb = 'x z'", "Which of these holds the references"),
    ],
)
def test_code_is_never_scored_as_text(text, cause):
    assert cause in refusal_of("corpus_bleu", text)[0]


def test_two_variables_may_be_pasted_one_after_the_other():
    visit = brought("wer", ("", 'predictions = ["a d c"]'))
    visit.importer.take(brought("wer", ("", 'references = ["a b c"]')).importer.held[:1])
    assert sides(visit) == ONE


def test_files_of_generated_code_are_still_scored_as_text():
    files = ("hyp.txt", b"import os\nx = [1]\n"), ("ref.txt", b"import re\nx = [2]\n")
    assert call_of("corpus_bleu", *files) == (["import re", "x = [2]"], ["import os", "x = [1]"])


def test_the_note_names_the_labels_that_were_typed():
    note = notes(brought("corpus_bleu", ("", "参考译文1：好\n参考译文2：很好\n机器译文：好")), "zh")
    assert "参考译文" in note and "机器译文" in note and "reference" not in note


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("entity_f1_score", "y_pred = [['O', 'O']]\ny_true = [['B-X', 'O']]", [[["B-X", "O"]], [["O", "O"]]]),
        ("entity_f1_score", "pred = ['O', 'O']\ngold = ['B-X', 'O']", [[["B-X", "O"]], [["O", "O"]]]),
        ("perplexity", "tokens = ['a', 'b']\nprobs = [1/2, 0.25]", [["a", "b"], [0.5, 0.25]]),
        ("perplexity", "p = np.array([0.5, 0.25])", [["w1", "w2"], [0.5, 0.25]]),
        ("perplexity", "P(I|<s>) = 1/2\nP(</s> | I) = 1 / 4 = 0.25", [["I", "</s>"], [0.5, 0.25]]),
        ("pass_at_k", "n_correct = [3, 0]\nn_samples = [10, 5]\nk = 2", [[10, 5], [3, 0]]),
        ("pass_at_k", "c = 3, n = 10, k = 2", [[10], [3]]),
        ("box_iou", "A: (10,10),(50,50)\nB: (20, 20) to (60, 70)", [[10, 10, 50, 50], [20, 20, 60, 70]]),
        ("box_iou", "pred: y1=2, x1=1, y2=4, x2=3\ngt: x=1, y=1, w=4, h=5", [[1, 1, 5, 6], [1, 2, 3, 4]]),
        (
            "box_iou",
            "gt = [1, 1, 5, 6]\npred = {'cx': 2, 'cy': 3, 'w': 2, 'h': 2}",
            [[1, 1, 5, 6], [1, 2, 3, 4]],
        ),
    ],
)
def test_tags_numbers_and_boxes_are_read_as_they_are_written(name, text, expected):
    assert both_ways(name, text) == expected


def test_unreadable_boxes_are_not_called_a_grid():
    assert "as boxes" in complaint(brought("box_iou", ("", "A is 10 wide\nB is 20 wide")))


@pytest.mark.parametrize(
    "text",
    [
        "i cat 10 10 50 50\ni cat 60 60 99 99\ni cat 0.9 12 12 50 50\ni cat 1 0 60 9 70",
        "i cat 110 110 150 150\ni cat 160 160 199 199\ni cat 90 112 112 150 150\ni cat 95 100 160 109 170",
        "Ground truth:\ncat 10 10 50 50\ncat 60 60 99 99\nDetections:\ncat 0.9 12 12 50 50\ncat 1 0 60 9 70",
        "检测结果：\n猫 12 12 50 50 0.9\n猫 0 60 9 70 1\n\n真实框：\n猫 10 10 50 50\n猫 60 60 99 99",
        "dets = [[0, 1, 0.9, 12, 12, 50, 50], [0, 1, 1, 0, 60, 9, 70]]\n"
        "gt = [[0, 1, 10, 10, 50, 50], [0, 1, 60, 60, 99, 99]]",
    ],
)
def test_a_detection_may_have_its_score_before_its_box(text):
    for visit in brought("voc_map_score", ("", text)), visited("voc_map_score", pasted(text)):
        assert editor(visit).reading.derivation.exact == Fraction(1, 4)


FILES = [("ref.txt", b"a b\ne f\n"), ("hyp.txt", b"a x\ne x\n"), ("ref2.txt", b"c d\ng h\n")]


def test_each_reference_may_have_a_file_of_its_own():
    assert sides(brought("corpus_bleu", *FILES)) == TWO
    keyed = [
        ("hyp", b"utt1 a x\nutt2 e x"),
        ("ref.0", b"utt1 a b\nutt2 e f"),
        ("ref.1", b"utt2 g h\nutt1 c d"),
    ]
    assert sides(brought("corpus_bleu", *keyed)) == TWO
    visit = brought("corpus_bleu", *[(name, file[1]) for name, file in zip("abc", FILES, strict=True)])
    visit.importer.handle(visit.importer.complaint.fixes[1].event)
    assert sides(visit) == TWO
    assert "ref3" in complaint(brought("corpus_bleu", *FILES, ("ref3", b"a\n")))
    assert "one model" in complaint(brought("corpus_bleu", *FILES, ("hyp2.txt", b"a\nb\n")))


def test_the_command_takes_a_file_for_each_reference(tmp_path, capsys):
    for name, content in FILES:
        (tmp_path / name).write_bytes(content)
    ref, hyp, ref2 = [str(tmp_path / name) for name, _ in FILES]
    assert main(["explain", "corpus_bleu", hyp, ref, ref2]) == 0
    assert "g h" in " ".join(capsys.readouterr().out.split())
    assert main(["explain", "corpus_bleu", ref, ref2, hyp]) != 0
    assert main(["explain", "entity_f1_score", hyp, ref, ref2]) != 0
