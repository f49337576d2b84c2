"""A submission with its solution."""

import numpy as np
import pytest
import sklearn.metrics as sk
from arranged import GUESSES, PETS, asked, cells, flagged, matrix, named, notes, read, settled
from columns import AGES, CONFIDENCE, ESTIMATES, FILES, IDS, OTHER, P0, P1, PREDICTED, PRICES, TRUE

from metrics_core import InputError
from metrics_core.tables.reading import parse_file
from metrics_core.tables.two_files.file_order import solution_first
from metrics_core.tables.two_files.joining import join

ORDER = [3, 0, 5, 1, 4, 2]


def shuffled(header, *columns):
    return read(header, *[[column[n] for n in ORDER] for column in columns])


def texts(values):
    return list(map(str, values))


@pytest.mark.parametrize(
    ("submission", "solution", "key"),
    [
        (shuffled("id,target", IDS, PREDICTED), read("id,target", IDS, TRUE), None),
        (
            shuffled("Ill,PatientId", PREDICTED, IDS),
            read("patientid,age,sex,Ill", IDS, AGES, OTHER, TRUE),
            None,
        ),
        (shuffled("scan,Predicted", FILES, PREDICTED), read("scan,Predicted", FILES, TRUE), None),
        (shuffled("file,y_true", FILES, PREDICTED), read("scan,Expected,Usage", FILES, TRUE, "aabbab"), None),
        (
            shuffled("id,text,label", IDS, "abcdef", PREDICTED),
            read("id,text,label", IDS, "abcdef", TRUE),
            None,
        ),
        (shuffled("id,y,pred", IDS, TRUE, PREDICTED), read("id,y", IDS, TRUE), None),
        (shuffled("id,label", [f"{n}.0" for n in IDS], PREDICTED), read("id,label", IDS, TRUE), None),
        (
            shuffled("id,y", [2**60 + n for n in IDS], PREDICTED),
            read("id,y", [2**60 + n for n in IDS], TRUE),
            None,
        ),
        (
            shuffled("shop,day,y", "aaabbb", "mtwmtw", PREDICTED),
            read("shop,day,y", "aaabbb", "mtwmtw", TRUE),
            None,
        ),
        (shuffled("编号,结果", IDS, PREDICTED), read("编号,结果", IDS, TRUE), None),
        (shuffled(None, FILES, PREDICTED), read(None, FILES, TRUE), None),
        (read(",id,y", range(6), IDS[::-1], PREDICTED[::-1]), read(",id,y", range(6), IDS, TRUE), None),
        (
            read("id,code,y", range(6), AGES[::-1], PREDICTED[::-1]),
            read("id,code,y", range(6), AGES, TRUE),
            "code",
        ),
        (read(None, PREDICTED), read(None, TRUE), None),
        (read("id,y", IDS, PREDICTED), read(None, TRUE), None),
        (read("label", PREDICTED), read("age,label", AGES[:3] * 2, TRUE), None),
    ],
    ids=range(16),
)
def test_the_submission_is_the_prediction_whatever_its_names(submission, solution, key):
    joined = join(submission, solution, "classes", key)
    for parsed in settled(joined, "classes"), flagged(joined, "classes"):
        assert cells(parsed, "truth") == {None: texts(TRUE)}
        assert cells(parsed, "prediction") == {None: texts(PREDICTED)} and not cells(parsed, "score")


@pytest.mark.parametrize(
    ("submission", "solution", "expected"),
    [
        (shuffled("id,target", IDS, P1), read("id,target", IDS, TRUE), {None: P1}),
        (shuffled("id,probability", IDS, P1), read("id,probability", IDS, TRUE), {None: P1}),
        (shuffled("id,dog,cat", IDS, P1, P0), read("id,pet", IDS, PETS), {"cat": P0, "dog": P1}),
        (
            shuffled("id,no,yes", IDS, P0, P1),
            read("id,y", IDS, named(TRUE, "no", "yes")),
            {"no": P0, "yes": P1},
        ),
        (
            shuffled("id,dog,cat", IDS, P1, P0),
            read("id,cat,dog", IDS, [1 - y for y in TRUE], TRUE),
            {"cat": P0, "dog": P1},
        ),
        (
            shuffled("id,label,score", IDS, GUESSES, CONFIDENCE),
            read("id,label", IDS, PETS),
            {"cat": P0, "dog": P1},
        ),
        (shuffled("id,ill,prob", IDS, PREDICTED, P1), read("id,ill", IDS, TRUE), {None: P1}),
        (read(None, P0, P1), read(None, PETS), {"cat": P0, "dog": P1}),
        (read(None, P0, P1, [0] * 6), read(None, TRUE), {"0": P0, "1": P1, "2": [0] * 6}),
        (read(None, P0, P1), read(None, [1 - y for y in TRUE], TRUE), {"0": P0, "1": P1}),
    ],
    ids=range(10),
)
def test_probabilities_are_scores(submission, solution, expected):
    parsed = settled(join(submission, solution, "scores"), "scores")
    assert cells(parsed, "score") == {label: texts(scores) for label, scores in expected.items()}
    assert cells(parsed, "truth")[None] in (texts(TRUE), PETS, named(TRUE, "no", "yes"))


@pytest.mark.parametrize("wanted", ["", "numbers"])
@pytest.mark.parametrize("name", ["price", "weight", "score"])
def test_measurements(name, wanted):
    parsed = settled(
        join(shuffled(f"id,{name}", IDS, ESTIMATES), read(f"id,{name}", IDS, PRICES), wanted), wanted
    )
    assert (cells(parsed, "truth"), cells(parsed, "prediction")) == (
        {None: texts(PRICES)},
        {None: texts(ESTIMATES)},
    )


def test_outputs_pair_by_name():
    parsed = settled(join(shuffled("id,y,x", IDS, P1, ESTIMATES), read("id,x,y", IDS, PRICES, P0)))
    assert matrix(parsed, "truth").T.tolist() == [PRICES, P0]
    assert matrix(parsed, "prediction").T.tolist() == [ESTIMATES, P1]


def test_label_sets_usage_and_weights():
    solution = read("id,tags,Usage,weight", "pqr", ["a|b", "a", "b"], ["Public", "Private", "Public"], "123")
    parsed = settled(join(read("id,tags", "rqp", ["b", "", "a"]), solution))
    assert matrix(parsed, "prediction").tolist() == [[1, 0], [0, 0], [0, 1]]
    assert cells(parsed, "group") == {None: ["Public", "Private", "Public"]} and "joined on “id”" in notes(
        parsed
    )
    assert cells(parsed, "weight") == {None: list("123")}


def test_a_solution_that_does_not_name_its_truth_is_asked_about():
    id, answers = asked(join(read("id,pred", IDS, PREDICTED), read("id,male,ill", IDS, OTHER, TRUE)))
    assert (id, list(answers)) == ("which_truth", ["--true male", "--true ill"])
    assert cells(settled(answers["--true ill"]), "prediction") == {None: texts(PREDICTED)}
    assert asked(join(read("id,y", IDS, PREDICTED), read("id,y", IDS, PETS)))[0] == "other_classes"


@pytest.mark.parametrize(
    ("submission", "solution", "words"),
    [
        (
            read("id,y", [1, 2, 9], "aab"),
            read("id,y", [1, 2, 3], "abb"),
            "solution has “3”.*submission has “9”",
        ),
        (read("id,y", "pq", "aa"), read("id,y", "pqr", "abb"), "no prediction in the submission: “r”"),
        (read("id,y", "pqrs", "aabb"), read("id,y", "pqr", "abb"), "not in the solution: “s”"),
        (read("id,y", "pqqr", "aabb"), read("id,y", "pqr", "abb"), "more than once in the submission: “q”"),
        (read("id,y", "pqr", "aab"), read("id,y", "ppqr", "aabb"), "more than once in the solution: “p”"),
        (read("shop,y", "ppq", "aab"), read("shop,y", "qpp", "abb"), "more than once"),
        (read(None, TRUE), read(None, TRUE[1:]), "6 rows of predictions against 5"),
        (shuffled("id,y", IDS, PREDICTED), read(None, TRUE), "Only one of the files has ids"),
        (read(None, P0, P1), read(None, "abcabc"), "3 classes"),
    ],
    ids=range(9),
)
def test_rows_that_do_not_pair_are_named(submission, solution, words):
    with pytest.raises(InputError, match=words):
        join(submission, solution)


RUN = (
    "301 Q0 d1 1 9.5 mine\n301 Q0 d2 2 7 mine\n301 Q0 d3 3 1.5 mine\n302 Q0 d1 1 4 mine\n302 Q0 d4 2 3 mine\n"
)
QRELS = "301 0 d2 2\n301 0 d9 1\n301 0 d8 0\n302 0 d4 1\n302 0 d1 -1\n"


def file(text):
    return parse_file(text.encode())[0]


@pytest.mark.parametrize("space", [" ", "\t"])
def test_a_run_with_its_qrels(space):
    run, qrels = file(RUN.replace(" ", space)), file(QRELS.replace(" ", space))
    parsed = settled(join(run, qrels), "relevance")
    true, scores = matrix(parsed, "truth"), matrix(parsed, "score")
    assert true.tolist() == [[0, 2, 0, 1], [0, 1, 0, 0]]
    second = 1 / np.log2(3)
    assert sk.ndcg_score(true, scores, k=2) == pytest.approx((2 * second / (2 + second) + second) / 2)
    assert "never retrieved: 1" in notes(parsed) and parsed.calls["ndcg_score"] == {"k": 3}
    assert solution_first(qrels, run, ("a.txt", "b.txt")) is True


def test_a_run_with_a_header():
    run = read("query_id,doc_id,rank", "aab", ["u", "v", "u"], [2, 1, 1])
    parsed = join(run, read("qid,docid,rel", "ab", "uv", [1, 1]), "relevance")
    assert matrix(parsed, "truth").tolist() == [[1, 0, 0], [0, 0, 1]]
    assert matrix(parsed, "score").argmax(axis=1).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("run", "qrels", "words"),
    [
        (RUN, QRELS + "303 0 d1 1\n", "no documents for these judged queries: “303”"),
        (RUN + "304 Q0 d1 1 2 mine\n", QRELS, "no relevance judgments: “304”"),
        (RUN + "302 Q0 d4 3 2 mine\n", QRELS, "more than once in the submission: “302, d4”"),
        (QRELS, RUN, "run first"),
    ],
    ids=range(4),
)
def test_a_run_that_does_not_fit_its_qrels(run, qrels, words):
    with pytest.raises(InputError, match=words):
        join(file(run), file(qrels))


@pytest.mark.parametrize(
    ("names", "solution", "submission"),
    [
        (("solution.csv", "final.csv"), read("id,y", IDS, TRUE), read("id,y", IDS, OTHER)),
        (("cats.solution.csv", "cats.csv"), read("id,y", IDS, TRUE), read("id,y", IDS, OTHER)),
        (("y_test.npy", "y_pred.npy"), read(None, TRUE), read(None, OTHER)),
        (("test_labels.csv", "mine.csv"), read("id,y", IDS, TRUE), read("id,y", IDS, OTHER)),
        (("a.csv", "提交结果.csv"), read("id,y", IDS, TRUE), read("id,y", IDS, OTHER)),
        (("a.csv", "b.csv"), read("id,y,Usage", IDS, TRUE, PETS), read("id,y", IDS, OTHER)),
        (("a.csv", "b.csv"), read("id,y", IDS, TRUE), read("id,predicted", IDS, OTHER)),
        (("a.csv", "test.csv"), read("id,y", IDS, TRUE), read("id,y", IDS, P1)),
    ],
    ids=range(8),
)
def test_which_file_is_the_solution(names, solution, submission):
    assert solution_first(solution, submission, names) is True
    assert solution_first(submission, solution, names[::-1]) is False


def test_two_files_that_say_nothing():
    assert solution_first(read("id,y", IDS, TRUE), read("id,y", IDS, OTHER), ("a.csv", "b.csv")) is None


def test_a_first_class_that_does_not_recur_is_not_lost_as_a_header():
    parsed = join(file("cat\ndog\ndog"), file("eel\ndog\ncat"))
    assert cells(parsed, "truth") == {None: ["eel", "dog", "cat"]}
    assert cells(parsed, "prediction") == {None: ["cat", "dog", "dog"]}
