"""A role comes from a name, a flag or an answer, and is never guessed."""

import json
import random
from dataclasses import asdict, replace

import pytest
import sklearn.metrics as sk
from arranged import GUESSES, PETS, asked, cells, flagged, named, notes, read, settled, summary
from columns import AGES, CONFIDENCE, ESTIMATES, FILES, IDS, OTHER, P0, P1, PREDICTED, PRICES, TRUE

from metrics_core import InputError
from metrics_core.locales import LANGUAGES, plain
from metrics_core.tables.arranging import arrange
from metrics_core.tables.parsed import Counts, Parsed
from metrics_core.tables.reading import parse_file
from metrics_core.tables.roles.choices import with_role
from metrics_core.tables.roles.questions import role_question
from metrics_core.tables.roles.role import KINDS, Role

MARGINS = [2.5, -1.5, -0.2, -3, 1.1, 0.4]
CLEAR = {
    "predict,cat,dog,animal": (
        [GUESSES, P0, P1, PETS],
        "predict=prediction cat=score:cat dog=score:dog animal=truth",
    ),
    ".pred_class,.pred_cat,.pred_dog,.row,pet": (
        [GUESSES, P0, P1, IDS, PETS],
        ".pred_class=prediction .pred_cat=score:cat .pred_dog=score:dog pet=truth",
    ),
    ".pred,.pred_lower,.pred_upper,price": ([ESTIMATES, P0, AGES, PRICES], ".pred=prediction price=truth"),
    "age,Pet,P (Pet=cat),P (Pet=dog),Prediction (Pet)": (
        [AGES, PETS, P0, P1, GUESSES],
        "Pet=truth P (Pet=cat)=score:cat P (Pet=dog)=score:dog Prediction (Pet)=prediction",
    ),
    "pet,Mine,Mine (cat),Mine (dog)": (
        [PETS, GUESSES, P0, P1],
        "pet=truth Mine=prediction@Mine Mine (cat)=score@Mine:cat Mine (dog)=score@Mine:dog",
    ),
    "Play,prediction(Play),confidence(no),confidence(yes)": (
        [named(TRUE, "no", "yes"), named(PREDICTED, "no", "yes"), P0, P1],
        "Play=truth prediction(Play)=prediction confidence(no)=score:no confidence(yes)=score:yes",
    ),
    "y,PRE_1,PGR_1": ([TRUE, P1, PREDICTED], "y=truth PRE_1=score@1 PGR_1=prediction@1"),
    "编号,真实类别,猫的概率,狗的概率": (
        [IDS, named(TRUE, "猫", "狗"), P0, P1],
        "真实类别=truth 猫的概率=score:猫 狗的概率=score:狗",
    ),
    "实际,预测为狗的概率": ([named(TRUE, "猫", "狗"), P1], "实际=truth 预测为狗的概率=score:狗"),
    "真实值,模型A预测值,模型B预测值": (
        [PRICES, ESTIMATES, P1],
        "真实值=truth 模型A预测值=prediction@A 模型B预测值=prediction@B",
    ),
    "y,prob_0,prob_1": ([TRUE, P0, P1], "y=truth prob_0=score:0 prob_1=score:1"),
    "y,prob_neg,prob_pos": ([TRUE, P0, P1], "y=truth prob_neg=score:0 prob_pos=score:1"),
    "y,prob_1,prob_2": ([TRUE, P1, P1[::-1]], "y=truth prob_1=score@1 prob_2=score@2"),
    "y,model_0_prob,model_1_prob": ([TRUE, P1, P1], "y=truth model_0_prob=score@0 model_1_prob=score@1"),
    "y,pred1,prob1,pred2,prob2": (
        [TRUE, PREDICTED, P1, TRUE, P1],
        "y=truth pred1=prediction@1 prob1=score@1 pred2=prediction@2 prob2=score@2",
    ),
    "y,pred_1,prob_1,pred_2,prob_2": (
        [named(TRUE, 1, 2), named(PREDICTED, 1, 2), P1, named(TRUE, 1, 2), P1],
        "y=truth pred_1=prediction@1 prob_1=score@1 pred_2=prediction@2 prob_2=score@2",
    ),
    "y,pred_decision_tree,svm_pred,svm_decision": (
        [TRUE, OTHER, PREDICTED, MARGINS],
        "y=truth pred_decision_tree=prediction@decision_tree svm_pred=prediction@svm svm_decision=score@svm",
    ),
    "y,pred_no_aug,pred_score_fusion": (
        [TRUE, OTHER, PREDICTED],
        "y=truth pred_no_aug=prediction@no_aug pred_score_fusion=prediction@fusion",
    ),
    "y,Random Forest,SVM": (
        [TRUE, OTHER, PREDICTED],
        "y=truth Random Forest=prediction@Random_Forest SVM=prediction@SVM",
    ),
    "label,old_label,old_prob,new_label,new_prob": (
        [TRUE, PREDICTED, P1, OTHER, P1],
        "label=truth old_label=prediction@old old_prob=score@old new_label=prediction@new new_prob=score@new",
    ),
    "y,pred,prediction": (
        [TRUE, OTHER, PREDICTED],
        "y=truth pred=prediction prediction=prediction@prediction",
    ),
    "label,prob,gold": ([named(PREDICTED, 0, 1), P1, TRUE], "label=prediction prob=score gold=truth"),
    "y_true,decision,prob": ([TRUE, PREDICTED, P1], "y_true=truth decision=prediction prob=score"),
    "actual,predicted,credit_score": ([TRUE, PREDICTED, AGES], "actual=truth predicted=prediction"),
    "area,price,predicted_price": ([ESTIMATES, PRICES, AGES], "price=truth predicted_price=prediction"),
    "true_score,predicted_score": ([AGES, AGES[::-1]], "true_score=truth predicted_score=prediction"),
    "label_id,pred_id": ([TRUE, PREDICTED], "label_id=truth pred_id=prediction"),
    "depth,prediction": ([PRICES, ESTIMATES], "depth=truth prediction=prediction"),
    "true_x,true_y,pred_y,pred_x": (
        [PRICES, P1, P0, ESTIMATES],
        "true_x=truth:x true_y=truth:y pred_y=prediction:y pred_x=prediction:x",
    ),
    "rude,spam,spam_pred,rude_pred": (
        [TRUE, OTHER, OTHER, PREDICTED],
        "rude=truth:rude spam=truth:spam spam_pred=prediction:spam rude_pred=prediction:rude",
    ),
    "y,p_cat,p_dog,max_prob": ([PETS, P0, P1, CONFIDENCE], "y=truth p_cat=score:cat p_dog=score:dog"),
    "y,p_cat": ([["Cat", *PETS[1:]], P0], "y=truth p_cat=score:cat"),
    "y,P(CAT)": ([["Cat", *PETS[1:]], P0], "y=truth P(CAT)=score:cat"),
    "y,svm_0,svm_1": ([TRUE, P0, P1], "y=truth svm_0=score@svm:0 svm_1=score@svm:1"),
    "y,pred,pred_name": ([TRUE, PREDICTED, GUESSES], "y=truth pred=prediction"),
    "y,pred,true_class_prob": ([TRUE, PREDICTED, P1], "y=truth pred=prediction"),
    None: ([TRUE, PREDICTED], "1=truth 2=prediction"),
}


@pytest.mark.parametrize("header", CLEAR)
def test_names_give_roles(header):
    columns, expected = CLEAR[header]
    assert summary(settled(read(header, *columns))) == expected


UNCLEAR = [
    (
        "class,alive,prediction",
        [[1, 2, 3] * 2, TRUE, PREDICTED],
        "which_truth",
        ["--true class", "--true alive"],
    ),
    (
        "y,predicted_class_prob",
        [TRUE, CONFIDENCE],
        "lone_confidence",
        ["--true y --pred predicted_class_prob"],
    ),
    (
        "y,p_1,p_2",
        [TRUE, P0, P1],
        "classes",
        [f"--true y --pred p_1,p_2 --set labels={order}" for order in ("0,1", "1,0")],
    ),
    ("scan,label", [FILES, TRUE], "no_prediction", []),
    ("name,actual", ["abcdef", PETS], "no_prediction", []),
    ("scan,prediction", [FILES, PETS], "no_truth", []),
    ("customer,prob", [IDS, P1], "no_truth", []),
    ("age,prediction", [AGES, PREDICTED], "no_truth", []),
    ("PassengerId,Survived", [IDS, TRUE], "neither", []),
    (None, [FILES, PETS], "neither", []),
    (None, [range(12), TRUE * 2], "neither", []),
    ("smoker,prediction", [TRUE, PREDICTED], "which_truth", ["--true smoker"]),
    ("area,predicted_price", [AGES, PRICES], "which_truth", ["--true area"]),
    (
        "predict,p0,p1,male,ill",
        [PREDICTED, P0, P1, OTHER, TRUE],
        "which_truth",
        ["--true male", "--true ill"],
    ),
    ("actual,nb_rooms", [PRICES, ESTIMATES], "which_prediction", ["--true actual --pred nb_rooms"]),
    ("y_true,output", [TRUE, P1], "which_prediction", ["--true y_true --pred output"]),
    (
        "biopsy,x ray",
        [PETS, GUESSES],
        "which_both",
        ["--true biopsy --pred 'x ray'", "--true 'x ray' --pred biopsy"],
    ),
    ("a,a", [PETS, GUESSES], "which_both", ["--true 1 --pred 2", "--true 2 --pred 1"]),
    ("label,target,pred", [TRUE, OTHER, PREDICTED], "claims", ["--true label", "--true target"]),
    (
        "y_true,flag,prob",
        [TRUE, OTHER, P1],
        "unused",
        ["--true y_true --pred flag", "--true y_true --pred prob"],
    ),
    (
        "Bought,Label,Score",
        [PETS, GUESSES, CONFIDENCE],
        "which_both",
        ["--true Label --pred Bought,Score", "--true Bought --pred Label,Score"],
    ),
    ("y,pred,w,weight", [TRUE, PREDICTED, AGES, P1], "weights", ["--weight w", "--weight weight"]),
    ("true_a,true_b,pred_a", [TRUE, OTHER, PREDICTED], "outputs", ["--true true_a --pred pred_a"]),
    (
        "y,cat_prob,dog_prob",
        [TRUE, P0, P1],
        "classes",
        [f"--true y --pred cat_prob,dog_prob --set labels={order}" for order in ("0,1", "1,0")],
    ),
    (
        "y,pred",
        [named(TRUE, "no", "yes"), PREDICTED],
        "other_classes",
        [
            f"--true y --pred pred{more}"
            for more in (" --rename=0=no --rename=1=yes", " --rename=0=yes --rename=1=no", "")
        ],
    ),
    (
        "y,pred,prob",
        [TRUE, TRUE, [0.9, 0.55, 0.8, 0.6, 0.95, 0.5]],
        "confidence",
        [f"--true y --pred {names}" for names in ("pred,prob", "prob", "pred")],
    ),
    ("text,label,score", ["abcdef", GUESSES, CONFIDENCE], "lone_confidence", ["--true label --pred score"]),
    ("y,confidence", [TRUE, CONFIDENCE], "lone_confidence", ["--true y --pred confidence"]),
]


@pytest.mark.parametrize(
    ("header", "columns", "id", "flags"), UNCLEAR, ids=lambda part: part if isinstance(part, str) else ""
)
def test_what_names_leave_open_is_asked_and_flags_give_the_same_answers(header, columns, id, flags):
    parsed = read(header, *columns)
    question, answers = asked(parsed)
    assert (question, list(answers)) == (id, flags)
    for flags, answered in answers.items():
        kind = "scores" if cells(answered, "score") and "pred flag" not in flags else "classes"
        kind = "numbers" if cells(answered, "truth")[None][0] in ("3.5", "22") else kind
        by_flags = flagged(parsed, kind, flags)
        assert role_question(answered) is None and role_question(by_flags) is None
        for role in "truth", "weight", "score" if kind == "scores" else "prediction":
            assert cells(by_flags, role) == cells(answered, role)


@pytest.mark.parametrize(
    "predicted", [named(PREDICTED, -1, 1), named(PREDICTED, 1, 2), named(PREDICTED, "no", "yes")]
)
def test_another_code_for_two_classes_can_be_renamed(predicted):
    id, answers = asked(read("y_true,y_pred", TRUE, predicted))
    assert id == "other_classes"
    assert cells(next(iter(answers.values())), "prediction") == {None: list(map(str, PREDICTED))}


def test_clusters_and_measurements_need_share_no_class():
    assert settled(read("y_true,y_pred", PETS, PREDICTED), "groups")
    assert settled(read("y_true,cluster", PETS, PREDICTED))
    assert settled(read("y_true,y_pred", AGES, IDS))
    assert settled(
        read("y_true,y_pred", named(TRUE, "False", "True"), named(PREDICTED, "0.0", "1.0")), "classes"
    )


def test_a_call_s_roles_are_not_questioned():
    parsed = replace(read("a,b", PETS, PREDICTED), roles=[Role("truth"), Role("prediction")])
    assert summary(settled(parsed, "classes")) == "a=truth b=prediction"


def test_a_page_is_spared_a_question_that_cannot_change_its_score():
    parsed = arrange(read("y_true,flag,prob", TRUE, OTHER, P1))
    assert role_question(parsed, "scores") is None and role_question(parsed, "classes")
    assert summary(flagged(read("y_true,flag,prob", TRUE, OTHER, P1), "scores")) == "y_true=truth prob=score"


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        (
            "inst#,actual,predicted,prediction",
            [IDS, named(TRUE, "1:a", "2:b"), named(PREDICTED, "1:a", "2:b"), CONFIDENCE],
        ),
        ("target,prediction_label,prediction_score", [TRUE, PREDICTED, CONFIDENCE]),
        ("true_label,label,score", [PETS, GUESSES, CONFIDENCE]),
        ("churn,$R-churn,$RC-churn", [TRUE, PREDICTED, CONFIDENCE]),
        ("真实标签,预测标签,置信度", [PETS, GUESSES, [round(100 * c) for c in CONFIDENCE]]),
        ("y,pred,confidence", [TRUE, PREDICTED, [f"{100 * c:.0f}%" for c in CONFIDENCE]]),
    ],
    ids=range(6),
)
def test_the_predicted_class_s_probability_gives_both_classes(header, columns):
    parsed = read(header, *columns)
    for result in settled(parsed), flagged(parsed, "scores", f"--pred {len(columns)}"):
        assert [list(map(float, column)) for column in cells(result, "score").values()] == [P0, P1]
        assert "probability of the predicted class" in notes(result)
    assert list(cells(flagged(parsed, "scores", f"--pred {len(columns)} --as-is"), "score")) == [None]


def test_a_confidence_among_three_classes_is_left_unused():
    parsed = read("y,pred,score", "abcabc", "abcaab", CONFIDENCE)
    assert summary(settled(parsed)) == "y=truth pred=prediction" and "not used" in notes(settled(parsed))
    with pytest.raises(InputError, match="more than two"):
        flagged(parsed, "scores", "--pred score")


def test_a_score_that_follows_the_negative_class_is_asked_about():
    id, answers = asked(read("y,pred,prob", TRUE, PREDICTED, P0))
    assert id == "whose"
    assert (
        summary(answers["--true y --pred prob --set pos_label=0"]) == "y=truth pred=prediction prob=score:0"
    )


def test_logits_are_known_by_name():
    assert settled(read("label,logit_0,logit_1", TRUE, MARGINS, P1)).are_logits
    assert not settled(read("label,logit_prob", TRUE, P1)).are_logits
    both = settled(read("label,logit,prob", TRUE, MARGINS, P1))
    assert summary(both) == "label=truth prob=score" and not both.are_logits
    assert arrange(with_role(with_role(both, 2, "ignore"), 1, "score")).are_logits


def test_counts_pass_through():
    parsed = Parsed(Counts(("a", "b"), (("1", "2"), ("3", "4"))))
    assert arrange(parsed, "classes") is parsed and role_question(parsed) is None


@pytest.mark.parametrize(
    ("header", "columns", "kind", "flags", "expected"),
    [
        (
            ",m_prob,m_class,",
            [IDS, P1, PREDICTED, TRUE],
            "classes",
            "--true 4 --pred m_class",
            "m_class=prediction =truth",
        ),
        ("y,pred,out", [TRUE, PREDICTED, P1], "classes", "--pred out", "y=truth out=score"),
        ("y,pred,out", [TRUE, PREDICTED, P1], "scores", "--pred pred", "y=truth pred=score"),
        ("y,score", [AGES, PRICES], "numbers", "", "y=truth score=prediction"),
        ("y,score", [TRUE, PREDICTED], "classes", "--pred score", "y=truth score=prediction"),
        (
            "y,p_cat,p_dog",
            [PETS, P0, P1],
            "classes",
            "--pred p_dog,p_cat",
            "y=truth p_cat=score:cat p_dog=score:dog",
        ),
        (
            "y,a,b",
            [PETS, P1, P0],
            "scores",
            "--pred a,b --set labels=dog,cat",
            "y=truth a=score:dog b=score:cat",
        ),
        ("y,a,b", [TRUE, OTHER, PREDICTED], "classes", "--pred a,b", "y=truth a=prediction b=prediction@b"),
        (
            "a,b,c,d",
            [PRICES, P0, P1, AGES],
            "numbers",
            "--true a,b --pred d,c",
            "a=truth:a b=truth:b c=prediction:b d=prediction:a",
        ),
        (
            "y,pred,n,weight",
            [TRUE, PREDICTED, AGES, P1],
            "classes",
            "--weight n",
            "y=truth pred=prediction n=weight",
        ),
        ("y,site,prob", [TRUE, OTHER, P1], "classes", "--where site", "y=truth site=group prob=score"),
        ("tpr,fpr", [P1, P0], "curve", "", "tpr=prediction fpr=truth"),
        ("a,b,c", [P1, P0, AGES], "curve", "--true c --pred a", "a=prediction c=truth"),
        ("x,y,cluster", [P1, P0, TRUE], "points", "", "x=coordinate y=coordinate cluster=prediction"),
        (
            "a,b,c,k",
            [P1, P0, AGES, TRUE],
            "points",
            "--true k --pred a,b",
            "a=coordinate b=coordinate k=prediction",
        ),
    ],
    ids=range(15),
)
def test_flags_name_columns(header, columns, kind, flags, expected):
    assert summary(settled(flagged(read(header, *columns), kind, flags), kind)) == expected


@pytest.mark.parametrize(
    ("kind", "flags", "words"),
    [
        ("classes", "--true y --pred y", "different columns"),
        ("classes", "--weight a,b", "only one"),
        ("scores", "--pred a,b", "--set labels"),
        ("curve", "", "column of x"),
        ("points", "--true a --pred a,b", "different columns"),
    ],
)
def test_flags_that_do_not_fit_are_refused(kind, flags, words):
    with pytest.raises(InputError, match=words) as caught:
        flagged(read("y,a,b", PETS, P1, P0), kind, flags)
    assert plain(caught.value.phrase, "zh") == caught.value.message("zh") != str(caught.value)


def test_unnamed_clusters_are_asked_about():
    id, answers = asked(read("a,b,k", P1, P0, TRUE), "points")
    assert (id, [summary(answer) for answer in answers.values()]) == (
        "clusters",
        ["a=coordinate b=coordinate k=prediction"],
    )


def chosen(parsed, *choices):
    parsed = arrange(parsed)
    for column, kind in choices:
        parsed = arrange(with_role(parsed, column, kind))
    return parsed


def test_a_chosen_role_replaces_a_guess():
    parsed = read("a,b", PETS, GUESSES)
    assert summary(settled(chosen(parsed, (1, "truth"), (0, "prediction")))) == "a=prediction b=truth"
    assert list(asked(chosen(parsed, (1, "truth")))[1]) == ["--true b --pred a"]
    assert role_question(chosen(read("a,b,c", PETS, GUESSES, AGES), (2, "weight")))


def test_scores_are_matched_to_a_chosen_truth():
    parsed = chosen(read("a,b,cat,dog", PETS, GUESSES, P0, P1), (1, "truth"))
    assert summary(parsed).endswith("b=truth cat=score:cat dog=score:dog")


def test_a_second_truth_can_be_chosen():
    parsed = read("y,b,pred,d", PRICES, P0, ESTIMATES, P1)
    assert asked(chosen(parsed, (1, "truth")))[0] == "outputs"
    both = settled(chosen(parsed, (1, "truth"), (3, "prediction")))
    assert summary(both) == "y=truth:y b=truth:b pred=prediction:y d=prediction:b"
    assert summary(settled(chosen(both, (1, "ignore"), (3, "ignore")))) == "y=truth pred=prediction"


def test_any_choices_and_answers_come_to_an_end():
    rng = random.Random(0)
    names = [
        "y",
        "label",
        "actual",
        "true_a",
        "pred",
        "pred_a",
        "prob",
        "p_cat",
        "prob_1",
        "confidence",
        "score",
    ]
    names += ["id", "", "query", "rank", "w", "fold", "svm", "a", "cat", "logit", "cluster"]
    pool = [TRUE, PREDICTED, PETS, GUESSES, P0, P1, CONFIDENCE, IDS, AGES, MARGINS, FILES, [""] * 6]
    pool += [
        ["cat|dog", "cat", "", "a, b", "dog", "dog"],
        [f"[{a} {b}]" for a, b in zip(P0, P1, strict=True)],
    ]
    pool += [["[0, 1]", "[]", "[1]", "[1]", "[2]", "[0]"], [0.9, "", "x", 0.7, 0.6, 0.8], ["[1, 0]"] * 6]
    answered = 0
    for _ in range(1500):
        width, wanted = (
            rng.randint(1, 5),
            rng.choice(["", "classes", "scores", "numbers", "relevance", "points", "curve"]),
        )
        header = ",".join(rng.choices(names, k=width)) if rng.random() < 0.9 else None
        try:
            parsed = arrange(read(header, *rng.choices(pool, k=width)), wanted)
            for _ in range(rng.randrange(3)):
                parsed = arrange(
                    with_role(parsed, rng.randrange(len(parsed.roles)), rng.choice(KINDS)), wanted
                )
            seen = []
            while (question := role_question(parsed)) and question.answers:
                seen += [[plain(question.phrase, lang) for lang in LANGUAGES]]
                assert seen[-1] not in seen[:-1], (header, wanted, seen)
                answer = rng.choice(question.answers)
                roles = [Role(**fields) for fields in json.loads(json.dumps(list(map(asdict, answer.roles))))]
                parsed, answered = arrange(replace(parsed, roles=roles), wanted), answered + 1
            assert arrange(parsed, wanted).roles == parsed.roles, (header, wanted)
        except InputError as error:
            assert error.message("zh")
    assert answered > 300


def test_the_label_is_scored_and_not_a_cut_of_the_probability():
    scores = [0.35, 0.1, 0.2, 0.15, 0.45, 0.3]
    parsed = settled(read("label,probability,actual", PREDICTED, scores, TRUE))
    true, predicted = cells(parsed, "truth")[None], cells(parsed, "prediction")[None]
    assert sk.f1_score(true, predicted, pos_label="1") == sk.f1_score(TRUE, PREDICTED)


def test_a_header_with_blank_names_is_not_a_title():
    (parsed,) = parse_file(b'"","fit_prob","fit_class",""\n"3",0.8,1,1\n"5",0.3,0,1\n"9",0.1,0,0\n')
    assert "--true 4" in asked(parsed)[1]
    named_columns = settled(flagged(parsed, "classes", "--true 4 --pred fit_class"))
    assert cells(named_columns, "truth") == {None: ["1", "1", "0"]}
    assert cells(named_columns, "prediction") == {None: ["1", "0", "0"]}


@pytest.mark.parametrize("second", ["朴素贝叶斯", "K近邻", "我的方法"])
def test_a_second_model_goes_by_its_columns_name(second):
    (parsed,) = parse_file(f"真实类别,决策树,{second}\n猫,猫,狗\n狗,狗,狗\n猫,狗,猫\n".encode())
    parsed = with_role(with_role(arrange(parsed, "classes"), 1, "prediction"), 2, "prediction")
    assert [role.model for role in parsed.roles[1:]] == ["决策树", second]
