"""Label sets, lists of numbers, one-hot columns and long rankings, in the shape that a metric takes."""

import json
from dataclasses import replace

import numpy as np
import pytest
import sklearn.metrics as sk
from arranged import asked, cells, flagged, matrix, named, notes, read, settled, summary
from columns import P0, P1, PREDICTED, TRUE
from sklearn.preprocessing import MultiLabelBinarizer

from metrics_core import InputError
from metrics_core.tables.arranging import arrange

SETS = (
    [["news", "体育"], ["news"], [], ["food", "news"], ["体育"]],
    [["体育"], ["news"], ["food"], ["news", "food"], []],
)
WRITERS = [repr, json.dumps, "|".join, ";".join, "; ".join, ", ".join, "、".join, "，".join, " ".join]
WRITERS += [lambda s: "{" + ", ".join(s) + "}", lambda s: repr(set(s)), lambda s: repr(tuple(s))]
WRITERS += [lambda s: str(np.array(s)), lambda s: repr(np.array(s)), lambda s: repr(list(np.array(s)))]


def assert_sets(parsed, true, predicted):
    binarizer = MultiLabelBinarizer().fit(true + predicted)
    assert list(cells(parsed, "truth")) == list(map(str, binarizer.classes_))
    assert np.array_equal(matrix(parsed, "truth"), binarizer.transform(true))
    assert np.array_equal(matrix(parsed, "prediction"), binarizer.transform(predicted))


@pytest.mark.parametrize("write", WRITERS, ids=range(len(WRITERS)))
def test_label_sets_however_they_are_written(write):
    parsed = read("true_tags,pred_tags", *[map(write, side) for side in SETS])
    assert_sets(settled(parsed), *SETS)
    assert_sets(flagged(parsed, "classes", "--true 1 --pred 2"), *SETS)


@pytest.mark.parametrize(
    "write", [repr, lambda s: " ".join(map(str, s)), lambda s: "|".join(map(str, s))], ids=range(3)
)
def test_numbered_labels_sort_as_numbers(write):
    sets = [[2, 10], [0, 2], [1, 10]], [[0, 10], [0, 2], [1, 2]]
    assert_sets(settled(read("y_true,y_pred", *[map(write, side) for side in sets])), *sets)


def test_one_set_among_many_single_labels():
    true, predicted = [[n % 3] for n in range(3000)], [[n % 2] for n in range(3000)]
    predicted[2718] = [0, 2]
    texts = [["|".join(map(str, labels)) for labels in side] for side in (true, predicted)]
    assert_sets(settled(read("y_true,y_pred", *texts)), true, predicted)


def test_label_sets_of_two_models_and_a_stray_score():
    parsed = settled(read("y,a_pred,b_pred,score", ["x|y", "x"], ["x", "y"], ["y|x", "z"], [0.3, 0.8]))
    assert matrix(parsed, "prediction", "a").tolist() == [[1, 0, 0], [0, 1, 0]]
    assert matrix(parsed, "prediction", "b").tolist() == [[1, 1, 0], [0, 0, 1]]


def test_label_sets_beside_a_score_for_each_label():
    parsed = settled(read("labels,p_b,p_a", ["a|b", "a", "b"], P0[:3], P1[:3]), "relevance")
    assert matrix(parsed, "score").T.tolist() == [P1[:3], P0[:3]]


@pytest.mark.parametrize(
    ("true", "predicted", "flag", "labels"),
    [
        (["Austin, TX", "Waco, TX"], ["Waco, TX", "Waco, TX"], "--separator ,", ["Austin", "TX", "Waco"]),
        (
            ["dry road", "wet road lake"],
            ["dry road lake", "wet road"],
            "--separator ' '",
            ["dry", "lake", "road", "wet"],
        ),
        (["pet|cat", "pet|dog"], ["pet|cat", "pet|cat"], "--separator '|'", ["cat", "dog", "pet"]),
    ],
)
def test_a_separator_that_may_be_part_of_a_name_is_asked_about(true, predicted, flag, labels):
    parsed = read("y_true,y_pred", true, predicted)
    id, answers = asked(parsed)
    assert (id, list(answers)) == ("separator", [flag, "--as-is"])
    for result in answers[flag], flagged(parsed, "classes", flag):
        assert list(cells(settled(result), "truth")) == labels
    for result in answers["--as-is"], flagged(parsed, "classes", "--as-is"):
        assert cells(settled(result), "truth") == {None: true}


@pytest.mark.parametrize(
    "classes",
    [
        ["New York", "New Jersey", "Boston"],
        ["spam", "not spam", "not sure"],
        ["good", "very good", "very bad"],
        ["(0, 10]", "(10, 20]", "[20, 30]"],
        ["[PAD]", "noun", "verb"],
        ["Austin, TX", "Paris, France", "Boston"],
    ],
    ids=range(6),
)
def test_ordinary_class_names_are_not_split(classes):
    assert cells(settled(read("y_true,y_pred", classes, classes[::-1])), "truth") == {None: classes}


def test_a_call_s_classes_are_not_split():
    parsed = replace(read("y_true,y_pred", ["a|b", "a", "b"], "aab"), calls={"f1_score": {}})
    assert summary(settled(parsed)) == "y_true=truth y_pred=prediction"


def test_lists_of_one_label_are_classes():
    parsed = settled(read("y_true,y_pred", [["a"], ["b"]], "aa"))
    assert (cells(parsed, "truth"), cells(parsed, "prediction")) == ({None: ["a", "b"]}, {None: ["a", "a"]})


def test_a_sequence_of_tags_is_not_taken_for_a_set():
    assert asked(read("y_true,y_pred", [["O", "O", "B"], ["B"]], [["O", "B", "B"], ["O"]]))[0] == "separator"


@pytest.mark.parametrize(
    ("true", "predicted", "wanted"),
    [
        ([[0, 1, 1], [1, 0, 0]], [[1, 1, 0], [1, 0, 0]], "classes"),
        ([[0, 1], [1, 0]], [[1, 0], [1, 0]], ""),
        ([[1.5, 2], [3, 4]], [[1, 2.5], [3, 5]], ""),
        ([[7, 2], [3, 4]], [[1, 2], [3, 5]], "numbers"),
    ],
)
def test_lists_of_marks_or_outputs_keep_their_order(true, predicted, wanted):
    parsed = settled(read("y_true,y_pred", true, predicted), wanted)
    assert [matrix(parsed, kind).tolist() for kind in ("truth", "prediction")] == [true, predicted]


ROWS = np.array([P0, P1]).T
HOT = [1 - y for y in TRUE], TRUE


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("true_0,true_1,prob_1,prob_0", [*HOT, P1, P0]),
        ("y_true_0,y_true_1,y_pred_0,y_pred_1", [*HOT, P0, P1]),
        ("y_true,y_pred", [np.array(HOT, float).T, ROWS]),
        ("label,probs", [TRUE, ROWS]),
        ("label,probs", [TRUE, [f"tensor({row}, device='cuda:0')" for row in ROWS.tolist()]]),
        ("label,rawPrediction,probability,prediction", [TRUE, (-ROWS).tolist(), ROWS.tolist(), PREDICTED]),
    ],
    ids=range(6),
)
def test_one_hot_columns_and_lists_of_probabilities(header, columns):
    parsed = settled(read(header, *columns), "scores")
    assert cells(parsed, "truth") == {None: list(map(str, TRUE))}
    assert cells(parsed, "score") == {"0": list(map(str, P0)), "1": list(map(str, P1))}


def test_one_hot_columns_named_for_their_classes():
    assert cells(settled(read("cat,dog,p_dog,p_cat", *HOT, P1, P0)), "truth") == {None: named(TRUE)}
    several = settled(read("cat,dog,p_dog,p_cat", PREDICTED, TRUE, P1, P0))
    assert matrix(several, "score").tolist() == ROWS.tolist()


def test_the_predictions_show_the_order_of_a_list_of_probabilities():
    parsed = settled(read("label,prediction,probability", named(TRUE), named(PREDICTED), ROWS[:, ::-1]))
    assert cells(parsed, "score")["dog"] == list(map(str, P1))


def test_a_list_of_logits():
    assert settled(read("label,logits", TRUE, np.log(ROWS).tolist())).are_logits


QUERIES, DOCUMENTS = "abacbabc", "uuvuvwwv"
GRADES, SCORES, RANKS = (
    [2, 0, 0, 1, 3, 1, 1, 0],
    [0.3, 0.9, 0.8, -2, 0.1, 0.5, 0.4, -1],
    [3, 1, 1, 2, 3, 2, 2, 1],
)


def ndcg(parsed, model=None, **options):
    return sk.ndcg_score(matrix(parsed, "truth"), matrix(parsed, "score", model), **options)


def ndcg_by_query(scores, **options):
    rows = [np.array(list(QUERIES)) == query for query in "abc"]
    return pytest.approx(
        np.mean([sk.ndcg_score([np.array(GRADES)[own]], [np.array(scores)[own]], **options) for own in rows])
    )


@pytest.mark.parametrize(
    ("header", "scores", "wanted"),
    [
        ("query,doc,relevance,score", SCORES, ""),
        ("user_id,item_id,rating,prediction", SCORES, "relevance"),
        ("qid,docid,label,rank", RANKS, "relevance"),
        ("userId,movieId,clicked,predicted_rank", RANKS, "relevance"),
        ("查询,文档,相关度,得分", SCORES, "relevance"),
    ],
    ids=range(5),
)
def test_a_long_ranking_gives_each_query_its_own_value(header, scores, wanted):
    parsed = settled(read(header, QUERIES, DOCUMENTS, GRADES, scores), wanted)
    assert (parsed.kind, parsed.is_padded, len(parsed.content)) == ("relevance", True, 3)
    assert "filled up" in notes(parsed)
    assert ndcg(parsed) == ndcg_by_query(SCORES) and ndcg(parsed, k=2) == ndcg_by_query(SCORES, k=2)


@pytest.mark.parametrize("header", ["query,rel,bm25_score,bert_score", "query,rel,bm25,bert"])
def test_a_long_ranking_of_two_models(header):
    other = [score + 5.5 for score in SCORES[::-1]]
    parsed = settled(read(header, QUERIES, GRADES, other, SCORES), "relevance")
    assert (ndcg(parsed, "bm25"), ndcg(parsed, "bert")) == (ndcg_by_query(other), ndcg_by_query(SCORES))


def test_models_in_rows_and_weights_of_queries():
    columns = (
        "x" * 8 + "y" * 8,
        QUERIES * 2,
        GRADES * 2,
        SCORES * 2,
        [ord(query) - 96 for query in QUERIES * 2],
    )
    parsed = settled(read("model,query,rel,score,weight", *columns), "relevance")
    assert (cells(parsed, "group"), cells(parsed, "weight")) == (
        {None: list("xxxyyy")},
        {None: list("123123")},
    )


def test_one_list_and_an_unnamed_query():
    whole = pytest.approx(sk.ndcg_score([GRADES], [SCORES]))
    assert ndcg(settled(read("relevance,score", GRADES, SCORES), "relevance")) == whole
    parsed = read("shop,relevance,score", QUERIES, GRADES, SCORES)
    id, answers = asked(parsed, "relevance")
    assert (id, list(answers)) == ("query", ["--query shop", "--as-is"])
    for flags, expected in zip(answers, [ndcg_by_query(SCORES), whole], strict=True):
        assert ndcg(settled(answers[flags])) == ndcg(flagged(parsed, "relevance", flags)) == expected


def test_ratings_stay_rows_for_other_metrics():
    for wanted in "", "numbers":
        assert (
            len(settled(read("user,item,target,pred", QUERIES, DOCUMENTS, GRADES, SCORES), wanted).content)
            == 8
        )


@pytest.mark.parametrize(
    ("header", "columns", "words"),
    [
        ("query,doc,rel,score", [QUERIES, "uuuuvwwv", GRADES, SCORES], "Rows 2 and 4"),
        ("query,rel,score", [QUERIES, GRADES, [*SCORES[:7], ""]], "Row 9"),
        ("query,true_rank,score", [QUERIES, RANKS, SCORES], "smaller is better"),
        ("query,rel,score,weight", [QUERIES, GRADES, SCORES, RANKS], "one weight for each query"),
        ("query,rel,score", ["abcdefgh", GRADES, SCORES], "nothing to rank"),
        ("query,rel,score", [[0] * 1000 + list(range(30_000)), [1] * 31_000, [0.5] * 31_000], "at most 333"),
        ("y,probs", [TRUE, [*ROWS.tolist()[:5], [0.2]]], "Row 7"),
        ("y,probs", ["abcabc", ROWS], "3 classes"),
        ("y,pred", [["['a', 'b']", "['a']", "['b', 'a"], ["['a']"] * 3], "Row 4"),
        ("y,pred", [[[f"t{n}", "a"] for n in range(1001)], [["a"]] * 1001], "1,000 different labels"),
    ],
    ids=range(10),
)
def test_what_cannot_be_reshaped_is_named(header, columns, words):
    with pytest.raises(InputError, match=words):
        arrange(read(header, *columns), "relevance" if "query" in header else "")
