"""Counts, raters, pairs of files and search runs give the right score in the command and in the app."""

import json
import math
import random

import pytest
import sklearn.metrics as sk
from editing import answer, data, go, option, restarted, score, send, upload, visited

from metrics_core.locales import plain
from metrics_ui import cli

TRUE, PREDICTED = [0] * 60 + [1] * 40, [0] * 50 + [1] * 10 + [0] * 5 + [1] * 35
PAIRS = "0,0,50\n0,1,10\n1,0,5\n1,1,35\n"
SOLUTION, SUBMISSION = "1,1\n2,1\n3,1\n4,0\n", "1,1\n2,0\n3,0\n4,0\n"
RUN, QRELS = "1 Q0 b 1 0.9 bm25\n1 Q0 a 2 0.5 bm25\n2 Q0 a 1 0.8 bm25\n", "1 0 a 3\n1 0 c 1\n2 0 a 1\n"


@pytest.fixture
def command(tmp_path, capsysbinary):
    """The value for files given by name, or the message."""

    def run(metric, files, *flags):
        for name, text in files.items():
            (tmp_path / name).write_bytes(text.encode())
        paths = [str(tmp_path / name) for name in files]
        status = cli.main(["explain", metric, *paths, "--format", "json", *flags])
        out, error = capsysbinary.readouterr()
        return error.decode() if status else pytest.approx(json.loads(out)["value"])

    return run


def pasted_in(metric, text):
    return send(visited(metric), {"do": "paste_table", "text": text})


@pytest.mark.parametrize(
    "text",
    [
        "actual,predicted,count\n" + PAIRS,
        "真实,预测,人数\n" + PAIRS,
        "  Prediction Reference Freq\n1  0  0  50\n2  1  0  10\n3  0  1  5\n4  1  1  35\n",
        "fold,truth,estimate,n\na,0,0,20\na,0,1,10\na,1,0,0\nb,0,0,30\nb,1,0,5\nb,1,1,35\n",
    ],
    ids=range(4),
)
@pytest.mark.parametrize("name", ["recall_score", "adjusted_rand_score", "mean_absolute_error"])
def test_a_confusion_matrix_in_long_form(command, text, name):
    expected = getattr(sk, name)(TRUE, PREDICTED)
    assert command(name, {"t.csv": text}) == expected
    assert score(restarted(upload(visited(name), text))) == expected
    assert score(pasted_in(name, text)) == expected


def test_counted_pairs_are_held_as_a_matrix():
    dataset = upload(visited("compare"), "actual,predicted,count\n" + PAIRS).data.latest
    assert dataset.counts.cells == (("50", "10"), ("5", "35")) and not len(dataset.table)


def test_columns_named_for_models_are_not_offered_as_the_truth(command):
    text = "diagnosis,model_A,model_B\nill,0.9,0.8\nwell,0.2,0.6\nill,0.4,0.7\nwell,0.6,0.1\n"
    asked = command("roc_auc_score", {"t.csv": text})
    assert "--true model_" not in asked and "--true diagnosis" in asked


def test_counts_beside_flags_and_totals_and_past_the_limit_on_rows(command):
    flags = "--true", "a", "--pred", "b"
    assert command("accuracy_score", {"t.csv": "a,b,n\n" + PAIRS}, *flags) == 0.85
    totalled = {"t.csv": "a,b,n\n" + PAIRS + "Total,Total,100\n"}
    assert "--skip-totals" in command("accuracy_score", totalled, *flags)
    assert command("accuracy_score", totalled, *flags, "--skip-totals") == 0.85
    assert command("accuracy_score", {"t.csv": "a,b,n\n" + PAIRS.replace("\n", "000000\n")}, *flags) == 0.85


@pytest.mark.parametrize(
    ("text", "name", "counted", "plainly"),
    [
        ("y_true,y_pred,n\n0,0,5\n0,0,2\n1,0,3\n", "accuracy_score", 0.7, 2 / 3),
        ("y_true,score,n\n0,0.2,5\n0,0.8,2\n1,0.6,3\n", "roc_auc_score", 5 / 7, 0.5),
        ("y_true,y_pred,patients\n" + PAIRS, "accuracy_score", 0.85, 0.5),
        ("y_true,y_pred,Freq\n0,0,0.6\n0,1,0.1\n1,1,0.3\n", "accuracy_score", 0.9, 2 / 3),
    ],
    ids=range(4),
)
def test_doubtful_counts_are_asked_about(command, text, name, counted, plainly):
    column, files = text.split()[0].split(",")[-1], {"t.csv": text}
    assert f"--weight {column}" in command(name, files)
    assert command(name, files, "--weight", column) == counted
    assert command(name, files, "--as-is") == plainly
    assert score(answer(upload(visited(name), text), "Yes")) == counted
    assert score(restarted(answer(pasted_in(name, text), "No, each"))) == plainly
    assert score(send(upload(visited(name), text), data("kind", column=2, text="ignore"))) == plainly


def test_row_numbers_and_features_are_not_counts(command):
    assert command("accuracy_score", {"t.csv": "n,y_true,y_pred\n1,0,0\n2,0,0\n3,1,0\n4,1,1\n"}) == 0.75
    assert command("accuracy_score", {"t.csv": "total,y_true,y_pred\n9,0,0\n2,0,0\n7,1,0\n4,1,1\n"}) == 0.75
    assert command("mean_absolute_error", {"t.csv": "y_true,y_pred,count\n1.5,2,7\n3.5,2,4\n"}) == 1


@pytest.mark.parametrize(
    ("names", "columns", "is_refused"),
    [
        (("solution.csv", "submission.csv"), ("target", "target"), True),
        (("y_true.csv", "mine.csv"), ("y", "y"), True),
        (("a.csv", "a_truth.csv"), ("y_true", "y_pred"), True),
        (("answers.csv", "output.csv"), ("y", "y"), False),
        (("test.csv", "b.csv"), ("label", "score"), False),
        (("solution.csv", "submission.csv"), ("y_pred", "y_true"), False),
    ],
    ids=range(6),
)
def test_the_truth_given_first(command, names, columns, is_refused):
    texts = [f"id,{column}\n{rows}" for column, rows in zip(columns, (SOLUTION, SUBMISSION), strict=True)]
    files = dict(zip(names, texts, strict=True))
    assert command("recall_score", files, "--as-is") == 1
    if is_refused:
        assert "swap the two files" in command("recall_score", files)
        assert command("recall_score", dict(reversed(files.items()))) == 1 / 3
        assert score(upload(visited("recall_score"), texts[0], names[0], (texts[1], names[1]))) == 1 / 3
    else:
        assert command("recall_score", files) == 1


@pytest.mark.parametrize("flags", ["--true Ill", "--pred ill", "--true Ill --pred Ill", "--pred pred_Ill"])
def test_flags_find_a_name_that_both_files_have(command, flags):
    files = {"a.csv": "id,Ill\n" + SUBMISSION, "b.csv": "id,Ill\n" + SOLUTION}
    assert command("recall_score", files, *flags.split()) == 1 / 3


def test_flags_find_a_shared_name_that_was_not_proposed(command):
    files = {"a.csv": "id,x,pred\n1,1,0\n2,0,0\n3,1,0\n", "b.csv": "id,x,label\n1,1,1\n2,1,0\n3,1,0\n"}
    assert command("recall_score", files, "--true", "x", "--pred", "x") == 2 / 3


@pytest.mark.parametrize(("text", "words"), [(RUN, "(qrels) is missing"), (QRELS, "The run, with")])
def test_half_of_a_search_evaluation(command, text, words):
    message = command("ndcg_score", {"t.txt": text})
    assert words in message and "--true 1" not in message
    session = upload(visited("ndcg_score"), text)
    assert words in plain(session.question.phrase, "en")
    upload(session, QRELS if text == RUN else RUN, purpose="join")
    assert score(session) == command("ndcg_score", {"a.txt": RUN, "b.txt": QRELS})


def trec_gains(ranked, grades, cut=None):
    """The mean DCG and NDCG by trec_eval's definition."""

    def dcg(gains):
        return sum(gain / math.log2(place + 2) for place, gain in enumerate(gains[:cut]))

    own = [dcg([grades[q].get(doc, 0) for doc in docs]) for q, docs in enumerate(ranked)]
    ideal = [dcg(sorted(judged.values(), reverse=True)) for judged in grades]
    return sum(own) / len(own), sum(a / b for a, b in zip(own, ideal, strict=True) if b) / len(own)


@pytest.mark.parametrize("seed", range(8))
def test_documents_that_were_never_retrieved_gain_nothing(command, seed):
    rng = random.Random(seed)
    ranked = [rng.sample("abcdefghij", rng.randint(1, 5)) for _ in range(3)]
    grades = [{doc: rng.randint(0, 3) for doc in rng.sample("abcdefghij", rng.randint(1, 9))} for _ in ranked]
    run = "".join(f"{q} Q0 {d} {n} {9 - n} x\n" for q, docs in enumerate(ranked) for n, d in enumerate(docs))
    qrels = "".join(f"{q} 0 {d} {g}\n" for q, judged in enumerate(grades) for d, g in judged.items())
    files, (dcg, ndcg) = {"a.txt": run, "b.txt": qrels}, trec_gains(ranked, grades)
    assert (command("dcg_score", files), command("ndcg_score", files)) == (dcg, ndcg)
    assert command("ndcg_score", files, "--set", "k=2") == trec_gains(ranked, grades, 2)[1]
    session = upload(visited("dcg_score"), qrels, "b.txt", (run, "a.txt"))
    assert (session.page, score(session)) == ("dcg_score", dcg)
    assert score(restarted(go(session, "ndcg_score"))) == ndcg
    assert score(send(session, option("k", "2"))) == trec_gains(ranked, grades, 2)[1]


@pytest.mark.parametrize(
    "header", ["rater1,rater2", "Annotator A,Annotator B", "评分者1,评分者2", "judge_1,judge_2"]
)
def test_two_raters(command, header):
    text = f"{header}\n1,1\n1,0\n1,0\n0,0\n"
    assert command("recall_score", {"t.csv": text}) == 1 / 3
    assert score(pasted_in("cohen_kappa_score", text)) == sk.cohen_kappa_score([1, 1, 1, 0], [1, 0, 0, 0])


@pytest.mark.parametrize("header", ["rater1,rater2,rater3", "gold,rater1,rater2"])
def test_raters_beside_a_third_column_are_asked_about(command, header):
    assert "--pred" in command("cohen_kappa_score", {"t.csv": f"{header}\n1,1,0\n1,0,0\n0,0,1\n"})
