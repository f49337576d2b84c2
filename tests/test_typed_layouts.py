"""Tags, logarithms, counts and boxes as people type them: the right score, or a question that leads to it."""

import io
import json
import math

import openpyxl
import pytest
from editing import answer, drawn, editor, option, pasted, restarted, score, send, upload, visited

import metrics_core as mc
from metrics_core.locales import plain
from metrics_ui.cli import main
from metrics_ui.table.kinds import view_of
from metrics_ui.table.links import from_token, to_token
from metrics_ui.table.reading import read


def brought(name, text):
    return visited(name, {"do": "paste_table", "text": text})


def banner(visit):
    return " ".join(plain(note, "en") for note in editor(visit).dataset.table.notes)


@pytest.fixture
def check(tmp_path, capsys):
    """The panel, a cell and the command give the value, after `asked`: a button's words and its flags."""

    def check(name, text, value, asked=None, column=0):
        for visit in brought(name, text), visited(name, pasted(text, 0, column)):
            if asked:
                assert plain(visit.importer.complaint.phrase, "zh") and drawn(visit)
                answer(visit, asked[0])
            assert not (visit.importer.complaint and plain(visit.importer.complaint.phrase, "en"))
            assert score(visit) == value
        (path := tmp_path / "input.txt").write_text(text, encoding="utf-8")
        command = ["explain", name, str(path), "--format", "json"]
        if asked:
            assert main(command) == 1 and asked[1] in capsys.readouterr().err
            command += asked[1].split()
        assert main(command) == 0
        assert json.loads(capsys.readouterr().out)["value"] == pytest.approx(value)

    return check


TRUE, PREDICTED, WORDS = "B-PER I-PER O B-LOC I-LOC", "B-PER I-PER O B-LOC O", "John Smith in New York"
LABELLED = f"Gold: {TRUE}\nPred: {PREDICTED}"
BARE = f"{TRUE}\n{PREDICTED}"


@pytest.mark.parametrize(
    "text",
    [
        LABELLED,
        LABELLED.lower().replace("per", "PER"),
        f"真实：{TRUE}\n预测：{PREDICTED}",
        f"句子：张三在北京\n真实标签：{TRUE}\n预测标签：{PREDICTED}".replace(" ", "、"),
        f"Tokens: {WORDS}\n{LABELLED}",
        f"Exercise 3\n\nSentence: {WORDS}.\n{LABELLED}\n",
        f"{WORDS}\n{BARE}",
        *[
            f"Token {WORDS}\nGold {TRUE}\nPred {PREDICTED}".replace(" ", mark)
            for mark in (" ", "\t", ",", " | ")
        ],
        f"gold = [{TRUE}]\npred = [{PREDICTED}]".replace("R ", "R, "),
        f"True labels: {TRUE}\nModel: {PREDICTED}".replace("R ", "R, "),
        f"Tags: {TRUE}\nPredicted: {PREDICTED}",
        "Gold 1: B-PER I-PER O\nPred 1: B-PER I-PER O\n\nGold 2: B-LOC I-LOC\nPred 2: B-LOC O",
        "Sentence 1\nGold: B-PER I-PER\nPred: B-PER I-PER\nSentence 2\nGold: B-LOC I-LOC\nPred: B-LOC O",
        "Gold:\nB-PER I-PER O\nB-LOC I-LOC\nPredicted:\nB-PER I-PER O\nB-LOC O",
        "Gold\n1. B-PER I-PER O\n2. B-LOC I-LOC\nPred\n1. B-PER I-PER O\n2. B-LOC O",
        f"Gold {TRUE}  Pred {PREDICTED}".replace(" ", "\n"),
        "John,B-PER,B-PER\nNew,B-LOC,B-LOC\nYork,I-LOC,O",
        "gold B-PER B-PER\nNote: O O\noutput B-LOC B-LOC\nYork I-LOC O",
        f"{TRUE}\t{PREDICTED}",
        f"Gold: {TRUE}; Pred: {PREDICTED}",
        "Gold: B-PER I-PER O B-LOC\nI-LOC O\nPred: B-PER I-PER O B-LOC\nO O",
        "10:30 B-TIME B-TIME\n11:30 B-TIME B-DATE",
    ],
)
def test_tags_may_run_across_the_page(check, text):
    check("entity_f1_score", text, 0.5)


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        *[(BARE.replace(" ", mark), ("next line", "--layout alternate")) for mark in " \t,"],
        ("B-PER I-PER O\nB-LOC I-LOC\n\nB-PER I-PER O\nB-LOC O", ("and then all", "--layout halves")),
        (f"Ann: {TRUE}\nBob: {PREDICTED}", ("Ann", "--true 1")),
    ],
)
def test_lines_of_tags_that_name_no_side_are_asked_about(check, text, asked):
    check("entity_f1_score", text, 0.5, asked)


def test_lines_of_tags_keep_their_tokens_and_fit_any_cell(check):
    check("entity_f1_score", LABELLED, 0.5, column=1)
    assert editor(brought("entity_f1_score", f"Tokens: {WORDS}\n{LABELLED}")).view.columns[0][0] == WORDS
    visit = answer(brought("entity_f1_score", f"Ann {TRUE}\nBob {PREDICTED}"), "A name")
    assert score(answer(visit, "Ann")) == 0.5
    assert "Gold has 2" in plain(
        brought("entity_f1_score", f"{LABELLED}\nGold: O").importer.complaint.phrase, "en"
    )
    book, data = openpyxl.Workbook(), io.BytesIO()
    for line in f"Token {WORDS}\nGold {TRUE}\nPred {PREDICTED}".splitlines():
        book.active.append(line.split())
    book.save(data)
    assert score(upload(visited("entity_f1_score"), data.getvalue(), "tags.xlsx")) == 0.5


@pytest.mark.parametrize(
    ("name", "sign", "value"),
    [
        *[(name, "-", 4) for name in ("log2_prob", "log₂ p", "logprob (base 2)", "log_prob_bits", "Log2P")],
        *[(name, "-", 100) for name in ("log10prob", "log_10(p)", "lg p")],
        *[(name, "-", math.e**2) for name in ("logprob", "ln(p)", "log_likelihood", "对数概率")],
        *[(name, "", math.e**2) for name in ("loss", "NLL", "nats", "neg_log_prob", "-log p", "损失")],
        *[(name, "", 4) for name in ("bits", "surprisal_bits", "loss (bits)", "-log2(p)")],
    ],
)
def test_a_name_says_what_logarithms_a_column_holds(check, name, sign, value):
    check("perplexity", f"token,{name}\nthe,{sign}1\ncat,{sign}2\nsat,{sign}3", value)


CHAT = [{"token": "a", "logprob": -n, "top_logprobs": [{"token": "b", "logprob": -9}]} for n in (1, 3)]
LEGACY = {"tokens": ["a", "b", "c"], "token_logprobs": [None, -1, -3], "text_offset": [0, 1, 2]}


@pytest.mark.parametrize(
    ("text", "value", "asked"),
    [
        ("log2_probs = [-1, -3]", 4, None),
        ("tokens: the cat\nlog2 p: -1, -3", 4, None),
        ("Logarithms to base 2\ntoken,logprob\na,-1\nb,-3", 4, None),
        ("unit: bits\ntoken,loss\na,1\nb,3", 4, None),
        ("token\tlog2_prob\na\t-1\nb\t-3", 4, None),
        ("bits\n0.5\n0.5", 2**0.5, None),
        ("log2 P(the) = -1\nlog2 P(cat | the) = -3", 4, None),
        ("token,prob\nbits,0.5\nloss,0.125", 4, None),
        ("-1\n-3", 100, ("Base 10", "--layout log10")),
        ("loss = 0.5", math.exp(0.5), None),
        ("the 0.5\nloss 0.125", 4, None),
        ("token,prob (%)\na,1\nb,1", 100, None),
        *[
            (json.dumps({"choices": [{"logprobs": each}]}), math.e**2, None)
            for each in ({"content": CHAT}, LEGACY)
        ],
        ("token,surprisal\na,1\nb,3", 4, ("Base 2", "--layout log2")),
        ("token,score\na,-1\nb,-3", 100, ("Base 10", "--layout log10")),
        ("logprobs = [-1, -3]  # base 2", 4, ("Base 2", "--layout log2")),
    ],
)
def test_other_layouts_of_logarithms(check, text, value, asked):
    check("perplexity", text, value, asked)


@pytest.mark.parametrize(
    "text",
    [
        "n=10, c=3, k=5",
        "n = 10\nc = 3\nk = 5",
        "k=5 n=10 c=3",
        "n: 10, c: 3, k: 5",
        "n＝10，c＝3，k＝5",
        "n,c,k\n10,3,5\n10,3,5",
        "10 samples, 3 correct, pass@5",
        "n = 10\nc = [3, 3]\nk = 5",
        "pass@5\nn,c\n10,3",
        "n = 10, c = 3. Find pass@5.",
        "k = 5\nProblem 1: n=10, c=3\nProblem 2: n=10, c=3",
        "n = [10, 10]\nc = [3, 3]\npass_at_k(n, c, k=5)",
        '{"n": 10, "c": 3, "k": 5}',
    ],
)
def test_a_stated_k_is_used(check, text):
    check("pass_at_k", text, 11 / 12)
    assert "k=5" in banner(brought("pass_at_k", text))


@pytest.mark.parametrize("text", ["n=10\nc=3\nk=[1, 5]", "n=10, c=3, k=1, 5", "n,c,k\n10,3,1\n10,3,5"])
def test_several_values_of_k_are_asked_about(check, text):
    check("pass_at_k", text, 11 / 12, ("k=5", "--set k=5"))


def test_a_solution_states_no_option():
    records = [{"task_id": "a", "completion": "f(k=1)\nk = 1\n", "passed": n == 0} for n in range(3)]
    table = "task_id,completion,passed\n" + "".join(f'a,"x\nk = 1\n",{n == 0}\n' for n in range(3))
    for text in "\n".join(map(json.dumps, records)), table:
        assert score(brought("pass_at_k", text)) == 2 / 3


HEADER = "image,class,x1,y1,x2,y2,score\n"
NEAR = HEADER + "1,cat,0,0,99,99,\n1,cat,0,0,99,59,0.9"


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("entity_f1_score", "Gold: B-PER O\nPred: I-PER O\nmode: strict", 0),
        (
            "entity_f1_score",
            "y_true = [['B-A', 'B-A', 'B-C']]\ny_pred = [['B-A', 'B-A', 'O']]\n"
            "f1_score(y_true, y_pred, average='macro')",
            0.5,
        ),
        ("mean_iou", "0 1 255\n\n0 1 1\nignore_index = 255", 1),
        ("mean_iou", "a = [[0, 1, 255]]\nb = [[0, 1, 1]]\nmean_iou(a, b, ignore_index=255)", 1),
        ("box_iou", "box_iou([0, 0, 1, 1], [1, 1, 2, 2], inclusive=True)", 1 / 7),
        *[
            ("voc_map_score", f"{line}\n{NEAR}", 0)
            for line in ("IoU threshold: 0.75", "mAP@.75", "IoU 阈值为 0.75")
        ],
        ("coco_map_score", f"{NEAR}\niou_threshold=0.5", 1),
        ("rouge_n_score", "REF: a b c\nHYP: a b d\nn = 2", 0.5),
        ("rouge_n_score", "REF: n = 2\nHYP: n = 3", 0.5),
        ("rouge_n_score", "y_true = ['a b c']\ny_pred = ['a b d']\nrouge_n_score(y_true, y_pred, n=2)", 0.5),
    ],
)
def test_other_stated_options_are_used(check, name, text, value):
    check(name, text, value)


GT, PRED, OVERLAP = "[10, 10, 40, 40]", "[20, 20, 40, 40]", 9 / 23


@pytest.mark.parametrize(
    "text",
    [
        f"gt = {GT}  # x, y, w, h\npred = {PRED}  # x, y, w, h",
        f"gt = {GT}  # xywh\npred = [20, 20, 60, 60]  # x1, y1, x2, y2",
        f"gt_xywh = {GT}\npred_xywh = {PRED}",
        "gt: 10 10 40 40 (x, y, w, h)\npred: 20 20 40 40 (x, y, w, h)",
        "Format: (x, y, w, h)\ngt: 10, 10, 40, 40\npred: 20, 20, 40, 40",
        *[
            f"{heading}\ngt = {GT}\npred = {PRED}"
            for heading in ("Format: [x, y, w, h]", "# COCO format", "格式：左上角 x、y、宽、高")
        ],
        f"gt = {GT}\npred = {PRED}\nBoth are (left, top, width, height).",
        "# centre x, centre y, w, h\ngt = [30, 30, 40, 40]\npred = [40, 40, 40, 40]",
        "gt = [10, 50, 10, 50]  # xmin, xmax, ymin, ymax\npred = [20, 20, 60, 60]  # x0, y0, x1, y1",
        "Format: x, y, w, h\ngt: x=10, y=10, w=40, h=40\npred: 20, 20, 40, 40",
        json.dumps({"format": "xywh", "gt": json.loads(GT), "pred": json.loads(PRED)}, indent=1),
    ],
)
def test_what_is_said_of_a_box_is_obeyed(check, text):
    check("box_iou", text, OVERLAP)
    said = banner(brought("box_iou", text))
    assert said.startswith("Truth: “gt") and "Prediction: “pred" in said and "Nothing names" not in said


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        (f'{{"bbox": {GT}}}\n{{"bbox": {PRED}}}', ("COCO", "--layout xywh")),
        (f'[{{"id": 1, "bbox": {GT}}}, {{"id": 2, "bbox": {PRED}}}]', ("COCO", "--layout xywh")),
        (f"gt = {GT}  # x, y, w, h\npred = [20, 20, 60, 60]", ("Corners", "--layout xyxy")),
        ("0 0.3 0.3 0.4 0.4\n0 0.4 0.4 0.4 0.4 0.9", ("YOLO", "--layout cxcywh")),
    ],
)
def test_boxes_that_may_have_sizes_are_asked_about(check, text, asked):
    check("box_iou", text, OVERLAP, asked)
    assert "bbox" not in banner(answer(brought("box_iou", text), asked[0]))


def test_assumed_corners_are_said_to_be_so(check):
    assert "read as corners" in banner(visited("box_iou", pasted(f"{GT}\n{PRED}")))
    box = "<bndbox>\n<xmin>{0}</xmin>\n<xmax>{1}</xmax>\n<ymin>{0}</ymin>\n<ymax>{1}</ymax>\n</bndbox>\n"
    check("box_iou", box.format(10, 50) + box.format(20, 60), OVERLAP)


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("Ground truth (x, y, w, h):\ncat 10 10 40 40\nDetections (x, y, w, h):\ncat 20 20 40 40 0.9", None),
        ("Ground truth (xywh):\ncat 10 10 40 40\nDetections (xyxy):\ncat 20 20 60 60 0.9", None),
        ("Format: x, y, w, h\nGround truth:\ncat 10 10 40 40\nDetections:\ncat 20 20 40 40 0.9", None),
        ("# image, class, x, y, w, h, score\n1,cat,10,10,40,40\n1,cat,20,20,40,40,0.9", None),
        (
            "# [image, class, x, y, w, h]\ny_true = [[1, 1, 10, 10, 40, 40]]\n"
            "y_pred = [[1, 1, 20, 20, 40, 40, 0.9]]",
            None,
        ),
        ("Ground truth:\n0 0.3 0.3 0.4 0.4\nDetections:\n0 0.4 0.4 0.4 0.4 0.9", ("YOLO", "--layout cxcywh")),
        ("0 0.3 0.3 0.4 0.4\n0 0.4 0.4 0.4 0.4 0.9", ("YOLO", "--layout cxcywh")),
        ("# YOLO\nclass,x,y,w,h,score\ncat,0.2,0.2,0.4,0.4,\ncat,0.2,0.2,0.25,0.25,0.9", None),
    ],
)
def test_what_is_said_of_lists_of_boxes_is_obeyed(check, text, asked):
    for threshold, value in (0.39, 1), (0.4, 0):
        check("coco_map_score", f"{text}\niou_threshold = {threshold}", value, asked)


def test_no_pixel_is_added_to_coordinates_from_0_to_1(check):
    text = HEADER + "1,cat,0.1,0.1,0.3,0.3,\n1,cat,0.3,0.3,0.5,0.5,0.9"
    check("voc_map_score", text, 0)
    visit = brought("voc_map_score", text)
    assert "they are not pixels" in drawn(visit)
    send(visit, option("inclusive", "True"))
    saved = from_token(to_token(editor(visit).view, "starter"))
    assert read(view_of(saved.dataset, saved.metric)).derivation.value == score(visit) == 1
    assert "swamps" in editor(visit).reading.derivation.to_text()
    assert "swamps" in mc.box_iou([0, 0, 0.1, 0.1], [0.2, 0.2, 1, 1], inclusive=True).to_text()
    assert "swamps" not in mc.box_iou([0, 0, 1, 1], [0, 0, 1, 1], inclusive=True).to_text()


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("entity_f1_score", "Gold: B-PER I-PER 0 0 0\nPred: B-PER O 0 0 0", "If the tags are numbers"),
        ("perplexity", "token,logit\na,0.5\nb,0.25", "“logit” holds neither"),
        ("perplexity", "sentence,loss,n_tokens\na b,1,10\nb,3,2", "different lengths"),
        ("box_iou", "gt: (10, 10), size (40, 40)\npred: (20, 20), size (40, 40)", "w=40"),
        ("voc_map_score", HEADER + "1,cat,0.1,0.1,0.3,0.3,\n1,cat,10,10,30,30,0.9", "the other has pixels"),
    ],
)
def test_what_would_be_misread_is_refused_for_its_cause(name, text, cause):
    assert cause in plain(brought(name, text).importer.complaint.phrase, "en")


def test_check_my_answer_knows_other_values_of_k():
    assert mc.diagnose(mc.pass_at_k([10], [3], k=2), "0.9167")[0].id == "other_k"


TITLED = "Ground truth:\ncat 10 10 50 50\nDetections{}:\ncat 10 10 50 35 0.9"
LISTS, PAIR = 'refs = ["a b c d"]\npreds = ["a b x d e"]\n', "Reference: a b c d\nCandidate: a b x d e"


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        *[
            ("voc_map_score", TITLED.format(said), 1)
            for said in (" (confidence threshold 0.7)", " (score threshold = 0.8)", "（置信度阈值 0.7）")
        ],
        *[
            (name, f"{line}\n{TITLED.format('')}", value)
            for name, line, value in [
                ("voc_map_score", "Confidence threshold: 0.7", 1),
                ("voc_map_score", "Exercise 3\nUse an IoU threshold of 0.75.", 0),
                ("voc_map_score", "IoU threshold 0.75, confidence threshold 0.5", 0),
                ("coco_map_score", "mAP@0.5:0.95", 0.3),
                ("coco_map_score", "IoU=0.50:0.95", 0.3),
                ("coco_map_score", "Compute mAP@[.5:.05:.95]", 0.3),
            ]
        ],
        ("pass_at_k", "n=10, c=3\nSampling: top-k = 5, temperature = 0.8\npass@1", 0.3),
        ("rouge_n_score", f"Compute ROUGE-2\n{PAIR}", 2 / 7),
        ("rouge_n_score", "Compute ROUGE-2\nHuman: a b c d\nModel: a b x d e", 2 / 7),
        ("voc_map_score", f"What is the mAP at an IoU of 0.75?\n{NEAR}", 0),
        ("voc_map_score", "Ground truth:\n10. 10. 50. 50.\nDetections:\n10. 10. 50. 35. 0.9", 1),
        ("rouge_n_score", f"{PAIR}\n计算 ROUGE-2 的召回率。", 1 / 3),
        ("rouge_n_score", "Compute ROUGE-2 recall\nreference,prediction\na b c d,a b x d e", 1 / 3),
        ("rouge_n_score", f"{LISTS}order = 2  # bigrams\nrouge_n_score(refs, preds, n=order)", 2 / 7),
        ("rouge_n_score", "REF: we report ROUGE-2\nHYP: we give ROUGE-2", 0.75),
        ("corpus_bleu", "Compute BLEU-2\nReference: the cat sat down\nCandidate: the cat lay down", 0.5),
        ("entity_f1_score", "Al B-A B-A\naverage=macro O O\nBo B-A B-A\nCy B-C O", 0.8),
    ],
)
def test_only_what_names_an_option_beyond_doubt_sets_it(check, name, text, value):
    check(name, text, value)


@pytest.mark.parametrize(
    ("name", "text", "value", "asked"),
    [
        ("rouge_n_score", f"{LISTS}n = 2  # number of examples", 2 / 3, ("No", "--set n=1")),
        ("rouge_n_score", f"{LISTS}n = 2  # bigrams", 2 / 7, ("n=2", "--set n=2")),
        ("pass_at_k", "n=10, c=3\nBeam search: k = 5", 11 / 12, ("k=5", "--set k=5")),
        *[
            ("voc_map_score", TITLED.format(said), 1, ("No", "--set iou_threshold=0.5"))
            for said in (" (threshold 0.7)", " (NMS IoU threshold: 0.7, confidence threshold 0.25)")
        ],
    ],
)
def test_a_doubtful_statement_is_asked_about(check, name, text, value, asked):
    check(name, text, value, asked)


@pytest.mark.parametrize("top", [["k = 5"], ["k", 5], ["Find pass@5"]])
def test_an_option_in_a_workbook_is_asked_about(top):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in top, [], ["problem", "n", "c"], ["a", 10, 3], ["b", 10, 3]:
        book.active.append(row)
    book.save(data)
    assert score(answer(upload(visited("pass_at_k"), data.getvalue(), "runs.xlsx"), "k=5")) == 11 / 12


def test_an_option_goes_with_the_input_that_stated_it():
    again = {"do": "paste_table", "text": NEAR}
    for edits in [], [{"do": "add_row"}], [{"do": "clear"}]:
        visit = send(brought("voc_map_score", f"mAP@0.75\n{NEAR}"), *edits)
        assert score(send(restarted(visit), again)) == score(send(visit, again)) == 1
    assert score(send(visit, option("iou_threshold", "0.7"), again)) == 0
    assert "Kept from before: iou_threshold=0.7" in banner(visit)


def two_lists(*labels):
    boxes = "10 10 50 50", "100 100 150 150", "100 100 150 150 0.9", "10 10 50 50 0.8"
    return "Ground truth:\n{}\n{}\nDetections:\n{}\n{}".format(*map("{}{}".format, labels, boxes))


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        *[
            (two_lists(*[f"{mark}{name}" for mark in marks.split("|") * 2]), None)
            for marks in ("1. |2. ", "1) |2) ", "(1) |(2) ", "①|②", "1、|2、", "- |- ", "a. |b. ")
            for name in ("cat ", "")
        ],
        (two_lists("G1: cat ", "G2: cat ", "D1: cat ", "D2: cat "), None),
        (two_lists("traffic light ", "cat ", "cat ", "traffic light "), None),
        (two_lists("img1 traffic light ", "img1 cat ", "img1 cat ", "img1 traffic light "), None),
        (two_lists(*["Image 1: cat "] * 4), None),
        (two_lists("red car ", "red bus ", "red bus ", "red car "), ("name of a class", "--layout phrase")),
        (two_lists(*["1 cat ", "2 cat "] * 2), ("one image", "--layout one_image")),
        (two_lists("A ", "B ", "X ", "Y "), ("one class", "--layout one_class")),
        (HEADER + "a.jpg,cat,0,0,9,9,\na,cat,0,0,9,9,0.9", ("one image", "--layout one_image")),
    ],
)
def test_a_list_mark_is_no_image_or_class(check, text, asked):
    check("voc_map_score", text, 1, asked)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("mAP@0.5:0.95", "“mAP@0.5:0.95” gives a range"),
        ("Confidence threshold: 0.95", "lower score"),
        ("Overlap must reach 0.75", "“Overlap must reach 0.75” cannot be read"),
    ],
)
def test_a_line_that_cannot_be_obeyed_is_named(line, cause):
    visit = brought("voc_map_score", f"{line}\n{TITLED.format('')}")
    assert cause in plain(visit.importer.complaint.phrase, "en")


def test_a_note_on_both_lists_is_given_once():
    assert banner(brought("voc_map_score", TITLED.format(""))).count("No column names the image") == 1
